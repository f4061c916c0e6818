/** A push or a flush in any layout and on any ports: checks it, and then delivers it. */
#ifndef PP_PULSE_CALL_H
#define PP_PULSE_CALL_H

#include "core/dtype.h"
#include "pulse/deliver.h"

/** `strides` may be NULL for a dense buffer. */
static inline pp_view pp_view_of(const pp_plan *plan, const pp_facts *facts, pp_layout layout,
                                 const void *data, const ptrdiff_t *strides) {
    return (pp_view){.layout = layout,
                     .data = (char *)data,
                     .strides = strides,
                     .facts = facts,
                     .cell_bytes = pp_dtype_bytes(facts->dtype),
                     .isa = plan->info.isa};
}

/** These two say false if the buffer's reserved words are not 0. */
static inline bool pp_set_inlet(pp_inlet *inlet, const pp_plan *plan, const pp_facts *facts,
                                const pp_in_buffer *buffer) {
    inlet->view = pp_view_of(plan, facts, buffer->layout, buffer->data, buffer->strides);
    return !(buffer->reserved[0] | buffer->reserved[1]);
}

static inline bool pp_set_outlet(pp_outlet *outlet, const pp_plan *plan, int output,
                                 const pp_out_buffer *buffer, size_t room) {
    *outlet = (pp_outlet){.view = pp_view_of(plan, plan->graph.outputs[output].node->facts,
                                             buffer->layout, buffer->data, buffer->strides),
                          .room = room};
    return !(buffer->reserved[0] | buffer->reserved[1]);
}

/** In a steady stream: whether the main output's first frame that would not fit is sure not to be
 *  due. Unlike a count, this takes no division and no walk over the steps. */
PP_INLINE bool pp_surely_fits(const pp_stream *stream, size_t frames, size_t room) {
    if (frames <= room) return true;
    const pp_plan *plan = stream->plan;
    const pp_timing *timing = &plan->graph.outputs[0].node->timing;
    const int64_t unfit = stream->progress.given + (int64_t)pp_min_size(room, INT32_MAX);
    return unfit >= timing->early && unfit < plan->safe_frames &&
           unfit * timing->stride + timing->lookahead >= stream->progress.arrived + (int64_t)frames;
}

/** Each outlet's `written` gets its count. A call that fails changes nothing. */
pp_status pp_call_push(pp_stream *stream, pp_host_call *call);
pp_status pp_call_flush(pp_stream *stream, const pp_host_call *call);

#endif
