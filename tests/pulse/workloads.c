#include "pulse/workloads.h"

#include "oracle/generate.h"
#include "support/running.h"

#include <stdlib.h>
#include <string.h>

const char *const stage_chains[] = {
    "max k=3,2 | min k=300 pad=causal | sum k=64 s=16 ceil | avg k=7 s=3 d=2 pad=4:5 include_pad",
    "rms k=40,all | lp p=3 k=all pad=causal",
    "sum k=all",
    "median k=5 | quantile q=0.9 k=31 d=2 pad=same | median k=900 pad=causal | median k=3,3 s=2",
    "median k=1,2 | cast to=i64 | median k=64 s=64 ceil",
    "std k=50 pad=causal | var k=9,2 skipnan | avg k=7 skipnan min_count=2 | std k=all pad=causal",
    "max k=50,2 s=3 pad=7 indices",
    "min k=all,all pad=causal indices",
    "cast to=u8 | avg k=2,2 s=2,2 | cast to=f16 | sum k=9 | cast to=i64 | max k=20",
    "pad before=9 after=700 value=1 | pad before=3 after=3 mode=edge",
    "pad before=5 after=5 mode=reflect",
    "abs | square | sqrt | pow p=0.3 | log | db amplitude | clamp min=-9 max=9 | slice from=1",
    "smooth up=0.5 down=0.1 | decay by=0.9",
    "a = delay n=900; b = skip n=5; a | add b | sub in | absdiff 1 | mul a | div b | concat in",
    "eq in | gt 0 | ge in | lt 1 | le in",
    "param top=0.5; avg k=9 pad=same | clamp max=top | mul top",
    "param a=5ms; param b=0.5; smooth up=a down=b init=first | decay by=b | pow p=b | exp",
    "param t=2ms; skip n=3 | gt 0 | hold for=t | debounce for=t | hold for=3 | smooth up=60s",
    "param x=1; on = max k=2,all | gt 0; where on else=x | maximum in | minimum 9 | where x",
    "cast to=i16 | mul 0.3 | pad axis=1 before=5 mode=symmetric | pad axis=-1 after=1 | mono",
    "require channels=4 | label names=a,b,c,d | pad before=4 after=4 mode=symmetric",
    "weight curve=k | weight curve=a | lowpass f=900 q=2 | highpass f=20 | biquad b=1,-1 a=1,-0.9",
    "fir taps=1,2,3 pad=causal | fir taps=1,-1,2,4 s=3 d=2 pad=2:5 | fir axis=1 taps=1,1 pad=1",
#if WITH_SPECTRAL
    "stft n=512 win=400 hop=160 align=start detrend preemph=0.97 window=povey | mel bands=23 kaldi",
    "stft n=64 | dct n=13 lifter=22 | fir taps=1,0,-1 pad=1",
    "stft n=512 hop=160 win=400 center | mel bands=20",
    "stft n=480 power=1",
    "stft n=1001 hop=300 power=1.5 | abs | mel bands=30",
    "stft n=443 hop=200",
#endif
};
const int stage_chain_count = COUNT_OF(stage_chains);
const pp_input four_channels = {PP_F32, .rank = 1, .shape = {4}, .rate = 16000, .pulse = 64};

enum {
    ISAS = PP_ISA_NEON,
    WRITTEN_WORKLOADS = (COUNT_OF(stage_chains) + 1) * 2 * ISAS,
    WRITTEN_FRAMES = 1500,
    RANDOM_WORKLOADS = 400
};

int workload_count(void) {
    return WRITTEN_WORKLOADS + RANDOM_WORKLOADS;
}

static struct workload written_workload(int number, pp_options options) {
    /* This one is not among the stage chains, as it needs the stream's length. */
    const bool stores_all = number == stage_chain_count;
    const char *chain = stores_all ? "median k=all" : stage_chains[number];
    pp_input facts = four_channels;
    if (stores_all) facts.has_length = true, facts.length = WRITTEN_FRAMES;
    options.clocked &= !stores_all && strcmp(chain, "sum k=all") != 0;
    size_t cells = (size_t)WRITTEN_FRAMES * 4;
    float *input = allocate((int64_t)cells, sizeof *input);
    for (size_t i = 0; i < cells; i++)
        input[i] = (float)(i * 37 % 101) - 50;
    return (struct workload){strdup(chain), plan_or_fail(chain, &facts, &options),
                             (unsigned char *)input, WRITTEN_FRAMES};
}

static struct workload random_workload(int number, pp_options options) {
    struct dice dice = dice_from_seed((uint64_t)number);
    struct scope scope = {PICK(&dice, frame_size, FRAMES_NARROW, FRAMES_NARROW, FRAMES_WIDE,
                               FRAMES_LONG_ROWS, FRAMES_MANY_AXES, FRAMES_TILED),
                          .most_moves = 3,
                          .pools = 6,
                          .shifts = 1,
                          .maps = 3,
                          .joins = 1,
                          .most_taps = 100,
                          .most_frame_taps = 30,
                          .most_stride = 50,
                          .whole_axis_percent = 10,
                          .params = true};
    struct example example;
    draw_example(&dice, &scope, &example);
    char *text = allocate(CHAIN_TEXT_BYTES, 1);
    chain_print(&example.chain, text);
    pp_input input = chain_input(&example.chain);
    options.clocked &= !chain_output(&example.chain)->only_at_end;
    return (struct workload){text, plan_or_fail(text, &input, &options), example.input,
                             (size_t)input.length};
}

