/** One axis of a frame, as the stages that cut, join and pad along it see it. */
#ifndef PP_SHAPING_AXIS_H
#define PP_SHAPING_AXIS_H

#include "pulse/builder.h"

/** The index in `facts->shape` of a caller's axis, for which 1 is the first and -1 the last. -1
 *  after failing the builder. */
int pp_frame_axis(pp_builder *builder, const pp_facts *facts, int64_t axis, const char *stage);

/** A frame is `lines` runs along the axis, each of as many items as the axis is long.
 *
 *  These stages all change their axis's length. On the first axis that keeps them out of bands,
 *  whose members must give as many rows as they take. On any other they go row by row. */
typedef struct pp_lines {
    size_t lines, item_bytes, line_bytes;
} pp_lines;

pp_lines pp_lines_along(const pp_facts *facts, int index);

#endif
