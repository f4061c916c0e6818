/** Which nodes run in the sections of section.h, and how many rows their bands have. */
#ifndef PP_PULSE_BANDS_H
#define PP_PULSE_BANDS_H

#include "pulse/builder.h"

/** Frames from this size on are worth cutting into bands. */
enum { PP_LARGE_FRAME_BYTES = 128 << 10 };

/** Marks the nodes of each section with it and with their `band_rows`, and shortens the block.
 *  Says whether there is any. */
bool pp_find_sections(pp_builder *builder);

/** Lowers a node of a section. NULL after failing the builder. */
pp_step *pp_lower_member(pp_builder *builder, pp_node *node);

#endif
