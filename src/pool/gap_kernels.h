/** The maps and the join of gaps.h. */
#ifndef PP_POOL_GAP_KERNELS_H
#define PP_POOL_GAP_KERNELS_H

#include "pointwise/kernels.h"

/** NaN where the count is below `least`; elsewhere the value, or its share for each tap. */
typedef void pp_count_kernel(void *dst, const void *values, const void *counts, size_t cells,
                             double least);

typedef struct pp_gap_type_kernels {
    pp_map_kernel *replace_nan; /**< by the number */
    pp_map_kernel *weigh;       /**< gives the number for a NaN, and otherwise 1 */
    pp_count_kernel *keep, *divide;
} pp_gap_type_kernels;

typedef struct pp_gap_kernels {
    pp_gap_type_kernels f32, f64;
} pp_gap_kernels;

PP_DECLARE_TABLES(pp_gap_kernels);

#endif
