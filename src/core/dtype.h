/** What the library asks about a cell type. */
#ifndef PP_CORE_DTYPE_H
#define PP_CORE_DTYPE_H

#include "pulsepool/types.h"

enum { PP_DTYPE_COUNT = PP_U64 + 1 };

static inline bool pp_is_float(pp_dtype dtype) {
    return dtype <= PP_F64;
}

static inline bool pp_is_signed(pp_dtype dtype) {
    return dtype <= PP_I64;
}

/** Whether this build has kernels for streams of the type. */
bool pp_dtype_is_built(pp_dtype dtype);

#endif
