/** Kernels that give one of their operands' cells, or a constant. They have tables of their own, so
 *  that firmware which adds no such stage links none. */
#ifndef PP_POINTWISE_SELECTION_H
#define PP_POINTWISE_SELECTION_H

#include "pointwise/kernels.h"

/** Tells a true cell, which is neither 0 nor NaN, by its bits: those in `magnitude` are among the
 *  `count` values from `least` on. So types of one width share their kernels. */
typedef struct pp_truth {
    uint64_t magnitude, count, least;
} pp_truth;

static inline pp_truth pp_truth_of(pp_dtype dtype) {
    switch (dtype) {
    case PP_F16: return (pp_truth){INT16_MAX, 0x7c00, 1};
    case PP_F32: return (pp_truth){INT32_MAX, 0x7f800000, 1};
    case PP_F64: return (pp_truth){INT64_MAX, UINT64_C(0x7ff) << 52, 1};
    default: return (pp_truth){UINT64_MAX, UINT64_MAX, 1};
    }
}

/** `otherwise` points at one cell. */
typedef void pp_where_kernel(void *dst, const void *src, const void *conditions, size_t cells,
                             const pp_truth *truth, const void *otherwise);

/** A timer's age stops here, past any count. It is also the age before the first true cell. */
#define PP_OLDEST_AGE ((uint32_t)PP_MAX_COUNT + 1)

typedef struct pp_timer {
    pp_truth truth;
    uint64_t one; /**< its first bytes are a cell that holds 1 */
} pp_timer;

/** `ages` has, for each cell of a frame, the frames since its timer was last started. */
typedef void pp_timer_kernel(void *dst, const void *src, size_t frames, size_t frame_cells,
                             uint32_t *ages, const pp_timer *timer, uint32_t count);

typedef struct pp_width_kernels {
    pp_where_kernel *where;
    pp_timer_kernel *hold, *debounce;
} pp_width_kernels;

typedef struct pp_truth_kernels {
    pp_width_kernels by_bytes[sizeof(uint64_t) + 1];
} pp_truth_kernels;

/** Each keeps a NaN from either side. f16 has none: the planner computes it in f32. */
typedef struct pp_extreme_kernels {
    pp_pair_kernel *maximum[PP_DTYPE_COUNT], *minimum[PP_DTYPE_COUNT];
} pp_extreme_kernels;

PP_DECLARE_TABLES(pp_truth_kernels);
PP_DECLARE_TABLES(pp_extreme_kernels);

static inline const pp_width_kernels *pp_width_kernels_for(pp_dtype dtype, pp_isa isa) {
    return &PP_TABLE_FOR(pp_truth_kernels, isa)->by_bytes[pp_dtype_bytes(dtype)];
}

#endif
