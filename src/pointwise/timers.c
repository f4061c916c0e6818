/** `hold` and `debounce`: stages whose every cell counts the frames since it was true. */
#include <math.h>

#include "pointwise/knob.h"
#include "pointwise/selection.h"
#include "pulse/lower.h"

typedef struct timer_node {
    pp_node node;
    pp_knob frames;
    bool debounces;
} timer_node;

typedef struct timer_step {
    pp_step step;
    pp_timer_kernel *kernel;
    pp_timer timer;
    pp_knob frames;
    pp_exact_rate rate; /* of frames to the knob's unit */
    size_t frame_cells, ages;
} timer_step;

/* The ages come after it. */
typedef struct timer_history {
    int64_t position;
    double asked; /* the knob's value, which comes to `count` */
    uint32_t count;
} timer_history;

static void reset(const pp_step *step, char *history) {
    const timer_step *self = (const timer_step *)step;
    *(timer_history *)history = (timer_history){.asked = 0, .count = 0};
    for (size_t i = 0; i < self->frame_cells; i++)
        ((uint32_t *)(history + self->ages))[i] = PP_OLDEST_AGE;
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const timer_step *self = (const timer_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    timer_history *now = (timer_history *)history;
    const int64_t start = now->position, end = start + (int64_t)in->frames;
    (void)scratch;
    now->position = end;
    out->frames = in->frames;
    for (int64_t from = start, to; from < end; from = to) {
        to = end;
        const double asked = pp_knob_at(&self->frames, step, pulses, from, &to);
        if (asked != now->asked) now->count = pp_nearest_count(asked, self->rate);
        now->asked = asked;
        const size_t done = (size_t)(from - start) * step->frame_bytes;
        self->kernel(out->buffer + done, in->data + done, (size_t)(to - from), self->frame_cells,
                     (uint32_t *)(history + self->ages), &self->timer, now->count);
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.reset = reset};
    const timer_node *timer = (const timer_node *)node;
    const pp_facts *facts = node->facts;
    const pp_width_kernels *kernels = pp_width_kernels_for(facts->dtype, builder->plan.info.isa);
    timer_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process;
    self->kernel = timer->debounces ? kernels->debounce : kernels->hold;
    self->timer.truth = pp_truth_of(facts->dtype);
    pp_store_number(&self->timer.one, facts->dtype, 1);
    self->frames = timer->frames;
    self->rate = (pp_exact_rate){.frames = 1, .seconds = 1};
    if (timer->frames.is_duration) {
        self->rate.frames = builder->input.rate;
        self->rate.seconds = (double)builder->input.rate_divisor * (double)facts->stride;
    }
    self->frame_cells = (size_t)facts->frame_cells;
    pp_reserve(&self->step.history_layout, 1, sizeof(timer_history));
    self->ages = pp_reserve(&self->step.history_layout, facts->frame_cells, sizeof(uint32_t));
    return &self->step;
}

static bool check_count(pp_builder *builder, double frames) {
    if (frames >= 0 && frames <= (double)PP_MAX_COUNT && frames == floor(frames)) return true;
    return pp_builder_fail(builder, frames > (double)PP_MAX_COUNT ? PP_ERROR_LIMIT : PP_ERROR_CHAIN,
                           "for", "a timer runs for a whole number of frames, from 0 to %d",
                           PP_MAX_COUNT);
}

static const pp_node *add_timer(pp_builder *builder, const pp_wire *source, const pp_wire *frames,
                                bool debounces) {
    static const pp_operation operation = {
        .kind = "Follow", .reads_rows = pp_row_by_row, .lower = lower};
    if (!pp_builder_admit(builder, source)) return NULL;
    const pp_operand *count = pp_knob_operand(builder, source, frames, "for", true);
    if (!count || (count->param < 0 && !check_count(builder, count->number.value))) return NULL;
    timer_node *timer =
        pp_node_open(builder, sizeof *timer, &operation, source, debounces ? "debounce" : "hold");
    if (!timer) return NULL;
    timer->debounces = debounces;
    timer->frames = pp_knob_attach(&timer->node, count);
    return pp_node_close(builder, &timer->node);
}

const pp_wire *pp_add_hold(pp_builder *builder, const pp_wire *source, const pp_wire *frames) {
    return add_timer(builder, source, frames, false);
}

const pp_wire *pp_add_debounce(pp_builder *builder, const pp_wire *source, const pp_wire *frames) {
    return add_timer(builder, source, frames, true);
}
