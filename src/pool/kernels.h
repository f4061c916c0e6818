/** The pool kernels. An accumulator is a type with one operation, such as the max of f32, and a
 *  lane is one value of that type. A row is a run of lanes that are pooled side by side, and a tap
 *  is one row of a window. Sizes are in bytes, and a step is the distance from one thing's start to
 *  the next's. No kernel touches a byte outside its buffers. */
#ifndef PP_POOL_KERNELS_H
#define PP_POOL_KERNELS_H

#include "core/config.h"
#include "core/dtype.h"
#include "core/shuffle.h"
#include "delay/overlap.h"

typedef enum pp_accumulator_id {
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
    PP_ARGMAX_PAIR,
    PP_ARGMAX_KEY,
    PP_MOMENTS, /**< see moments.h */
    PP_ACCUMULATOR_COUNT
} pp_accumulator_id;

/** A value of any type with its place. The greater rank wins, and then the lesser place. */
typedef struct pp_argmax_pair {
    uint64_t rank, place;
} pp_argmax_pair;

/** The identity of PP_ARGMAX_PAIR. */
#define PP_ARGMAX_PAIR_PADDING ((pp_argmax_pair){.rank = 0, .place = UINT64_MAX})

/** A value of up to 32 bits with its place, in one number: the greater key wins. Read as a double,
 *  every key is positive and normal, so one floating-point max combines two. argmax.h has the
 *  layout. */
typedef uint64_t pp_argmax_key;

/** The identity of PP_ARGMAX_KEY, just below the least key of a real cell. */
#define PP_ARGMAX_KEY_PADDING ((UINT64_C(1) << 61) - 1)

/** A key holds places from 0 up to, but not including, this. */
#define PP_ARGMAX_PLACES (UINT64_C(1) << 29)

/* ---- Direct: each window straight from its taps ---- */

/** `rows` windows of `taps` rows each. `src_step` and `dst_step` lead from one window to the
 *  next. */
typedef struct pp_direct_rows {
    size_t row_bytes;
    size_t taps;
    ptrdiff_t tap_step;
    size_t rows;
    ptrdiff_t src_step, dst_step;
} pp_direct_rows;

/** dst = seed op tap 0 op tap 1 ..., from left to right. `seed` is laid out as `dst`, or is NULL.
 *  `dst` may be the seed or one of the taps. */
typedef void pp_direct_kernel(char *dst, const char *seed, const char *src,
                              const pp_direct_rows *shape);

/** The same results for `rows` windows of narrow rows, several windows to a vector. `dst` is dense.
 *  `windows` comes from pp_shuffle_windows, given these kernels' `permute_unit` and
 *  `vector_bytes`. */
typedef void pp_direct_permuted_kernel(char *dst, const char *src, const pp_shuffle *windows,
                                       size_t rows, size_t taps, size_t tap_step);

/* ---- Pairwise: a long block of rows into one, as a tree ---- */

/** A round is the `spread` rows that a pp_spread_kernel reads at once. It is usually PP_ROUND_BYTES
 *  if a row's size is a power of two, and never more than PP_SPREAD_BYTES. Neither depends on the
 *  vector's width, since they decide the order of a float sum. */
enum { PP_ROUND_BYTES = 256, PP_SPREAD_BYTES = 1088 };

/** For narrow taps that lie end to end. Tap i is combined into partial result i mod `spread`, which
 *  is a power of two up to `taps`. The upper half of those is then combined into the lower, down to
 *  one. */
typedef void pp_spread_kernel(char *dst, const char *src, const pp_direct_rows *shape,
                              size_t spread);

/** Rows `at` to `at + count` of a block of `length` rows. They are `row_bytes` apart, in the source
 *  and in the stack, and the first `bytes` of each are used. */
typedef struct pp_pairwise_rows {
    size_t bytes, row_bytes;
    size_t at, count, length;
    unsigned leaf_bits; /**< a leaf of the tree is 2^leaf_bits rows, combined in turn */
} pp_pairwise_rows;

/** The complete subtrees on the stack when row `at` arrives: one for each 1 bit in its leaf's
 *  number. */
static inline size_t pp_pairwise_depth(size_t at, unsigned leaf_bits) {
    size_t depth = 0;
    for (size_t leaf = at >> leaf_bits; leaf; leaf &= leaf - 1)
        depth++;
    return depth;
}

/** Takes the next rows of a block. Between calls, `stack` holds a row for each complete subtree,
 *  and above them the unfinished leaf. The call that takes the block's last row writes `dst`. */
typedef void pp_pairwise_kernel(char *dst, const char *src, char *stack,
                                const pp_pairwise_rows *rows);

/* ---- Doubling: a sliding window, from windows that grow level by level ---- */

/** `count` earlier values of a level's input: the one `first_bytes` ago, and then each the level's
 *  `step_bytes` older than the last. */
typedef struct pp_lags {
    size_t first_bytes, count;
} pp_lags;

/** A level's output is its input combined with its `lags`: one lag doubles the window, and three
 *  quadruple it, with the same bits as two doublings. A sum may not count a tap twice, so most
 *  lengths are put together in a second total, to which each level adds its `gathered` lags. */
typedef struct pp_level {
    pp_overlap history;
    size_t cursor; /**< the offset in the state of the ring's cursor, a size_t */
    size_t step_bytes;
    pp_lags lags, gathered;
} pp_level;

