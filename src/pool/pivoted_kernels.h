/** The kernel of pivoted.h. */
#ifndef PP_POOL_PIVOTED_KERNELS_H
#define PP_POOL_PIVOTED_KERNELS_H

#include <stdbool.h>
#include <stddef.h>

#include "core/config.h"

/** The history starts with a plane of f64 for each of these. A sum is two planes: the distances
 *  from its pivot, and their squares. */
enum {
    PP_LONGER_PIVOT,
    PP_LONGER_SUM, /**< from the start of the block before */
    PP_NEWER_PIVOT = PP_LONGER_SUM + 2,
    PP_NEWER_SUM,                     /**< from the start of this block */
    PP_SUFFIX_SUM = PP_NEWER_SUM + 2, /**< backwards from there, about the newer pivot */
    PP_PIVOTED_PLANES = PP_SUFFIX_SUM + 2
};

/** Consecutive frames of one block. Steps count cells. */
typedef struct pp_pivoted_rows {
    size_t count, row_cells;
    const float *entering; /**< NULL for padding */
    const float *older;    /**< likewise: the frames that the suffix gains, going backwards */
    double *planes;
    size_t plane_step;
    double *suffixes; /**< each frame reads a sum here, and leaves a new one in its place */
    ptrdiff_t suffix_step;
    float *dst;
    size_t wait, stride; /**< results are wanted at frame `wait`, and each `stride` from there */
    double per_tap, per_degree; /**< 1 / n and 1 / (n - ddof) */
    bool takes_root;
} pp_pivoted_rows;

/** Takes the cells from `first` on, as far as they fill whole vectors, and says where it
 *  stopped. */
typedef size_t pp_pivoted_kernel(const pp_pivoted_rows *rows, size_t first);

typedef struct pp_pivoted_kernels {
    pp_pivoted_kernel *slide;
} pp_pivoted_kernels;

PP_DECLARE_TABLES(pp_pivoted_kernels);

#endif
