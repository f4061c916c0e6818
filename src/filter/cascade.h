/** The stage behind every recursive filter: a few biquads in series, on each cell. */
#ifndef PP_FILTER_CASCADE_H
#define PP_FILTER_CASCADE_H

#include "filter/cascade_kernels.h"
#include "pulse/builder.h"

/** `source` has been admitted, and the `count` biquads are stable. `name` is static. */
const pp_node *pp_cascade_add(pp_builder *builder, const pp_node *source, const char *name,
                              const pp_biquad *biquads, size_t count);

#endif
