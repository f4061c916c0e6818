/** The pool kernels. They work on lanes: cells of an accumulator type, with one operation.
 *  Sizes are in bytes. No kernel touches a byte outside the ones that it is given. */
#ifndef PP_POOL_KERNELS_H
#define PP_POOL_KERNELS_H

#include "core/config.h"
#include "core/dtype.h"
#include "core/shuffle.h"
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

/** A fold of `rows` windows of narrow rows, several to a vector. `windows` comes from
 *  pp_shuffle_windows, for the lanes' instruction set. */
typedef void pp_fold_picked_kernel(char *dst, const char *src, const pp_shuffle *windows,
                                   size_t rows, size_t taps, size_t tap_step);

/** The bytes of lanes that a long reduction spreads over, whatever the vector's width: for rows of
 *  a power of two, and at most. */
enum { PP_ROUND_BYTES = 256, PP_SPREAD_BYTES = 1088 };

/** A fold of consecutive taps that are too narrow for a vector. Tap i goes to lane i mod `spread`,
 *  a power of two up to `taps`; then the upper half of the lanes joins the lower, down to one. */
typedef void pp_reduce_kernel(char *dst, const char *src, const pp_fold *fold, size_t spread);

/** Rows `at` to `at + count` of a block of `length`, or the same `bytes` of each of them. */
typedef struct pp_pile {
    size_t bytes, row_bytes;
    size_t at, count, length;
    unsigned leaf_bits; /**< a leaf has 2^leaf_bits rows */
} pp_pile;

/** The rows that a pile's stack holds below the leaf of row `at`. */
static inline size_t pp_pile_depth(size_t at, unsigned leaf_bits) {
    size_t depth = 0;
    for (size_t leaf = at >> leaf_bits; leaf; leaf &= leaf - 1)
        depth++;
    return depth;
}

/** Folds each leaf, and joins the leaves pairwise: `stack` holds a row for each 1 in the number of
 *  the leaf under way, and that leaf above them. The block's last row writes to `dst`. */
typedef void pp_pile_kernel(char *dst, const char *src, char *stack, const pp_pile *pile);

/** `count` earlier values of a rung's input: `first_bytes` ago, and then a step further each. */
typedef struct pp_lags {
    size_t first_bytes, count;
} pp_lags;

/** output = input op its `lags`. A sum must count each tap once, so unless the window is a whole
 *  number of the top rung's, a second total gathers the window's digits from all the rungs.
 *  A rung of three lags gives the bits of two rungs with one each. */
typedef struct pp_rung {
    pp_overlap history;
    size_t cursor; /**< its offset in the state */
    size_t step_bytes;
    pp_lags lags, gathered;
} pp_rung;

/** A sliding window over a flat stream of lanes, as rungs that each widen the one before. The low
 *  ones have no ring, as a load that meets a recent store is slow: their history is the latest
 *  vector, or from `held` on the latest few, and their lags are made in registers. */
typedef struct pp_ladder {
    const pp_rung *rungs, *held, *ringed, *end;
    bool gathers;
} pp_ladder;

/** A division of float sums that a kernel does on its way out. */
typedef struct pp_scale {
    union {
        float f32;
        double f64;
    } factor;
    bool divides; /**< otherwise it multiplies, by a reciprocal that is exact */
} pp_scale;

/** Takes the stream's next `bytes`. `dst` may be `src`, or NULL to keep only the history.
 *  `scale` may be NULL. */
typedef void pp_ladder_kernel(char *dst, const char *src, size_t bytes, const pp_ladder *ladder,
                              char *state, const pp_scale *scale);

enum { PP_STEPLADDER_TAPS = 8, PP_STEPLADDER_ROWS = 4 };

/** A short ladder, with its bits, for whole rows of a vector or more. It goes down a few rows at a
 *  time, so all its lags are registers. */
typedef struct pp_stepladder {
    size_t row_bytes;
    size_t history; /**< the offset of `taps - 1` vectors for each that a row starts */
} pp_stepladder;

/** As a pp_ladder_kernel, but `dst` is neither `src` nor NULL. */
typedef void pp_stepladder_kernel(char *dst, const char *src, size_t bytes,
                                  const pp_stepladder *ladder, char *state, const pp_scale *scale);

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

/** Adds each row of `src` to integer `sums`, and takes off the row in `ring` that it replaces.
 *  `dst`, unless NULL, gets the sums after each. `src` and `ring` hold the stream's own cells. */
typedef void pp_running_kernel(void *dst, const void *src, void *sums, void *ring, size_t row_cells,
                               size_t rows);

typedef struct pp_lane_kernels {
    pp_fold_kernel *fold;
    pp_fold_picked_kernel *fold_picked; /**< NULL without permutes */
    pp_reduce_kernel *reduce;
    pp_pile_kernel *pile;
    pp_ladder_kernel *ladder;
    pp_scan_kernel *scan;
    pp_stepladder_kernel *stepladders[PP_STEPLADDER_TAPS + 1]; /**< by taps; NULL in plain C */
    size_t vector_bytes;
    size_t pick_unit;  /**< the bytes that an index of `fold_picked` moves */
    size_t tile_bytes; /**< the most that the ladder writes to a ring at once */
    size_t held_bytes; /**< the longest lag that it makes in registers */
} pp_lane_kernels;

/** An instruction set leaves NULL the operations that it has no gain on. */
typedef struct pp_pool_kernels {
    const pp_lane_kernels *lanes[PP_LANE_OP_COUNT];
} pp_pool_kernels;

/** The rows that one window sums: `taps` of them in each of `layers` frames. */
typedef struct pp_cell_taps {
    size_t taps, tap_step;
    size_t layers, layer_step;
    size_t next_step; /**< to the next window, which need not exist */
} pp_cell_taps;

/** Sums rows of the stream's own cells, and meanwhile fetches the next window's into the cache. */
typedef void pp_widening_fold(void *dst, const char *src, size_t cells, const pp_cell_taps *window);

/** Sums of small integers that need no lift. On rows of PP_WIDENING_CELLS or more, they pay at any
 * pulse. */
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
