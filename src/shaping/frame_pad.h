/** `pad` on a frame axis, and what it shares with `pad` in time. */
#ifndef PP_SHAPING_FRAME_PAD_H
#define PP_SHAPING_FRAME_PAD_H

#include "pulse/builder.h"

/** For a mode that copies: the item that stands at `position`, which may be outside the `length`
 *  that there are. */
int64_t pp_pad_source(pp_pad_mode mode, int64_t position, int64_t length);

const char *pp_pad_mode_name(pp_pad_mode mode);

/** All of `spec` but its axis has been checked. */
const pp_node *pp_add_frame_pad(pp_builder *builder, const pp_node *source, const pp_pad *spec);

#endif
