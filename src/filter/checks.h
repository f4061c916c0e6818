/** What every linear filter asks of its source. */
#ifndef PP_FILTER_CHECKS_H
#define PP_FILTER_CHECKS_H

#include "pulse/builder.h"

/** pp_builder_admit, for a stage that takes f32 and f64 only. */
static inline bool pp_filter_admit(pp_builder *builder, const pp_wire *source, const char *stage) {
    if (!pp_builder_admit(builder, source)) return false;
    const pp_dtype dtype = source->facts->dtype;
    return dtype == PP_F32 || dtype == PP_F64 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32 or f64, and the stream is %s; put 'cast to=f32' before it",
                           stage, pp_dtype_name(dtype));
}

#endif
