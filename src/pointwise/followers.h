/** Lets the casts on either side of a `smooth` run in its kernel, as for a video's background. */
#ifndef PP_POINTWISE_FOLLOWERS_H
#define PP_POINTWISE_FOLLOWERS_H

#include "pulse/builder.h"

/** If `host` is the cast that ends such a run of three: the pixels that it starts from. */
const pp_node *pp_smoothed_pixels(const pp_builder *builder, const pp_node *host);

/** The step of such a `host`, which has absorbed the other two. */
pp_step *pp_smoothed_pixels_lower(pp_builder *builder, pp_node *host);

#endif
