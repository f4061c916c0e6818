#include "delay/param.h"

#include <math.h>

typedef struct change {
    int64_t frame;
    double value;
} change;

static change *change_at(pp_param_value *param, size_t age) {
    return (change *)pp_ring_at(&param->changes, (char *)param, age, NULL);
}

void pp_param_advance(pp_param_value *param) {
    param->value = change_at(param, 0)->value;
    pp_ring_drop(&param->changes, (char *)param, 1);
    param->next_change = param->counts.held ? change_at(param, 0)->frame : INT64_MAX;
}

static int64_t count_no_frames(const pp_step *step, const int64_t *arrived, bool ended) {
    (void)step, (void)arrived, (void)ended;
    return 0;
}

static void set_at_once(const pp_step *step, char *history, double value, int64_t arrived) {
    (void)step, (void)arrived;
    ((pp_param_value *)history)->value = value;
    ((pp_param_value *)history)->next_change = INT64_MAX;
}

void pp_param_plan(pp_step *step) {
    static const pp_step_kind kind = {
        .count = count_no_frames, .set = set_at_once, .output_is_history = true};
    step->kind = &kind;
    pp_reserve(&step->history_layout, 1, sizeof(pp_param_value));
}

static void reset_delay(const pp_step *step, char *history) {
    *(pp_param_value *)history = (pp_param_value){
        .next_change = INT64_MAX, .changes = ((const pp_param_delay *)step)->changes};
}

/* The ring is full only for a reader that waits for the flush, and has no frame left to change. */
static void queue_change(const pp_step *step, char *history, double value, int64_t arrived) {
    pp_param_value *param = (pp_param_value *)history;
    const int64_t stride = ((const pp_param_delay *)step)->stride;
    change *newest = param->counts.held ? change_at(param, param->counts.held - 1) : NULL;
    const double current = newest ? newest->value : param->value;
    /* Hosts set a param at every block. The two zeros differ, as numbers to divide by. */
    if (value == current && !signbit(value) == !signbit(current)) return;

    const int64_t frame = stride == 1 ? arrived : pp_ceil_div(arrived, stride);
    if (!newest || newest->frame != frame) {
        if (param->counts.held == param->changes.capacity) return;
        newest = change_at(param, param->counts.held++);
    }
    *newest = (change){.frame = frame, .value = value};
    param->next_change = pp_min(param->next_change, frame);
}

void pp_param_delay_plan(pp_param_delay *delay, int64_t stride, int64_t lag) {
    static const pp_step_kind kind = {.count = count_no_frames,
                                      .reset = reset_delay,
                                      .set = queue_change,
                                      .output_is_history = true};
    delay->step.kind = &kind;
    delay->stride = stride;
    /* A change at each frame that lags, and one for the frame to come. */
    delay->changes = pp_ring_plan(&delay->step.history_layout, sizeof(pp_param_value),
                                  pp_plus(lag, 1), sizeof(change));
}
