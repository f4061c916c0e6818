/** The kernels of one operation on one type of lane. Included once for each, after defining:
 *    OP, TYPE   as in vec_<OP>_<TYPE>
 *    LANE       the C type
 *    SUMS       1 if a tap may count only once; 0 for max and min
 *    FLOAT      for a sum of floats */

#include "pool/simd/columns.h"

#define FN(name) PP_PASTE(name, PP_PASTE(OP, TYPE))
#define VEC_OP_(op, type) vec_##op##_##type
#define VEC_OP_OF(op, type) VEC_OP_(op, type)
#define VEC_OP(op) VEC_OP_OF(op, TYPE)
#define combine VEC_OP(OP)

/* What leaves `v` as it is when combined with it. For a float sum that is -0, not +0. */
#if !SUMS
#define neutral(v) (v)
#elif defined(FLOAT)
#define neutral(v) VEC_OP(splat)((LANE)-0.0)
#else
#define neutral(v) ((vec){0})
#endif

/* Up to a vector of lanes. The rest of the vector is `rest`. */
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

/* A column of the row at `row`. */
PP_INLINE void FN(get)(vec *v, column part, const char *row) {
    const char *at = row + part.at;
    EACH_VECTOR (i, part.count)
        v[i] = FN(load)(at + i * VEC_BYTES, part.bytes, part.whole, (vec){0});
}

PP_INLINE void FN(put)(char *row, column part, const vec *v) {
    char *at = row + part.at;
    EACH_VECTOR (i, part.count)
        FN(store)(at + i * VEC_BYTES, v[i], part.bytes, part.whole);
}

/* v = v op that column. */
PP_INLINE void FN(join)(vec *v, column part, const char *row) {
    vec other[COLUMN_VECTORS];
    FN(get)(other, part, row);
    EACH_VECTOR (i, part.count)
        v[i] = combine(v[i], other[i]);
}

/* Likewise for `count` rows in turn. Where order is free, pairs halve the chain of results. */
PP_INLINE void FN(join_rows)(vec *v, column part, const char *first, ptrdiff_t step, size_t count) {
    ptrdiff_t row = 0;
    for (; !SUMS && !VEC_IS_LANE && row + 2 <= (ptrdiff_t)count; row += 2) {
        vec pair[COLUMN_VECTORS];
        FN(get)(pair, part, first + row * step);
        FN(join)(pair, part, first + (row + 1) * step);
        EACH_VECTOR (i, part.count)
            v[i] = combine(v[i], pair[i]);
    }
    for (; row < (ptrdiff_t)count; row++)
        FN(join)(v, part, first + row * step);
}

PP_INLINE void FN(rescale)(vec *v, size_t count, const pp_scale *scale) {
#if SUMS && defined(FLOAT)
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
#include "pool/simd/level_template.h"

#include "pool/simd/doubling_template.h"
#include "pool/simd/pairwise_template.h"
#include "pool/simd/spread_template.h"
#include "pool/simd/van_herk_template.h"
#if !VEC_IS_LANE
#include "pool/simd/short_window_template.h"
#endif
#if VEC_SLIDES
#include "pool/simd/direct_permuted_template.h"
#endif

static const pp_accumulator_kernels FN(kernels) = {
    .direct = FN(fold),
    .spread = FN(reduce),
    .pairwise = FN(pile),
    .doubling = FN(doubling),
    .van_herk = FN(scan),
#if !VEC_IS_LANE
    .short_windows = {NULL, NULL, FN(short_window_2), FN(short_window_3), FN(short_window_4),
                      FN(short_window_5), FN(short_window_6), FN(short_window_7),
                      FN(short_window_8)},
#endif
#if VEC_SLIDES
    .direct_permuted = FN(fold_picked),
    .permute_unit = VEC_PICK_UNIT(sizeof(LANE)),
#endif
    .vector_bytes = VEC_BYTES,
    .tile_bytes = VEC_TILE * VEC_BYTES,
    .held_bytes = HELD_VECTORS * VEC_BYTES};

#undef neutral
#undef combine
#undef FN
#undef OP
#undef SUMS
