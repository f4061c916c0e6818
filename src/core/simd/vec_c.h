/** Plain C as an instruction set: a vector is one lane, of the type LANE. */
#ifndef PP_CORE_SIMD_VEC_C_H
#define PP_CORE_SIMD_VEC_C_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/compiler.h"

#define vec LANE
#define VEC_BYTES sizeof(LANE)
#ifdef __OPTIMIZE_SIZE__
#define VEC_TILE 1
#else
#define VEC_TILE 4
#endif
#define VEC_REGISTERS 16
#define VEC_IS_LANE 1
#define VEC_PERMUTES 0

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

PP_INLINE uint32_t bits_of_f32(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PP_INLINE float vec_splat_u32(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* These take a lane of the type in their name, or else a float. */
#define vec_sub_f32(a, b) ((a) - (b))
#define vec_sqrt_f32 sqrtf
#define vec_abs_f32 fabsf
#define vec_at_least_f32(a, bound) ((a) < (bound) ? (bound) : (a))
#define vec_at_most_f32(a, bound) ((a) > (bound) ? (bound) : (a))
#define vec_sub_f64 vec_sub_f32
#define vec_abs_f64 fabs
#define vec_sqrt_f64 sqrt
#define vec_load_f32_as_f64(at) ((double)*(at))
#define vec_store_f64_as_f32(at, v) (*(at) = (float)(v))
#define vec_at_least_f64 vec_at_least_f32
#define vec_at_most_f64 vec_at_most_f32
#define vec_where_below_f64(a, b, then, otherwise) ((a) < (b) ? (then) : (otherwise))
#define vec_mul_if_any_f32(a, b, bits) ((bits_of_f32(a) & bits_of_f32(bits) ? (a) : 0) * (b))
#define vec_and(a, b) vec_splat_u32(bits_of_f32(a) & bits_of_f32(b))
#define vec_sub_i32(a, b) vec_splat_u32(bits_of_f32(a) - bits_of_f32(b))
#define vec_reverse_u32(v) (v)
#define vec_transpose_u32(square) ((void)(square))
#define vec_store_up_to(at, v, bytes, lane_bytes) ((void)(bytes), vec_store(at, v))

FLOAT_OPS(f32, float)
FLOAT_OPS(f64, double)
INTEGER_OPS(8)
INTEGER_OPS(16)
INTEGER_OPS(32)
INTEGER_OPS(64)

#endif
