/** Lanes: the accumulator type that a pool computes in, with its operation and kernels. */
#ifndef PP_POOL_LANES_H
#define PP_POOL_LANES_H

#include "pool/kernels.h"
#include "pulsepool/pool.h"

typedef struct pp_lanes {
    pp_lane_op op;
    pp_dtype dtype; /**< 0 for pp_ranked */
    size_t bytes;
    bool sums;   /**< each tap must count once; otherwise it may count twice */
    bool rounds; /**< so the order of the taps matters */
    pp_isa isa;
    const pp_lane_kernels *kernels;
    pp_widening widening; /**< from the stream's cells; NULL kernels if there are none */
    size_t cell_bytes;
    /** The identity, which padding consists of, repeated over the widest vector. */
    union {
        pp_ranked ranked;
        unsigned char bytes[PP_ALIGNMENT];
    } padding;
} pp_lanes;

/** Whether f64 lanes suit `taps` integers: below 2^49 the sum is exact, and their mean is a tie or
 *  further from one than six of its rounding errors. */
static inline bool pp_is_exact_in_f64(pp_dtype integers, int64_t taps) {
    const size_t bits = 8 * pp_dtype_bytes(integers);
    return bits < 64 && taps <= INT64_C(1) << (49 - bits);
}

/** The narrowest lanes that hold the pool of `taps` cells of `dtype`.
 *  `endless` is for a sum that goes on over the whole stream. */
pp_lanes pp_lanes_choose(const pp_pool *pool, pp_dtype dtype, int64_t taps, bool endless,
                         pp_isa isa);

/** The kernels of `op`, on `isa` if it has them and otherwise in plain C. */
const pp_lane_kernels *pp_lanes_kernels(pp_lane_op op, pp_isa isa);

void pp_lanes_fill(const pp_lanes *lanes, char *dst, size_t bytes);

/** dst = a op b, over `bytes`. `dst` may be either. */
static inline void pp_lanes_combine(const pp_lanes *lanes, char *dst, const char *a, const char *b,
                                    size_t bytes) {
    lanes->kernels->fold(dst, a, b, &(pp_fold){.row_bytes = bytes, .taps = 1, .rows = 1});
}

#endif
