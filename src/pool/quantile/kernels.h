/** The vector kernels of quantiles. All of them give padding and NaN the type's highest value, so
 *  those sort last, and the real taps keep their ranks. */
#ifndef PP_POOL_QUANTILE_KERNELS_H
#define PP_POOL_QUANTILE_KERNELS_H

#include "core/config.h"
#include "pool/quantile/rule.h"

/* ---- Sliding: a window that is kept in order ---- */

/** Consecutive moves of one window for each of a row's cells. In a move one row enters and one
 *  leaves. */
typedef struct pp_moves {
    size_t count, cells;
    const char *entering, *leaving; /**< the first move's; NULL if all are padding */
    size_t src_step;
    size_t real_taps;    /**< before the first move, NaN included */
    size_t slot;         /**< how many moves came before, modulo the taps */
    size_t wait, stride; /**< results are wanted after move `wait`, and each `stride` from there */
    char *dst;
    size_t dst_step;
} pp_moves;

typedef struct pp_slider pp_slider;

/** A way to slide. Its state is `block_bytes` for every `block_cells` cells of a row. */
struct pp_slider {
    void (*reset)(const pp_slider *slider, char *state, size_t cells);
    void (*move)(const pp_slider *slider, char *state, const pp_moves *moves);
    pp_quantile_rule rule;
    size_t taps;
    size_t block_cells;
    int64_t block_bytes;
};

/** Fills in a slider that has its rule and taps. */
typedef void pp_slider_planner(pp_slider *slider);

/* ---- Sorting networks: a window in each lane, from its taps ---- */

/** `rows` rows of windows. Those of a row are side by side, as are their taps. */
typedef struct pp_network_rows {
    const ptrdiff_t *tap_offsets; /**< from `src` */
    size_t taps;
    size_t row_bytes, rows;
    ptrdiff_t src_step, dst_step;
    char *work; /**< PP_NETWORK_BYTES for each tap */
    const pp_quantile_rule *rule;
} pp_network_rows;

/** The bytes of a row that the general network sorts at once. */
enum { PP_NETWORK_BYTES = 128 };

/** Medians of so many taps have networks of their own, which stay in registers. */
static inline bool pp_has_unrolled_network(const pp_quantile_rule *rule, int64_t taps) {
    return rule->q == 0.5 && taps >= rule->min_count &&
           (taps == 3 || taps == 5 || taps == 7 || taps == 9 || taps == 25);
}

/* ---- The tables ---- */

typedef struct pp_quantile_type_kernels {
    pp_slider_planner *sorted_lanes;   /**< a cell in each lane, and a vector for each rank */
    pp_slider_planner *sorted_vectors; /**< one cell's ranks fill the lanes */
    void (*network)(char *dst, const char *src, const pp_network_rows *rows);
    size_t vector_cells;
} pp_quantile_type_kernels;

/** NULL for the other types, and in plain C. */
typedef struct pp_quantile_kernels {
    const pp_quantile_type_kernels *types[PP_DTYPE_COUNT];
} pp_quantile_kernels;

PP_DECLARE_TABLES(pp_quantile_kernels);

#endif
