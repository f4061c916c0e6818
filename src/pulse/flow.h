/** The flow: how a stream runs between its start and its end, which is nearly always.
 *
 *  Once the padding in front has gone by, no stage owes more frames than it is given. A block of
 *  input that fits every buffer then goes through each stage exactly once, and none of the runner's
 *  accounts are needed. Only `produced` is kept up; pp_runner_end restores the rest. */
#ifndef PP_PULSE_FLOW_H
#define PP_PULSE_FLOW_H

#include "core/compiler.h"
#include "pulse/runner.h"

/** Sets the plan's `flow_frames`, once its buffers have their sizes. */
void pp_flow_plan(pp_plan *plan);

/** After a push through the runner: lets the stream flow from now on, if every stage is ready. */
void pp_flow_try_start(pp_stream *stream);

/** Takes any number of dense frames through all the stages, and returns the frames written. */
size_t pp_flow_through_all(pp_stream *stream, const char *in, size_t frames, char *out);

/** Likewise. A chain of one stage is common, and needs neither blocks nor a loop. */
PP_INLINE size_t pp_flow(pp_stream *stream, const char *in, size_t frames, char *out) {
    const pp_wire *stage = stream->plan->lone_stage;
    if (!stage) return pp_flow_through_all(stream, in, frames, out);
    stream->input.produced += (int64_t)frames;
    const size_t made = stage->flow(stage, (char *)stream + stage->state, out, in, frames, NULL);
    pp_port_of(stream, stage)->produced += (int64_t)made;
    return made;
}

#endif