/** The levels of a window over a flat stream of lanes. Loading bytes that overlap a recent store is
 *  slow, so levels with short lags have no ring, and shift their history in registers instead.
 *    levels to held    the history is one vector
 *    held to ringed    the history is the kernels' `held_bytes`
 *    ringed to end     the history is a ring */
typedef struct pp_doubling {
    const pp_level *levels, *held, *ringed, *end;
    bool gathers; /**< the result is the second total, not the last level's output */
} pp_doubling;

/** Turns float sums into means just before a kernel stores them. */
typedef struct pp_scale {
    union {
        float f32;
        double f64;
    } factor;
    bool divides; /**< otherwise it multiplies, by a reciprocal that is exact */
} pp_scale;

/** Takes the stream's next `bytes`, and gives the window that ends at each lane. `plan` is the
 *  method's own struct, such as a pp_doubling. `dst` may be `src`, or NULL to update only the
 *  history. `scale` may be NULL. */
typedef void pp_sliding_kernel(char *dst, const char *src, size_t bytes, const void *plan,
                               char *state, const pp_scale *scale);

/* ---- Short windows: the doubling, unrolled for a few taps ---- */

/** The longest short window, and the rows that its kernel takes at once. */
enum { PP_SHORT_WINDOW_TAPS = 8, PP_SHORT_WINDOW_ROWS = 4 };

/** For whole rows of a vector or more. The results are bit-identical to the doubling's. The history
 *  is `taps - 1` vectors for each vector of a row, counting a partial one. */
/* Its kernels are pp_sliding_kernels whose `dst` is neither `src` nor NULL. */
typedef struct pp_short_window {
    size_t row_bytes;
    size_t history; /**< its offset in the state */
} pp_short_window;

/* ---- Van Herk/Gil-Werman: a long sliding window on wide rows; see van_herk.h ---- */

/** `count` consecutive rows of one block, or `bytes` of a single row. Rows are `row_bytes` apart in
 *  the source and the result. In the state they are padded to whole vectors, and `ring_step`
 *  apart. */
typedef struct pp_van_herk_rows {
    size_t bytes, row_bytes, ring_step, count;
    char *newest;        /**< where the ring is to keep the first row */
    char *suffix;        /**< the next row of the block before to become a suffix */
    const char *oldest;  /**< the suffix that the first row's window starts with */
    const char *middle;  /**< the total of the whole blocks between that and this block */
    char *prefix;        /**< the total of this block so far */
    const void *padding; /**< a vector of the identity if the rows start a block, or else NULL */
} pp_van_herk_rows;

/** `dst` and `scale` are as for the doubling. */
typedef void pp_van_herk_kernel(char *dst, const char *src, const pp_van_herk_rows *rows,
                                const pp_scale *scale);

/* ---- Running sum: add the newest row, and subtract the oldest ---- */

/** Adds each row of `src` to integer `sums`, and takes off the row in `ring` that it replaces.
 *  `dst`, unless NULL, gets the sums after each. `src` and `ring` hold the stream's own cells. */
typedef void pp_running_kernel(void *dst, const void *src, void *sums, void *ring, size_t row_cells,
                               size_t rows);

/* ---- The tables ---- */

typedef struct pp_accumulator_kernels {
    pp_direct_kernel *direct;
    pp_direct_permuted_kernel *direct_permuted; /**< NULL without permutes */
    pp_spread_kernel *spread;
    pp_pairwise_kernel *pairwise;
    pp_sliding_kernel *doubling;
    pp_van_herk_kernel *van_herk;
    pp_sliding_kernel *short_windows[PP_SHORT_WINDOW_TAPS + 1]; /**< by taps; may be NULL */
    size_t vector_bytes;
    size_t permute_unit; /**< the bytes that `direct_permuted` moves as one */
    size_t tile_bytes;   /**< the most that the doubling writes to a ring at once */
    size_t held_bytes;   /**< the longest lag that the doubling takes without a ring */
} pp_accumulator_kernels;

/** One instruction set's kernels. NULL means that plain C's should be used. */
typedef struct pp_pool_kernels {
    const pp_accumulator_kernels *lanes[PP_ACCUMULATOR_COUNT];
} pp_pool_kernels;

/** The rows that one window sums: `taps` of them in each of its `frames`. */
typedef struct pp_cell_taps {
    size_t taps, tap_step;
    size_t frames, frame_step;
    size_t next_step; /**< to the next window, which need not exist */
} pp_cell_taps;

/** Sums one window of the stream's own cells, and prefetches the next window meanwhile. */
typedef void pp_widening_direct(void *dst, const char *src, size_t cells,
                                const pp_cell_taps *window);

/** Sums that widen integer cells as they read them, which saves a loop to convert them
 *  into lanes. On rows of PP_WIDENING_CELLS or more, they are the quickest way at any pulse. */
typedef struct pp_widening {
    pp_running_kernel *running;
    pp_widening_direct *direct;
} pp_widening;

enum { PP_WIDENING_CELLS = 64 };

/** By the type of the sums, and then that of the cells. */
typedef struct pp_widening_kernels {
    pp_widening i16[PP_DTYPE_COUNT], i32[PP_DTYPE_COUNT], f64[PP_DTYPE_COUNT];
} pp_widening_kernels;

PP_DECLARE_TABLES(pp_pool_kernels);
PP_DECLARE_TABLES(pp_widening_kernels);

#endif
