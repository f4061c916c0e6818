/** The pool kernels. They work on lanes: cells of an accumulator type, with one operation.
 *  Sizes are in bytes. No kernel touches a byte outside the ones that it is given. */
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
    PP_ACCUMULATOR_COUNT
} pp_accumulator_id;

/** A value with its index. The greater rank wins, and then the lesser place. */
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

/** Rows of results, each from `taps` rows of the source. Steps are from one to the next. */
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
                              const pp_direct_rows *fold);

/** A fold of `rows` windows of narrow rows, several to a vector. `windows` comes from
 *  pp_shuffle_windows, for the lanes' instruction set. */
typedef void pp_direct_permuted_kernel(char *dst, const char *src, const pp_shuffle *windows,
                                       size_t rows, size_t taps, size_t tap_step);

/** The bytes of lanes that a long reduction spreads over, whatever the vector's width: for rows of
 *  a power of two, and at most. */
enum { PP_ROUND_BYTES = 256, PP_SPREAD_BYTES = 1088 };

/** A fold of consecutive taps that are too narrow for a vector. Tap i goes to lane i mod `spread`,
 *  a power of two up to `taps`; then the upper half of the lanes joins the lower, down to one. */
typedef void pp_spread_kernel(char *dst, const char *src, const pp_direct_rows *fold,
                              size_t spread);

/** Rows `at` to `at + count` of a block of `length`, or the same `bytes` of each of them. */
typedef struct pp_pairwise_rows {
    size_t bytes, row_bytes;
    size_t at, count, length;
    unsigned leaf_bits; /**< a leaf has 2^leaf_bits rows */
} pp_pairwise_rows;

/** The rows that a pile's stack holds below the leaf of row `at`. */
static inline size_t pp_pairwise_depth(size_t at, unsigned leaf_bits) {
    size_t depth = 0;
    for (size_t leaf = at >> leaf_bits; leaf; leaf &= leaf - 1)
        depth++;
    return depth;
}

/** Folds each leaf, and joins the leaves pairwise: `stack` holds a row for each 1 in the number of
 *  the leaf under way, and that leaf above them. The block's last row writes to `dst`. */
typedef void pp_pairwise_kernel(char *dst, const char *src, char *stack,
                                const pp_pairwise_rows *pile);

/** `count` earlier values of a level's input: `first_bytes` ago, and then a step further each. */
typedef struct pp_lags {
    size_t first_bytes, count;
} pp_lags;

/** output = input op its `lags`. A sum must count each tap once, so unless the window is a whole
 *  number of the top level's, a second total gathers the window's digits from all the levels.
 *  A level of three lags gives the bits of two levels with one each. */
typedef struct pp_level {
    pp_overlap history;
    size_t cursor; /**< its offset in the state */
    size_t step_bytes;
    pp_lags lags, gathered;
} pp_level;

/** A sliding window over a flat stream of lanes, as levels that each widen the one before. The low
 *  ones have no ring, as a load that meets a recent store is slow: their history is the latest
 *  vector, or from `held` on the latest few, and their lags are made in registers. */
typedef struct pp_doubling {
    const pp_level *levels, *held, *ringed, *end;
    bool gathers;
} pp_doubling;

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
typedef void pp_doubling_kernel(char *dst, const char *src, size_t bytes,
                                const pp_doubling *doubling, char *state, const pp_scale *scale);

enum { PP_SHORT_WINDOW_TAPS = 8, PP_SHORT_WINDOW_ROWS = 4 };

/** A short doubling, with its bits, for whole rows of a vector or more. It goes down a few rows at
 * a time, so all its lags are registers. */
typedef struct pp_short_window {
    size_t row_bytes;
    size_t history; /**< the offset of `taps - 1` vectors for each that a row starts */
} pp_short_window;

/** As a pp_doubling_kernel, but `dst` is neither `src` nor NULL. */
typedef void pp_short_window_kernel(char *dst, const char *src, size_t bytes,
                                    const pp_short_window *doubling, char *state,
                                    const pp_scale *scale);

/** Consecutive rows of one block of a scan, which scan.h describes. */
typedef struct pp_van_herk_rows {
    size_t bytes, row_bytes, ring_step, count;
    char *newest;       /**< where the ring keeps the rows */
    char *suffix;       /**< the row of the block before that is next to become a suffix */
    const char *oldest; /**< the suffix that the first row's window starts with */
    const char *middle;
    char *prefix;
    const void *padding; /**< a vector of it, if the rows start their block; otherwise NULL */
} pp_van_herk_rows;

/** `dst` and `scale` are as for the doubling. */
typedef void pp_van_herk_kernel(char *dst, const char *src, const pp_van_herk_rows *rows,
                                const pp_scale *scale);

/** Adds each row of `src` to integer `sums`, and takes off the row in `ring` that it replaces.
 *  `dst`, unless NULL, gets the sums after each. `src` and `ring` hold the stream's own cells. */
typedef void pp_running_kernel(void *dst, const void *src, void *sums, void *ring, size_t row_cells,
                               size_t rows);

typedef struct pp_accumulator_kernels {
    pp_direct_kernel *direct;
    pp_direct_permuted_kernel *direct_permuted; /**< NULL without permutes */
    pp_spread_kernel *spread;
    pp_pairwise_kernel *pairwise;
    pp_doubling_kernel *doubling;
    pp_van_herk_kernel *van_herk;
    pp_short_window_kernel
        *short_windows[PP_SHORT_WINDOW_TAPS + 1]; /**< by taps; NULL in plain C */
    size_t vector_bytes;
    size_t permute_unit; /**< the bytes that an index of `fold_picked` moves */
    size_t tile_bytes;   /**< the most that the doubling writes to a ring at once */
    size_t held_bytes;   /**< the longest lag that it makes in registers */
} pp_accumulator_kernels;

/** An instruction set leaves NULL the operations that it has no gain on. */
typedef struct pp_pool_kernels {
    const pp_accumulator_kernels *lanes[PP_ACCUMULATOR_COUNT];
} pp_pool_kernels;

/** The rows that one window sums: `taps` of them in each of `layers` frames. */
typedef struct pp_cell_taps {
    size_t taps, tap_step;
    size_t layers, layer_step;
    size_t next_step; /**< to the next window, which need not exist */
} pp_cell_taps;

/** Sums rows of the stream's own cells, and meanwhile fetches the next window's into the cache. */
typedef void pp_widening_direct(void *dst, const char *src, size_t cells,
                                const pp_cell_taps *window);

/** Sums of small integers that need no lift. On rows of PP_WIDENING_CELLS or more, they pay at any
 * pulse. */
typedef struct pp_widening {
    pp_running_kernel *running;
    pp_widening_direct *direct;
} pp_widening;

enum { PP_WIDENING_CELLS = 64 };

/** By the type of the sums, and then that of the cells. */
typedef struct pp_widening_kernels {
    pp_widening i16[PP_DTYPE_COUNT], i32[PP_DTYPE_COUNT];
} pp_widening_kernels;

PP_DECLARE_TABLES(pp_pool_kernels);
PP_DECLARE_TABLES(pp_widening_kernels);

#endif
