/** The steps of a `fir`. None has a history: in time, a Delay keeps the frames. */
#ifndef PP_FILTER_FIR_STEPS_H
#define PP_FILTER_FIR_STEPS_H

#include "filter/fir_line.h"

/** `axis` is from 0, for time, to the frame's rank. NULL after failing the builder. */
pp_step *pp_fir_lower(pp_builder *builder, const pp_node *node, const pp_fir_design *design,
                      int axis);

#endif
