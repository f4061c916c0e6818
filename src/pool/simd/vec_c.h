/** Plain C as an instruction set: a vector is one lane.
 *
 *  Every vec_*.h gives the templates these:
 *    vec, VEC_BYTES        the vector
 *    VEC_REGISTERS         how many the machine holds; VEC_TILE, how many a kernel works on at once
 *    vec_load, vec_store   at any lane's address
 *    vec_<op>_<type>       max and min keep a NaN from either side; integer sums wrap
 *    VEC_IS_LANE           if 0, also vec_load_part and vec_store_part, for fewer bytes
 *    VEC_SLIDES            if 1, also vec_slide: the vector that starts some bytes into one and
 *                          runs on into another; quickest in steps of VEC_SLIDE_UNIT bytes.
 *                          And vec_pick: the units of two vectors, each of VEC_PICK_UNIT bytes,
 *                          that lie some bytes past those which a third names */
#ifndef PP_POOL_SIMD_VEC_C_H
#define PP_POOL_SIMD_VEC_C_H

#include "core/compiler.h"
#include "pool/kernels.h"

#define vec LANE
#define VEC_BYTES sizeof(LANE)
#ifdef __OPTIMIZE_SIZE__
#define VEC_TILE 1
#else
#define VEC_TILE 4
#endif
#define VEC_REGISTERS 16
#define VEC_IS_LANE 1
#define VEC_SLIDES 0

#define vec_load(at) (*(const LANE *)(at))
#define vec_store(at, v) (*(LANE *)(at) = (v))

#define FLOAT_OPS(name, type)                                                                      \
    PP_INLINE type vec_max_##name(type a, type b) {                                                \
        return a > b || a != a ? a : b;                                                            \
    }                                                                                              \
    PP_INLINE type vec_min_##name(type a, type b) {                                                \
        return a < b || a != a ? a : b;                                                            \
    }                                                                                              \
    PP_INLINE type vec_sum_##name(type a, type b) {                                                \
        return a + b;                                                                              \
    }                                                                                              \
    PP_INLINE type vec_mul_##name(type a, type b) {                                                \
        return a * b;                                                                              \
    }                                                                                              \
    PP_INLINE type vec_div_##name(type a, type b) {                                                \
        return a / b;                                                                              \
    }                                                                                              \
    PP_INLINE type vec_splat_##name(type a) {                                                      \
        return a;                                                                                  \
    }

#define ORDER_OPS(name, type)                                                                      \
    PP_INLINE type vec_max_##name(type a, type b) {                                                \
        return a > b ? a : b;                                                                      \
    }                                                                                              \
    PP_INLINE type vec_min_##name(type a, type b) {                                                \
        return a < b ? a : b;                                                                      \
    }

#define INTEGER_OPS(bits)                                                                          \
    ORDER_OPS(i##bits, int##bits##_t)                                                              \
    ORDER_OPS(u##bits, uint##bits##_t)                                                             \
    PP_INLINE uint##bits##_t vec_sum_i##bits(uint##bits##_t a, uint##bits##_t b) {                 \
        return (uint##bits##_t)(a + b);                                                            \
    }

FLOAT_OPS(f32, float)
FLOAT_OPS(f64, double)
INTEGER_OPS(8)
INTEGER_OPS(16)
INTEGER_OPS(32)
INTEGER_OPS(64)

PP_INLINE pp_ranked vec_max_ranked(pp_ranked a, pp_ranked b) {
    return a.rank > b.rank || (a.rank == b.rank && a.place < b.place) ? a : b;
}

#endif
