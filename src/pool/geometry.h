/** A pool's window on one axis: checking it, and what it does to a stream. `fir` has one too. */
#ifndef PP_POOL_GEOMETRY_H
#define PP_POOL_GEOMETRY_H

#include "pulse/builder.h"

/** Makes the window that `pool` asks for on `axis`, which `input` has and which is not k=all. It
 *  sets `needs_length` if the padding rests on the input's. False after failing the builder. */
bool pp_fit_window(pp_builder *builder, const pp_facts *input, const pp_pool *pool, int axis,
                   pp_window *window, bool *needs_length);

/** What pp_node_slide does in time, for an `axis` from 1 up. */
static inline void pp_slide_frame_axis(pp_facts *facts, int axis, const pp_window *window) {
    facts->shape[axis - 1] = pp_window_count(window, facts->shape[axis - 1]);
    facts->frame_strides[axis - 1] = pp_times(facts->frame_strides[axis - 1], window->stride);
}

static inline void pp_describe_window(const pp_window *window, int axis, pp_stage_info *info) {
    info->axis = axis;
    info->kernel = window->kernel;
    info->stride = window->stride;
    info->dilation = window->dilation;
    if (axis == 0) return; /* its PulsePad shows its padding */
    info->before = window->before;
    info->after = window->after;
}

#endif
