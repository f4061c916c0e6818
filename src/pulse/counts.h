/** How many frames each output gives, worked out ahead from the steps' arithmetic. */
#ifndef PP_PULSE_COUNTS_H
#define PP_PULSE_COUNTS_H

#include "pulse/loop.h"

/** As pp_stream_push_count and pp_stream_flush_count, for an output that the plan has. */
int64_t pp_push_count_of(pp_stream *stream, int output, size_t frames);
int64_t pp_flush_count_of(pp_stream *stream, int output);

/** The zeros of a clocked output that are due once `arrived` frames have come in. */
int64_t pp_zeros_due(const pp_plan *plan, int output, int64_t arrived);

/** Whether the input has the length that was declared, or that an earlier pass had. */
static inline bool pp_may_end_here(const pp_stream *stream) {
    const pp_progress *now = &stream->progress;
    if (PP_WITH_PASSES && now->pass > 0) return now->arrived == now->length;
    return !stream->plan->info.needs_length || now->arrived == stream->plan->most_input;
}

#endif
