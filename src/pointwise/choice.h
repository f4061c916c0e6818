/** A comparison has two outcomes, and so have any maps after it. If those end in the integer type
 *  that was compared, as in `gt 25 | cast to=f32 | mul 255 | cast to=u8`, one kernel does it
 *  all. */
#ifndef PP_POINTWISE_CHOICE_H
#define PP_POINTWISE_CHOICE_H

#include "pointwise/map_node.h"

/** The comparison that the map `host` follows in that way, which may be itself; or NULL. */
const pp_map_node *pp_comparison_before(const pp_node *host);

/** The step of `host`, which has absorbed the maps back to `comparison`. */
pp_step *pp_choice_lower(pp_builder *builder, pp_node *host, const pp_map_node *comparison);

#endif
