/** `repeat`: brings a slow stream back to a faster rate. It keeps the slow frames in a ring, and
 *  gives a repeat only when the input's clock calls for it. So it gives a frame for each stride, as
 *  every step does, and no repeat has to be stored. */
#include "core/shuffle.h"
#include "delay/ring.h"
#include "pulse/lower.h"

/* Its second input is the plan's, as the clock. */
typedef struct repeat_node {
    pp_node node;
    int64_t times;
} repeat_node;

typedef struct repeat_step {
    pp_step step;
    pp_ring ring;
    int64_t times, stride, lookahead;
    pp_shuffle spread; /* has a kernel if all of a frame's repeats are short */
} repeat_step;

typedef struct repeat_history {
    pp_ring_counts ring;
    int64_t repeats; /* of the oldest frame, so far */
    int64_t wait;    /* input frames before the one with which the clock next calls */
} repeat_history;

static int64_t calls_by(const repeat_step *repeat, int64_t arrived) {
    return pp_ceil_div(pp_max(pp_plus(arrived, -repeat->lookahead), 0), repeat->stride);
}

static int64_t count(const pp_step *step, const int64_t *arrived, bool ended) {
    const repeat_step *repeat = (const repeat_step *)step;
    const int64_t frames = pp_min(pp_times(arrived[step->inputs[0]], repeat->times), INT64_MAX - 1);
    return ended ? frames : pp_min(frames, calls_by(repeat, arrived[step->inputs[1]]));
}

static void reset(const pp_step *step, char *history) {
    const repeat_step *repeat = (const repeat_step *)step;
    *(repeat_history *)history =
        (repeat_history){.wait = calls_by(repeat, 0) * repeat->stride + repeat->lookahead};
}

/* Gives all the repeats of several slow frames at once, within `frames`. Returns how many. */
static size_t give_whole_runs(const repeat_step *repeat, char *history, char *out, size_t frames) {
    size_t runs;
    const char *slow = pp_ring_at(&repeat->ring, history, 0, &runs);
    runs = pp_min_size(runs, frames / repeat->spread.repeats);
    pp_shuffle_rows(&repeat->spread, out, slow, runs);
    pp_ring_drop(&repeat->ring, history, runs);
    return runs * repeat->spread.repeats;
}

/* Gives up to `frames` frames, and returns how many. If `may_lend`, a lone one is not copied. */
static size_t give(const repeat_step *repeat, char *history, pp_pulse *out, size_t frames,
                   bool may_lend) {
    repeat_history *now = (repeat_history *)history;
    const size_t bytes = repeat->step.frame_bytes;
    size_t given = 0;
    while (given < frames && now->ring.held) {
        char *end = out->buffer + (out->frames + given) * bytes;
        if (repeat->spread.kernel && now->repeats == 0 &&
            frames - given >= repeat->spread.repeats) {
            given += give_whole_runs(repeat, history, end, frames - given);
            continue;
        }
        const size_t run = pp_at_most(frames - given, repeat->times - now->repeats);
        const char *frame = pp_ring_at(&repeat->ring, history, 0, NULL);
        if (may_lend && frames == 1) {
            out->data = frame;
        } else {
            pp_fill(end, run * bytes, frame, bytes);
        }
        given += run;
        now->repeats += (int64_t)run;
        if (now->repeats < repeat->times) break;
        now->repeats = 0;
        pp_ring_drop(&repeat->ring, history, 1);
    }
    return given;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const repeat_step *repeat = (const repeat_step *)step;
    repeat_history *now = (repeat_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t elapsed = pp_input_of(step, pulses, 1)->frames;
    const size_t ticks = pp_strides_ended(elapsed, (uint64_t)now->wait, repeat->stride);
    (void)scratch;
    now->wait += (int64_t)ticks * repeat->stride - (int64_t)elapsed;
    pp_ring_append(&repeat->ring, history, in->data, in->frames);
    out->data = out->buffer;
    out->frames = 0;
    /* Calls that came before their frames are left to `drain`, as they may be more than fit. */
    out->frames = give(repeat, history, out, ticks, true);
}

static void drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                  size_t frames) {
    (void)scratch;
    give((const repeat_step *)step, history, pp_output_of(step, pulses), frames, false);
}

/* The slow frames that it can hold between pushes: those that wait, and the one being repeated. */
static int64_t held_by(const pp_node *node) {
    return pp_plus(pp_timing_lead(node->inputs[0]->timing, node->timing), 1);
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = count, .reset = reset, .drain = drain};
    repeat_step *repeat = pp_step_create(builder, sizeof *repeat, node);
    if (!repeat) return NULL;
    repeat->step.kind = &kind;
    repeat->step.process = process;
    repeat->times = ((const repeat_node *)node)->times;
    repeat->stride = node->timing.stride;
    repeat->lookahead = node->timing.lookahead;
    if (repeat->times <= PP_ALIGNMENT)
        repeat->spread = pp_shuffle_repeat(node->facts->frame_bytes, (size_t)repeat->times,
                                           builder->plan.info.isa);
    repeat->ring = pp_ring_plan(&repeat->step.history_layout, sizeof(repeat_history),
                                pp_plus(held_by(node), pp_pulse_frames(builder, node->inputs[0])),
                                node->facts->frame_bytes);
    return &repeat->step;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    info->kernel = ((const repeat_node *)node)->times;
    info->delay = held_by(node);
}

static pp_node *postponed(pp_builder *builder, const pp_node *node, int64_t lookahead) {
    repeat_node *twin = pp_node_create(builder, sizeof *twin, node->operation, node);
    if (!twin) return NULL;
    *twin = *(const repeat_node *)node;
    twin->node.timing = pp_timing_after_repeat(node->inputs[0]->timing, twin->times, lookahead);
    return &twin->node;
}

const pp_wire *pp_add_repeat(pp_builder *builder, const pp_wire *source, int64_t times) {
    static const pp_operation operation = {.kind = "Repeat",
                                           .reads_rows = pp_row_by_row,
                                           .postponed = postponed,
                                           .lower = lower,
                                           .describe = describe,
                                           .stores_pulse = true,
                                           .follows_second_input = true};
    if (!pp_builder_admit(builder, source)) return NULL;
    const pp_timing slow = source->timing;
    if (times == 0) times = slow.stride;
    if (times < 0 || slow.stride % times) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "n",
                               "repeat's n must divide the total stride here, which is %lld; "
                               "without n, it goes back to the input's rate",
                               (long long)slow.stride);
    }
    if (times == 1) return source;
    repeat_node *repeat = pp_node_open(builder, sizeof *repeat, &operation, source, "");
    if (!repeat) return NULL;
    repeat->times = times;
    repeat->node.inputs[1] = builder->plan.graph.input;
    repeat->node.facts->length = pp_times(source->facts->length, times);
    repeat->node.timing = pp_timing_after_repeat(slow, times, slow.lookahead);
    return pp_node_close(builder, &repeat->node);
}