struct workload workload_create(int number) {
    pp_options options = {.clocked = number % 2, .isa = (pp_isa)(PP_ISA_C + number / 2 % ISAS)};
    return number < WRITTEN_WORKLOADS ? written_workload(number / (2 * ISAS), options)
                                      : random_workload(number, options);
}

void workload_free(struct workload *workload) {
    free(workload->chain);
    free(workload->input);
    pp_plan_destroy(workload->plan);
}

struct rig rig_create(const struct workload *workload) {
    const pp_plan *plan = workload->plan;
    const pp_plan_info *info = pp_plan_describe(plan);
    int64_t room = pp_plan_push_room(plan, workload->frames) + pp_plan_flush_room(plan) + 1;
    struct rig rig = {.workload = workload, .room = (size_t)room};
    for (int i = 0; i < 2; i++)
        rig.states[i] = allocate(1, info->state_bytes);
    rig.values_bytes = rig.room * info->output.frame_bytes + 1;
    rig.values = allocate(1, rig.values_bytes);
    rig.indices = allocate(room * info->output.frame_cells, sizeof(int64_t));

    /* The same cells, read as if they were planar. */
    int64_t planes = info->input.rank ? info->input.shape[info->input.rank - 1] : 1;
    size_t plane_bytes = workload->frames * info->input.frame_bytes / (size_t)planes;
    rig.planes = allocate(planes, sizeof *rig.planes);
    for (int64_t i = 0; i < planes; i++)
        rig.planes[i] = workload->input + (size_t)i * plane_bytes;
    return rig;
}

void rig_free(struct rig *rig) {
    free(rig->states[0]);
    free(rig->states[1]);
    free(rig->values);
    free(rig->indices);
    free(rig->planes);
}

/* Every frame is the first, with its last axis backwards. */
static pp_in_buffer strided_input(const struct workload *workload) {
    const pp_facts *facts = &pp_plan_describe(workload->plan)->input;
    pp_in_buffer in = {.layout = PP_STRIDED, .data = workload->input};
    if (facts->rank == 0 || workload->frames == 0) return in;
    ptrdiff_t size = (ptrdiff_t)pp_dtype_bytes(facts->dtype);
    in.data = workload->input + (facts->shape[facts->rank - 1] - 1) * size;
    in.strides[facts->rank] = -size;
    return in;
}

/* The output is at an odd address, so that it is staged. */
static bool run_in_layouts(struct rig *rig, pp_stream *stream) {
    const struct workload *workload = rig->workload;
    const pp_in_buffer ins[] = {{.layout = PP_PLANAR, .data = rig->planes},
                                strided_input(workload)};
    const pp_out_buffer outs[] = {{.data = rig->values + 1}, {.data = rig->indices}};
    int outputs = 1 + pp_plan_describe(workload->plan)->has_indices;
    size_t produced = 0;
    bool ok = true;
    for (size_t i = 0; i < 2; i++)
        ok &= pp_stream_push_buffers(stream, &ins[i], 1, (workload->frames + i) / 2, outs, outputs,
                                     rig->room, &produced) == PP_OK;
    return ok && pp_stream_flush_buffers(stream, outs, outputs, rig->room, &produced) == PP_OK;
}

static bool run_dense(struct rig *rig, pp_stream *stream, pp_stream *copy) {
    const struct workload *workload = rig->workload;
    int64_t due = pp_stream_push_count(stream, workload->frames);
    size_t produced = 0;
    if (pp_stream_push(stream, workload->input, workload->frames, rig->values, rig->room,
                       &produced) != PP_OK ||
        (int64_t)produced != due || pp_stream_copy(copy, stream) != PP_OK)
        return false;
    unsigned char *rest =
        rig->values + produced * pp_plan_describe(workload->plan)->output.frame_bytes;
    return pp_stream_flush(copy, rest, 1, &produced) == PP_OK &&
           pp_stream_flush(copy, rest, (size_t)pp_stream_flush_count(copy), &produced) == PP_OK;
}

bool rig_run(struct rig *rig) {
    const pp_plan *plan = rig->workload->plan;
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_stream *streams[2] = {NULL, NULL};
    bool ok = true;
    for (int i = 0; i < 2; i++)
        ok &= pp_stream_init(plan, rig->states[i], info->state_bytes, &streams[i]) == PP_OK;
    for (int param = 0; param < info->param_count; param++)
        ok &= pp_stream_set(streams[0], param, 2) == PP_OK;
    return ok && run_in_layouts(rig, streams[0]) && pp_stream_reset(streams[0]) == PP_OK &&
           run_dense(rig, streams[0], streams[1]);
}
