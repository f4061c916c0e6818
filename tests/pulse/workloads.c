#include "pulse/workloads.h"

#include "oracle/generate.h"
#include "oracle/trial.h"
#include "pool/methods.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

const char *const stage_chains[] = {
    "max k=3,2 | min k=300 pad=causal | sum k=64 s=16 ceil | avg k=7 s=3 d=2 pad=4:5 include_pad",
    "rms k=40,all | lp p=3 k=all pad=causal",
    "sum k=all",
    "median k=5 | quantile q=0.9 k=31 d=2 pad=same | median k=900 pad=causal | median k=3,3 s=2",
    "mono | median k=75 | quantile q=0.2 k=200 skipnan",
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
    "ok = abs | lt inf; slow = where ok else=0 | max k=64 s=32 | delay n=2 | repeat; sub slow",
    "input key; param a=1ms; output m = key | smooth up=a | max k=9 s=9 ceil; in | mul key",
    "output late = pad after=999 mode=edge; output same = in; max k=5 indices",
    "top = max k=all; low = sub top | min k=all,all; in | div low",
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
const pp_options may_rewind = {.can_rewind = true};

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
    options.clocked &= !stores_all && strcmp(chain, "sum k=all") != 0 && !strstr(chain, "k=all;");
    size_t cells = (size_t)WRITTEN_FRAMES * 4;
    float *input = allocate((int64_t)cells, sizeof *input);
    for (size_t i = 0; i < cells; i++)
        input[i] = (float)(i * 37 % 101) - 50;
    return (struct workload){strdup(chain), facts, options, .input = (unsigned char *)input,
                             .frames = WRITTEN_FRAMES};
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
                          .params = true,
                          .repeats = true,
                          .summaries = !options.clocked};
    scope.followers = number % 7 == 0;
    scope.forcing.pool_method = number % PP_METHOD_END;
    struct example example;
    draw_example(&dice, &scope, &example);
    char *text = allocate(CHAIN_TEXT_BYTES, 1);
    chain_print(&example.chain, text);
    pp_input input = chain_input(&example.chain);
    options.clocked &= !chain_output(&example.chain)->only_at_end;
    return (struct workload){text,
                             input,
                             options,
                             scope.forcing,
                             .input = example.input,
                             .frames = (size_t)input.length};
}

pp_status workload_plan(const struct workload *workload, void *memory, size_t bytes, pp_plan **plan,
                        pp_error *error) {
    const pp_input *facts = &workload->facts;
    const pp_options *options = &workload->options;
    pp_builder *builder = NULL;
    const pp_wire *output = NULL;
    const pp_status status = memory
                                 ? pp_builder_init(memory, bytes, facts, options, &builder, error)
                                 : pp_builder_create(facts, options, &builder, error);
    if (status != PP_OK) return status;
    force_planner(builder, workload->forcing);
    pp_builder_parse(builder, pp_builder_input(builder), workload->chain, &output, NULL);
    return pp_builder_finish(builder, output, plan, error);
}

struct workload workload_create(int number) {
    const bool has_bands = (number + 1) / 2 % 2; /* in turn, the clocked and the eager one */
    const pp_options options = {.clocked = number % 2,
                                .isa = (pp_isa)(PP_ISA_C + number / 2 % ISAS),
                                .workers = has_bands ? 3 : 1,
                                .can_rewind = true};
    struct workload workload = number < WRITTEN_WORKLOADS
                                   ? written_workload(number / (2 * ISAS), options)
                                   : random_workload(number, options);
    workload.forcing.band_rows = has_bands ? (int)larger(workload.facts.shape[0] / 6, 2) : 0;
    pp_error error;
    ck_assert_msg(workload_plan(&workload, NULL, 0, &workload.plan, &error) == PP_OK, "%s in:\n%s",
                  error.message, workload.chain);
    return workload;
}

void workload_free(struct workload *workload) {
    free(workload->chain);
    free(workload->input);
    pp_plan_destroy(workload->plan);
}
