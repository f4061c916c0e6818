#include "pulse/counts.h"

#include "pulse/drain.h"
#include "pulsepool/ports.h"

static int64_t count_results(pp_stream *stream, int output, int64_t arrived, bool ended) {
    /* Even constant padding waits for the first input. */
    if (arrived == 0 && !ended) return 0;
    pp_count_wires(stream, pp_tallies(stream), arrived, ended);
    return pp_tallies(stream)[stream->plan->graph.outputs[output].node->wire];
}

static int64_t count_ticks(const pp_plan *plan, int output, int64_t arrived) {
    const int64_t stride = plan->graph.outputs[output].node->timing.stride;
    return stride == 1 ? arrived : arrived / stride;
}

int64_t pp_zeros_due(const pp_plan *plan, int output, int64_t arrived) {
    return pp_min(pp_zeros_of(plan, output), count_ticks(plan, output, arrived));
}

/* A push gives all that is due, so what has left follows from what has arrived. */
static int64_t count_due(pp_stream *stream, int output, int64_t arrived) {
    if (stream->plan->info.clocked) return count_ticks(stream->plan, output, arrived);
    if (output == 0 && arrived == stream->progress.arrived) return stream->progress.given;
    return count_results(stream, output, arrived, false);
}

int64_t pp_push_count_of(pp_stream *stream, int output, size_t frames) {
    const int64_t arrived = stream->progress.arrived;
    if (stream->progress.ended || !pp_is_last_pass(stream)) return 0;
    const int64_t later = arrived + (int64_t)pp_at_most(frames, PP_MAX_POSITION - arrived);
    return count_due(stream, output, later) - count_due(stream, output, arrived);
}

int64_t pp_flush_count_of(pp_stream *stream, int output) {
    const int64_t arrived = stream->progress.arrived;
    const pp_remainder *rest = &pp_remainders(stream)[output];
    if (!pp_is_last_pass(stream)) return 0;
    if (stream->progress.ended) return pp_plus(rest->zeros, rest->results);
    return pp_plus(count_results(stream, output, arrived, true) -
                       count_due(stream, output, arrived),
                   pp_zeros_of(stream->plan, output));
}

int64_t pp_stream_push_count(pp_stream *stream, size_t frames) {
    return stream ? pp_push_count_of(stream, 0, frames) : 0;
}

int64_t pp_stream_flush_count(pp_stream *stream) {
    return stream ? pp_flush_count_of(stream, 0) : 0;
}

static bool has_output(const pp_stream *stream, int output) {
    return stream && output >= 0 && output < stream->plan->info.output_count;
}

int64_t pp_stream_output_push_count(pp_stream *stream, int output, size_t frames) {
    return has_output(stream, output) ? pp_push_count_of(stream, output, frames) : 0;
}

int64_t pp_stream_output_flush_count(pp_stream *stream, int output) {
    return has_output(stream, output) ? pp_flush_count_of(stream, output) : 0;
}
