/** The kernel behind `fir` and `dct`: a weighted sum of rows of cells.
 *
 *  Each cell is summed by itself, in an order that rests on the number of terms alone: short runs,
 *  then groups of runs, then the groups. So neither its lane nor the width of a vector changes a
 *  bit, and no term of 4096 goes through more than 55 roundings. */
#ifndef PP_FILTER_WEIGHTED_SUM_H
#define PP_FILTER_WEIGHTED_SUM_H

#include <stddef.h>

#include "core/config.h"
#include "pulsepool/types.h"

/** Unaligned loads limit a sum on AVX2. Two rows that are one of its vectors apart share theirs. */
enum { PP_PAIR_BYTES = 32 };

typedef struct pp_terms {
    size_t count;
    size_t paired; /**< so many come first in pairs, whose second row is PP_PAIR_BYTES further */
    const void *weights;      /**< of the cells' type */
    const ptrdiff_t *offsets; /**< of each term's row from `src`, in bytes */
} pp_terms;

/** Writes `bytes` of sums, and reads as many of each row. `dst` overlaps no row. */
typedef void pp_weighted_sum_kernel(char *dst, const char *src, size_t bytes,
                                    const pp_terms *terms);

typedef struct pp_weighted_sum_kernels {
    pp_weighted_sum_kernel *f32, *f64;
} pp_weighted_sum_kernels;

PP_DECLARE_TABLES(pp_weighted_sum_kernels);

static inline pp_weighted_sum_kernel *pp_weighted_sum_for(pp_dtype dtype, pp_isa isa) {
    const pp_weighted_sum_kernels *table = PP_TABLE_FOR(pp_weighted_sum_kernels, isa);
    return dtype == PP_F32 ? table->f32 : table->f64;
}

#endif
