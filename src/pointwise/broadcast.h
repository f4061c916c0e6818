/** Broadcasting: a join repeats each side along its axes of size 1, to the size of the result. */
#ifndef PP_POINTWISE_BROADCAST_H
#define PP_POINTWISE_BROADCAST_H

#include "core/copy.h"
#include "core/shuffle.h"
#include "pulse/builder.h"

/** How one side is repeated. */
typedef struct pp_broadcast {
    size_t scratch;
    pp_copy_shape frame;
    pp_shuffle repeat; /**< serves instead if `frame` only repeats short rows */
    size_t frame_rows;
} pp_broadcast;

/** The start of a step that pairs the cells of two streams. */
typedef struct pp_pairing_step {
    pp_step step;
    size_t frame_cells, side_bytes[2];
    pp_broadcast *broadcasts[2]; /**< NULL for a side that has every cell */
    size_t scratch_frames;       /**< the most that pp_side_frames gives at once */
} pp_pairing_step;

/** That `operand` is a stream whose cells can be paired with those of `source`. */
bool pp_check_pairing(pp_builder *builder, const pp_node *source, const pp_node *operand);

/** pp_node_join, and the shape to which both sides are broadcast. */
void pp_node_pair(pp_node *node, const pp_node *operand);

/** As pp_step_create, for a struct that starts with a pp_pairing_step. */
void *pp_pairing_step_create(pp_builder *builder, size_t bytes, const pp_node *node);

/** Reserves the scratch that pp_side_frames needs. */
void pp_reserve_broadcasts(pp_pairing_step *pairing);

/** `count` frames of one side, from frame `first` of its pulse on, at the size of the result. */
const char *pp_side_frames(const pp_pairing_step *pairing, unsigned side, char *scratch,
                           const pp_pulse *pulses, size_t first, size_t count);

#endif
