/** Maps: stages that give each cell from that cell alone. */
#ifndef PP_PULSE_MAP_STAGE_H
#define PP_PULSE_MAP_STAGE_H

#include "pulse/lower.h"

static inline pp_dtype pp_computed_dtype(const pp_wire *source) {
    return source->facts.dtype == PP_F16 ? PP_F32 : source->facts.dtype;
}

static inline const pp_type_kernels *pp_map_kernels_for(const pp_builder *builder,
                                                        const pp_wire *source) {
    return pp_type_kernels_for(pp_computed_dtype(source), builder->plan.info.isa);
}

/** A step on the computed type, with the casts around it that f16 needs. */
const pp_wire *pp_lower_step(pp_builder *builder, const pp_wire *source, pp_map step);

#endif
