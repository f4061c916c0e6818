/** A stream's life, and the calls on it that move no frames. */
#include <math.h>

#include "pulse/counts.h"
#include "pulse/deliver.h"
#include "pulse/drain.h"

/* The values that were last asked for, which a reset starts from. */
static double *params_of(pp_stream *stream) {
    return (double *)((char *)stream + stream->plan->params);
}

pp_status pp_stream_init(const pp_plan *plan, void *memory, size_t bytes, pp_stream **stream) {
    if (stream) *stream = NULL;
    if (!plan || !memory || !stream) return PP_ERROR_ARGUMENT;
    if (bytes < plan->info.state_bytes) return PP_ERROR_MEMORY;
    char *base = (char *)memory + (PP_ALIGNMENT - (uintptr_t)memory % PP_ALIGNMENT) % PP_ALIGNMENT;
    pp_stream *made = (pp_stream *)base;
    *made = (pp_stream){.plan = plan,
                        .scratch = base + plan->scratch,
                        .values = &made->pulses[plan->graph.outputs[0].node->wire]};
    for (unsigned wire = 0; wire < plan->wire_count; wire++) {
        char *buffer = base + plan->wires[wire].buffer;
        made->pulses[wire] = (pp_pulse){.data = buffer, .buffer = buffer};
    }
    /* Kernels read stale scratch for results that they drop, which would alarm a memory checker. */
    memset(made->scratch, 0, plan->buffers - plan->scratch);
    for (const pp_operand *param = plan->first_param; param; param = param->next_param)
        params_of(made)[param->param] = param->number.value;
    *stream = made;
    return pp_stream_reset(made);
}

static void find_loop(pp_stream *stream) {
    stream->loop = stream->plan->loop;
    for (int lists = stream->progress.pass; PP_WITH_PASSES && lists > 0;)
        lists -= *stream->loop++ == NULL;
}

static void begin_pass(pp_stream *stream, int pass) {
    const pp_plan *plan = stream->plan;
    stream->progress = (pp_progress){.pass = pass, .length = pass ? stream->progress.arrived : 0};
    find_loop(stream);
    pp_accounts_reset(stream);
    for (pp_step *const *next = plan->steps; *next; next++) {
        const pp_step *step = *next;
        char *history = pp_history_of(stream, step);
        if (PP_WITH_PASSES && pass > 0 && plan->wires[step->output].node->operation->outlasts_pass)
            continue;
        for (size_t band = 0; step->kind->reset && band < pp_max_size(step->history_count, 1);
             band++)
            step->kind->reset(step, history + band * (size_t)step->history_layout.bytes);
        if (step->kind->set) step->kind->set(step, history, params_of(stream)[step->param], 0);
    }
}

pp_status pp_stream_reset(pp_stream *stream) {
    if (!stream) return PP_ERROR_ARGUMENT;
    begin_pass(stream, 0);
    return PP_OK;
}

pp_status pp_stream_rewind(pp_stream *stream) {
    if (!stream) return PP_ERROR_ARGUMENT;
    if (pp_is_last_pass(stream)) return PP_ERROR_PASSES;
    if (!pp_may_end_here(stream)) return PP_ERROR_LENGTH;
    pp_deliver_nothing(stream);
    begin_pass(stream, stream->progress.pass + 1);
    return PP_OK;
}

pp_status pp_stream_lend_threads(pp_stream *stream, pp_parallel_for *parallel_for, void *host) {
    if (!stream) return PP_ERROR_ARGUMENT;
    stream->parallel_for = parallel_for;
    stream->host = host;
    return PP_OK;
}

pp_status pp_stream_copy(pp_stream *to, const pp_stream *from) {
    if (!to || !from || to->plan != from->plan) return PP_ERROR_ARGUMENT;
    if (to == from) return PP_OK;
    const pp_plan *plan = from->plan;
    /* The staging follows the history, and holds nothing between calls but what a flush left. */
    const size_t end = from->progress.ended ? plan->tallies : plan->graph.outputs[0].staging;
    to->progress = from->progress;
    find_loop(to);
    memcpy((char *)to + plan->accounts, (const char *)from + plan->accounts, end - plan->accounts);
    return PP_OK;
}

pp_status pp_stream_set(pp_stream *stream, int param, double value) {
    if (!stream || param < 0 || param >= stream->plan->info.param_count || isnan(value))
        return PP_ERROR_ARGUMENT;
    params_of(stream)[param] = value;
    if (stream->progress.ended) return PP_OK;
    for (pp_step *const *next = stream->plan->steps; next != stream->plan->running; next++) {
        const pp_step *step = *next;
        if (step->param == param)
            step->kind->set(step, pp_history_of(stream, step), value, stream->progress.arrived);
    }
    return PP_OK;
}

pp_status pp_stream_get(const pp_stream *stream, int param, double *value) {
    if (!stream || param < 0 || param >= stream->plan->info.param_count || !value)
        return PP_ERROR_ARGUMENT;
    *value = params_of((pp_stream *)stream)[param];
    return PP_OK;
}
