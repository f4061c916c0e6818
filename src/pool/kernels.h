/** The pool kernels. They work on lanes: cells of an accumulator type, with one operation.
 *  Sizes are in bytes. No kernel touches a byte outside the ones that it is given. */
#ifndef PP_POOL_KERNELS_H
#define PP_POOL_KERNELS_H

#include "core/config.h"
#include "core/dtype.h"
#include "delay/overlap.h"

typedef enum pp_lane_op {
    PP_MAX_F32,
    PP_MIN_F32,
    PP_SUM_F32,
    PP_MAX_F64,
    PP_MIN_F64,
    PP_SUM_F64,
    PP_MAX_I8,
    PP_MIN_I8,
    PP_MAX_U8,
    PP_MIN_U8,
    PP_MAX_I16,
    PP_MIN_I16,
    PP_MAX_U16,
    PP_MIN_U16,
    PP_SUM_I16,
    PP_MAX_I32,
    PP_MIN_I32,
    PP_MAX_U32,
    PP_MIN_U32,
    PP_SUM_I32,
    PP_MAX_I64,
    PP_MIN_I64,
    PP_MAX_U64,
    PP_MIN_U64,
    PP_SUM_I64,
    PP_MAX_RANKED,
    PP_LANE_OP_COUNT
} pp_lane_op;

/** A value with its index. The greater rank wins, and then the lesser place. */
typedef struct pp_ranked {
    uint64_t rank, place;
} pp_ranked;

/** Rows of results, each from `taps` rows of the source. Steps are from one to the next. */
typedef struct pp_fold {
    size_t row_bytes;
    size_t taps;
    ptrdiff_t tap_step;
    size_t rows;
    ptrdiff_t src_step, dst_step;
} pp_fold;

/** dst = seed op tap 0 op tap 1 ..., from left to right. `seed` is laid out as `dst`, or is NULL.
 *  `dst` may be the seed or one of the taps. */
typedef void pp_fold_kernel(char *dst, const char *seed, const char *src, const pp_fold *fold);

/** The most lanes, in bytes, that a reduction spreads over, whatever the vector's width. */
enum { PP_SPREAD_BYTES = 1088 };

/** A fold of consecutive taps that are too narrow for a vector. Tap i goes to lane i mod `spread`,
 *  a power of two up to `taps`; then the upper half of the lanes joins the lower until one is left.
 */
typedef void pp_reduce_kernel(char *dst, const char *src, const pp_fold *fold, size_t spread);

/** Rows `at` to `at + count` of a block of `length`, or the same `bytes` of each of them. */
typedef struct pp_pile {
    size_t bytes, row_bytes;
    size_t at, count, length;
    unsigned leaf_bits; /**< a leaf has 2^leaf_bits rows */
} pp_pile;

/** Folds each leaf, and joins the leaves pairwise: `stack` holds a row for each 1 in the number of
 *  the leaf under way, and that leaf above them. The block's last row writes the result to `dst`.
 */
typedef void pp_pile_kernel(char *dst, const char *src, char *stack, const pp_pile *pile);

/** `count` earlier values of a rung's input: `first_bytes` ago, and then a step further each. */
typedef struct pp_lags {
    size_t first_bytes, count;
} pp_lags;

/** output = input op its `lags`. A sum must count each tap once, so unless the window is a whole
 *  number of the top rung's, a second total gathers the rest from the rungs below. */
typedef struct pp_rung {
    pp_overlap history; /**< with no capacity: a single vector, as every lag fits in one */
    size_t step_bytes;
    pp_lags lags, gathered;
    bool starts; /**< the gathered total starts as this rung's input */
    bool ends;   /**< and here it becomes the output */
} pp_rung;

/** A sliding window over a flat stream of lanes, as rungs that each widen the one before. */
typedef struct pp_ladder {
    const pp_rung *rungs;
    size_t rung_count;
    size_t cursors; /**< the offset in the state of a size_t per rung */
} pp_ladder;

/** A division of float sums that a kernel does on its way out. */
typedef struct pp_scale {
    double factor;
    bool divides; /**< otherwise it multiplies, by a reciprocal that is exact */
} pp_scale;

/** Takes the stream's next `bytes`. `dst` may be `src`, or NULL to keep only the history.
 *  `scale` may be NULL. */
typedef void pp_ladder_kernel(char *dst, const char *src, size_t bytes, const pp_ladder *ladder,
                              char *state, const pp_scale *scale);

/** Consecutive rows of one block of a scan, which scan.h describes. */
typedef struct pp_scan_rows {
    size_t bytes, row_bytes, ring_step, count;
    char *newest;       /**< where the ring keeps the rows */
    char *suffix;       /**< the row of the block before that is next to become a suffix */
    const char *oldest; /**< the suffix that the first row's window starts with */
    const char *middle;
    char *prefix;
    const void *padding; /**< a vector of it, if the rows start their block; otherwise NULL */
} pp_scan_rows;

/** `dst` and `scale` are as for the ladder. */
typedef void pp_scan_kernel(char *dst, const char *src, const pp_scan_rows *rows,
                            const pp_scale *scale);

/** Adds `src` to integer `sums` and takes off the cells in `ring`, which it then replaces.
 *  `dst`, unless NULL, gets the sums. `src` and `ring` hold the stream's own cells. */
typedef void pp_running_kernel(void *dst, const void *src, void *sums, void *ring, size_t cells);

typedef struct pp_lane_kernels {
    pp_fold_kernel *fold;
    pp_reduce_kernel *reduce;
    pp_pile_kernel *pile;
    pp_ladder_kernel *ladder;
    pp_scan_kernel *scan;
    size_t tile_bytes;  /**< the most that the ladder writes to a history at once */
    size_t slide_bytes; /**< the longest lag that it serves from one vector */
} pp_lane_kernels;

/** An instruction set leaves NULL the operations that it has no gain on. */
typedef struct pp_pool_kernels {
    const pp_lane_kernels *lanes[PP_LANE_OP_COUNT];
} pp_pool_kernels;

/** Sums one or more `taps` rows of the stream's own cells, `tap_cells` apart. */
typedef void pp_widening_fold(void *dst, const void *src, size_t cells, size_t taps,
                              size_t tap_cells);

/** Sums of small integers that need no lift. They pay on rows of PP_WIDENING_CELLS or more. */
typedef struct pp_widening {
    pp_running_kernel *running;
    pp_widening_fold *fold;
} pp_widening;

enum { PP_WIDENING_CELLS = 64 };

/** By the type of the sums, and then that of the cells. */
typedef struct pp_widening_kernels {
    pp_widening i16[PP_DTYPE_COUNT], i32[PP_DTYPE_COUNT];
} pp_widening_kernels;

PP_DECLARE_TABLES(pp_pool_kernels);
PP_DECLARE_TABLES(pp_widening_kernels);

#endif
