/** A stream's life, and the calls on it that move no frames. */
#include <math.h>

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
                        .loop = plan->loop,
                        .scratch = base + plan->scratch,
                        .values = &made->pulses[plan->graph.outputs[0]->wire]};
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

pp_status pp_stream_reset(pp_stream *stream) {
    if (!stream) return PP_ERROR_ARGUMENT;
    stream->progress = (pp_progress){.arrived = 0};
    pp_accounts_reset(stream);
    for (pp_step *const *next = stream->plan->steps; *next; next++) {
        const pp_step *step = *next;
        char *history = pp_history_of(stream, step);
        for (size_t band = 0; step->kind->reset && band < pp_max_size(step->history_count, 1);
             band++)
            step->kind->reset(step, history + band * (size_t)step->history_layout.bytes);
        if (step->kind->set) step->kind->set(step, history, params_of(stream)[step->param], 0);
    }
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
    const size_t end = from->progress.unsent ? plan->tallies : plan->out_staging[0];
    to->progress = from->progress;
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

static int64_t count_results(pp_stream *stream, int64_t arrived, bool ended) {
    /* Even constant padding waits for the first input. */
    if (arrived == 0 && !ended) return 0;
    pp_count_wires(stream->plan, pp_tallies(stream), arrived, ended);
    return pp_tallies(stream)[stream->plan->graph.outputs[0]->wire];
}

int64_t pp_stream_push_count(pp_stream *stream, size_t frames) {
    if (!stream || stream->progress.ended) return 0;
    const pp_plan_info *info = &stream->plan->info;
    const pp_progress *now = &stream->progress;
    const int64_t arrived =
        now->arrived + (int64_t)pp_at_most(frames, PP_MAX_POSITION - now->arrived);
    if (!info->clocked) return count_results(stream, arrived, false) - now->given;
    return (info->output.stride == 1 ? arrived : arrived / info->output.stride) - now->zeros -
           now->given;
}

int64_t pp_stream_flush_count(pp_stream *stream) {
    if (!stream) return 0;
    const pp_plan_info *info = &stream->plan->info;
    const pp_progress *now = &stream->progress;
    const int64_t results = count_results(stream, now->arrived, true) - now->given;
    return pp_plus(results, info->clocked ? info->delay - now->zeros : 0);
}
