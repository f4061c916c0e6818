/** All the kernels of one accumulator. kernels.c includes this once for each, after defining:
 *    OP, TYPE    so that vec_<OP>_<TYPE> combines two vectors; OP is max, min or sum
 *    LANE        the C type of one lane
 *    FLOAT_SUM   if it is a sum of floats
 *    RARE        if few streams use it, so that it does without the unrolled kernels
 *  This file has the loads and stores that the methods share, includes one template for each
 *  method, and gathers their kernels in the table kernels_<OP>_<TYPE>. It undefines those
 *  names. */

#include "pool/simd/columns.h"

/* Whether small shapes get copies of their own, which are half of the code. Machines that have only
 * SSE2 are rare too. */
#if VEC_PERMUTES && !defined(RARE)
#define VEC_UNROLLS 1
#else
#define VEC_UNROLLS 0
#endif

/* FN(name) is this accumulator's own copy of a function. */
#define FN(name) PP_PASTE(name, PP_PASTE(OP, TYPE))
#define VEC_OP_(op, type) vec_##op##_##type
#define VEC_OP_OF(op, type) VEC_OP_(op, type)
#define VEC_OP(op) VEC_OP_OF(op, TYPE)
#define combine VEC_OP(OP)

/* A sum takes each tap exactly once, in a fixed order. Max and min may repeat or reorder taps. */
#define IS_SUM PP_PASTE(IS_SUM, OP)
#define IS_SUM_max 0
#define IS_SUM_min 0
#define IS_SUM_sum 1

/* A vector that leaves `v` as it is when combined with it. For a float sum that is -0, not +0. */
#if !IS_SUM
#define identity_for(v) (v)
#elif defined(FLOAT_SUM)
#define identity_for(v) VEC_OP(splat)((LANE)-0.0)
#else
#define identity_for(v) ((vec){0})
#endif

/* A whole vector, or its first `bytes` with the other lanes taken from `rest`. */
PP_INLINE vec FN(load)(const char *at, size_t bytes, bool whole, vec rest) {
#if !VEC_IS_LANE
    if (!whole) return vec_load_part(at, bytes, rest, sizeof(LANE));
#endif
    (void)bytes, (void)whole, (void)rest;
    return vec_load(at);
}

PP_INLINE void FN(store)(char *at, vec v, size_t bytes, bool whole) {
#if !VEC_IS_LANE
    if (!whole) {
        vec_store_part(at, v, bytes, sizeof(LANE));
        return;
    }
#endif
    (void)bytes, (void)whole;
    vec_store(at, v);
}

PP_INLINE void FN(load_column)(vec *v, column part, const char *row) {
    const char *at = row + part.at;
    EACH_VECTOR (i, part.count)
        v[i] = FN(load)(at + i * VEC_BYTES, part.bytes, part.whole, (vec){0});
}

PP_INLINE void FN(store_column)(char *row, column part, const vec *v) {
    char *at = row + part.at;
    EACH_VECTOR (i, part.count)
        FN(store)(at + i * VEC_BYTES, v[i], part.bytes, part.whole);
}

/* Combines one row's column into `v`. */
PP_INLINE void FN(combine_row)(vec *v, column part, const char *row) {
    vec other[COLUMN_VECTORS];
    FN(load_column)(other, part, row);
    EACH_VECTOR (i, part.count)
        v[i] = combine(v[i], other[i]);
}

/* Likewise for `count` rows in turn. Max and min first combine the rows in twos, which halves the
 * number of operations that wait for one another. */
PP_INLINE void FN(combine_rows)(vec *v, column part, const char *first, ptrdiff_t step,
                                size_t count) {
    ptrdiff_t row = 0;
    for (; !IS_SUM && !VEC_IS_LANE && row + 2 <= (ptrdiff_t)count; row += 2) {
        vec two_rows[COLUMN_VECTORS];
        FN(load_column)(two_rows, part, first + row * step);
        FN(combine_row)(two_rows, part, first + (row + 1) * step);
        EACH_VECTOR (i, part.count)
            v[i] = combine(v[i], two_rows[i]);
    }
    for (; row < (ptrdiff_t)count; row++)
        FN(combine_row)(v, part, first + row * step);
}

/* Turns float sums into means, unless `scale` is NULL. */
PP_INLINE void FN(apply_scale)(vec *v, size_t count, const pp_scale *scale) {
#ifdef FLOAT_SUM
    if (!scale) return;
    const vec factor = VEC_OP(splat)(scale->factor.TYPE);
    if (scale->divides) {
        EACH_VECTOR (i, count)
            v[i] = VEC_OP(div)(v[i], factor);
    } else {
        EACH_VECTOR (i, count)
            v[i] = VEC_OP(mul)(v[i], factor);
    }
#endif
    (void)v, (void)count, (void)scale;
}

#include "pool/simd/direct_template.h"
#include "pool/simd/doubling_template.h"
#include "pool/simd/pairwise_template.h"
#include "pool/simd/van_herk_template.h"
#if !VEC_IS_LANE && !defined(RARE)
#include "pool/simd/short_window_template.h"
#endif

static const pp_accumulator_kernels FN(kernels) = {.direct = FN(direct),
                                                   .spread = FN(spread),
                                                   .pairwise = FN(pairwise),
                                                   .doubling = FN(doubling),
                                                   .van_herk = FN(van_herk),
#if !VEC_IS_LANE && !defined(RARE)
                                                   .short_windows = {[2] = FN(short_window_2),
                                                                     [3] = FN(short_window_3),
                                                                     [4] = FN(short_window_4),
                                                                     [5] = FN(short_window_5),
                                                                     [6] = FN(short_window_6),
                                                                     [7] = FN(short_window_7),
                                                                     [8] = FN(short_window_8)},
#endif
#if VEC_PERMUTES
                                                   .direct_permuted = FN(direct_permuted),
                                                   .permute_unit = VEC_PERMUTE_UNIT(sizeof(LANE)),
#endif
                                                   .vector_bytes = VEC_BYTES,
                                                   .tile_bytes = TILE_BYTES,
                                                   .held_bytes = HELD_VECTORS * VEC_BYTES};

#undef identity_for
#undef VEC_UNROLLS
#undef RARE
#undef FLOAT_SUM
#undef LANE
#undef TYPE
#undef OP
