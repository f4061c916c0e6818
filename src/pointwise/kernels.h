/** The pointwise kernels. `dst` never overlaps a source. */
#ifndef PP_POINTWISE_KERNELS_H
#define PP_POINTWISE_KERNELS_H

#include "core/config.h"
#include "core/dtype.h"
#include "core/number.h"
#include "pulsepool/stages.h"

/** The operations with two operands: those of pp_join_op. With a number, its last two are the
 *  halves of clamp. */
enum { PP_OP_AT_LEAST = PP_JOIN_MAXIMUM, PP_OP_AT_MOST = PP_JOIN_MINIMUM, PP_OP_COUNT };

typedef void pp_map_kernel(void *dst, const void *src, size_t cells, const pp_number *number);
typedef void pp_pair_kernel(void *dst, const void *left, const void *right, size_t cells);

/** Divides sums by `count` times their entry in `divisors`, which may be NULL. Integers round. */
typedef void pp_divide_kernel(void *dst, const void *sums, size_t cells, int64_t count,
                              const void *divisors);

/** Gives `inside` for an integer from `low` to `high`, and `outside` for any other. All four are
 *  values of the cells' type. */
typedef struct pp_choice {
    int64_t low, high, inside, outside;
} pp_choice;

typedef void pp_choose_kernel(void *dst, const void *src, size_t cells, const pp_choice *choice);

typedef struct pp_follower {
    double up, down; /**< decay's factor is `down` */
} pp_follower;

/** `levels` holds a frame: the followers' y. */
typedef void pp_follow_kernel(void *dst, const void *src, size_t frames, size_t frame_cells,
                              void *levels, const pp_follower *follower);

/** What does not apply to the type is NULL. */
typedef struct pp_type_kernels {
    pp_map_kernel *abs, *square, *sqrt, *reciprocal;
    pp_map_kernel *with_number[PP_OP_COUNT];
    pp_pair_kernel *with_cells[PP_OP_COUNT];
    pp_map_kernel *cast_from[PP_DTYPE_COUNT];
    pp_choose_kernel *choose; /**< for integers of up to 32 bits */
    pp_divide_kernel *divide; /**< sums of this type, to means of it */
    /** Wider sums of integers, to cells of this type. */
    pp_divide_kernel *mean_of_i16, *mean_of_i32, *mean_of_f64;
    pp_follow_kernel *smooth, *decay;
    pp_follow_kernel *slow_smooth; /**< f32 cells, with levels in f64 */
} pp_type_kernels;

/** f16 has only `cast_from`: the planner computes it in f32. */
typedef struct pp_pointwise_kernels {
    const pp_type_kernels *types[PP_DTYPE_COUNT];
} pp_pointwise_kernels;

PP_DECLARE_TABLES(pp_pointwise_kernels);

/** For f32; the number is the floor. A table of their own, so that firmware which takes no
 *  logarithm links none. */
typedef struct pp_log_kernels {
    pp_map_kernel *log, *power_db, *amplitude_db;
} pp_log_kernels;

PP_DECLARE_TABLES(pp_log_kernels);

/** The kernels of a type, on `isa` if it has them and otherwise in plain C. */
const pp_type_kernels *pp_type_kernels_for(pp_dtype dtype, pp_isa isa);

pp_map_kernel *pp_cast_kernel(pp_dtype from, pp_dtype to, pp_isa isa);

/** Writes `value` as one cell of `dtype`, as a cast would. */
void pp_store_number(void *cell, pp_dtype dtype, double value);

#endif
