/** Lanes: the accumulator type that a pool computes in, with its operation and kernels. */
#ifndef PP_POOL_ACCUMULATOR_H
#define PP_POOL_ACCUMULATOR_H

#include "pool/kernels.h"
#include "pulsepool/pool.h"

typedef struct pp_accumulator {
    pp_accumulator_id op;
    pp_dtype dtype; /**< 0 for pp_argmax_pair */
    size_t bytes;
    bool sums;   /**< each tap must count once; otherwise it may count twice */
    bool rounds; /**< so the order of the taps matters */
    pp_isa isa;
    const pp_accumulator_kernels *kernels;
    pp_widening widening; /**< from the stream's cells; NULL kernels if there are none */
    size_t cell_bytes;
    /** The identity, which padding consists of, repeated over the widest vector. */
    union {
        pp_argmax_pair ranked;
        unsigned char bytes[PP_ALIGNMENT];
    } padding;
} pp_accumulator;

/** Whether f64 lanes suit `taps` integers: below 2^49 the sum is exact, and their mean is a tie or
 *  further from one than six of its rounding errors. */
static inline bool pp_is_exact_in_f64(pp_dtype integers, int64_t taps) {
    const size_t bits = 8 * pp_dtype_bytes(integers);
    return bits < 64 && taps <= INT64_C(1) << (49 - bits);
}

/** The narrowest lanes that hold the pool of `taps` cells of `dtype`.
 *  `endless` is for a sum that goes on over the whole stream. */
pp_accumulator pp_accumulator_choose(const pp_pool *pool, pp_dtype dtype, int64_t taps,
                                     bool endless, pp_isa isa);

/** The kernels of `op`, on `isa` if it has them and otherwise in plain C. */
const pp_accumulator_kernels *pp_accumulator_kernels_for(pp_accumulator_id op, pp_isa isa);

void pp_accumulator_fill(const pp_accumulator *lanes, char *dst, size_t bytes);

/** dst = a op b, over `bytes`. `dst` may be either. */
static inline void pp_accumulator_combine(const pp_accumulator *lanes, char *dst, const char *a,
                                          const char *b, size_t bytes) {
    lanes->kernels->direct(dst, a, b, &(pp_direct_rows){.row_bytes = bytes, .taps = 1, .rows = 1});
}

#endif
