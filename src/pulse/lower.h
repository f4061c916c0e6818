/** What an operation's `lower` function may ask of the schedule. */
#ifndef PP_PULSE_LOWER_H
#define PP_PULSE_LOWER_H

#include "pulse/builder.h"

/** The size of the buffers between steps: several fit in the first-level cache together. */
enum { PP_BLOCK_BYTES = 8192 };

/** A zeroed step of `bytes` for `node`, with its inputs and a buffer for its output. Its inputs are
 *  the stream, and then the operands of the nodes that it runs, in their order. The caller sets
 *  `process`, and reserves history and scratch. It sets `kind` too, unless the step has no history
 *  and gives a frame for each frame. NULL after failing the builder. */
void *pp_step_create(pp_builder *builder, size_t bytes, const pp_node *node);

/** The most frames in a pulse of a node whose operation `stores_pulse`. */
static inline int64_t pp_pulse_frames(const pp_builder *builder, const pp_node *node) {
    return pp_frames_in_block(node, builder->plan.block_frames);
}

/** Frames of `node` to work on at once: a usual push's worth, within `most_bytes` if it can. */
int64_t pp_usual_frames(const pp_builder *builder, const pp_node *node, int64_t frame_bytes,
                        int64_t most_bytes);

/** The `process` of a step that changes nothing between the two ends of a stream. */
pp_process pp_pass_through;

/** The `lower` of a node whose frames are its source's. */
pp_step *pp_lower_pass_through(pp_builder *builder, pp_node *node);

#endif
