/** A stream's life, and the calls on it that move no frames. */
#include <math.h>
#include <string.h>

#include "pulse/runner.h"

static double *params_in_force(pp_stream *stream) {
    return (double *)((char *)stream + stream->plan->params);
}

static double *params_asked_for(pp_stream *stream) {
    return params_in_force(stream) + stream->plan->info.param_count;
}

pp_status pp_stream_init(const pp_plan *plan, void *memory, size_t bytes, pp_stream **stream) {
    if (stream) *stream = NULL;
    if (!plan || !memory || !stream) return PP_ERROR_ARGUMENT;
    if (bytes < plan->info.state_bytes) return PP_ERROR_MEMORY;
    pp_stream *made =
        (pp_stream *)((char *)memory +
                      (PP_ALIGNMENT - (uintptr_t)memory % PP_ALIGNMENT) % PP_ALIGNMENT);
    *made = (pp_stream){.plan = plan};
    for (const pp_operand *param = plan->first_param; param; param = param->next_param) {
        params_asked_for(made)[param->param] = param->number.value;
    }
    *stream = made;
    return pp_stream_reset(made);
}

pp_status pp_stream_reset(pp_stream *stream) {
    if (!stream) return PP_ERROR_ARGUMENT;
    memcpy(params_in_force(stream), params_asked_for(stream),
           (size_t)stream->plan->info.param_count * sizeof(double));
    pp_runner_reset(stream);
    return PP_OK;
}

pp_status pp_stream_copy(pp_stream *to, const pp_stream *from) {
    if (!to || !from || to->plan != from->plan) return PP_ERROR_ARGUMENT;
    if (to == from) return PP_OK;
    void *heap_memory = to->heap_memory;
    memcpy(to, from, from->plan->stream_bytes);
    to->heap_memory = heap_memory;
    return PP_OK;
}

pp_status pp_stream_set(pp_stream *stream, int param, double value) {
    if (!stream || param < 0 || param >= stream->plan->info.param_count || isnan(value))
        return PP_ERROR_ARGUMENT;
    params_asked_for(stream)[param] = value;
    if (!stream->ended) params_in_force(stream)[param] = value;
    return PP_OK;
}

int64_t pp_stream_push_count(pp_stream *stream, size_t frames) {
    if (!stream || stream->ended) return 0;
    const pp_plan_info *info = &stream->plan->info;
    const int64_t before = stream->input.produced;
    const int64_t arrived = before + (int64_t)pp_at_most(frames, PP_MAX_POSITION - before);
    if (!info->clocked) return pp_runner_count(stream, arrived, false) - pp_runner_given(stream);
    return (info->output.stride == 1 ? arrived : arrived / info->output.stride) -
           pp_runner_given(stream);
}

int64_t pp_stream_flush_count(pp_stream *stream) {
    if (!stream) return 0;
    const pp_plan_info *info = &stream->plan->info;
    const int64_t total = pp_runner_count(stream, stream->input.produced, true);
    return pp_plus(total, info->clocked ? info->delay : 0) - pp_runner_given(stream);
}
