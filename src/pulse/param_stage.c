/** A param as a branch of the chain: sampled as the input arrives, and joined like any other. */
#include "pulse/aligned_pair.h"
#include "pulse/lower.h"

typedef struct param_stage {
    pp_wire wire;
    int param;
    int64_t most; /* frames that its reader can want */
} param_stage;

/* Past the end it goes on for as long as it is read. */
static int64_t ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    const int64_t most = ((const param_stage *)wire)->most;
    const int64_t stride = wire->timing.stride;
    if (ended) return most;
    return pp_min(stride == 1 ? arrived[0] : pp_ceil_div(arrived[0], stride), most);
}

static size_t write_value(const pp_wire *wire, char *out, size_t count, const double *params) {
    const double value = params[((const param_stage *)wire)->param];
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = value;
    return count;
}

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    (void)state, (void)in;
    return write_value(wire, out, frames, extras->params);
}

static size_t run(const pp_wire *wire, char *state, pp_turn *turn) {
    const int64_t arrived[2] = {turn->port->consumed[0] + (int64_t)turn->in[0].count};
    const int64_t due =
        ready(wire, arrived, turn->input_total != PP_OPEN_ENDED) - turn->port->produced;
    const size_t count = pp_at_most(turn->room, due);
    (void)state;
    turn->in[0].count = 0;
    turn->owes = (int64_t)count < due;
    return write_value(wire, turn->out, count, turn->params);
}

static const pp_wire *sample(pp_builder *builder, const pp_wire *reader, int param) {
    static const pp_stage_ops ops = {ready, NULL, run, NULL};
    const pp_timing timing = reader->timing;
    param_stage *stage = pp_stage_open(builder, sizeof *stage, &ops, builder->plan.input, "Param",
                                       pp_plan_param(&builder->plan, param, NULL));
    if (!stage) return NULL;
    stage->param = param;
    if (timing.stride == 1 && !timing.only_at_end) stage->wire.flow = flow;
    stage->most = timing.only_at_end ? timing.early : PP_OPEN_ENDED - 1;
    stage->wire.facts = (pp_facts){.dtype = PP_F64, .has_length = reader->facts.has_length};
    stage->wire.timing = pp_timing_start(timing.stride);
    stage->wire.timing.early = timing.only_at_end ? timing.early : 0;
    stage->wire.timing.tail = pp_plus(timing.tail, pp_timing_lead(timing, stage->wire.timing));
    return pp_stage_close(builder, &stage->wire);
}

typedef struct param_join {
    pp_aligned_pair pair;
    pp_map_kernel *kernel;
    bool as_half;
} param_join;

static void write_runs(const pp_aligned_pair *pair, char *state, char *out,
                       const char *const sides[2], size_t count) {
    const param_join *join = (const param_join *)pair;
    const pp_facts *facts = &pair->wire.facts;
    const double *values = (const double *)sides[1];
    (void)state;
    for (size_t from = 0, to; from < count; from = to) {
        /* By their bits, as the two zeros are different numbers to divide by. */
        const uint64_t *bits = (const uint64_t *)sides[1];
        for (to = from + 1; to < count && bits[to] == bits[from];)
            to++;
        const pp_number number = pp_number_for(values[from], join->as_half);
        join->kernel(out + from * facts->frame_bytes, sides[0] + from * facts->frame_bytes,
                     (to - from) * (size_t)facts->frame_cells, &number);
    }
}

const pp_wire *pp_lower_param_join(pp_builder *builder, const pp_wire *source, pp_map step,
                                   int param, bool as_half) {
    if (!source) return NULL;
    param_join *join = pp_pair_open(builder, sizeof *join, source, sample(builder, source, param),
                                    step.name, write_runs);
    if (!join) return NULL;
    join->kernel = step.run;
    join->as_half = as_half;
    return pp_stage_close(builder, &join->pair.wire);
}
