/** Plain C as an instruction set: a vector is one lane, of the type LANE. */
#ifndef PP_CORE_SIMD_VEC_C_H
#define PP_CORE_SIMD_VEC_C_H

#include <stdint.h>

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

FLOAT_OPS(f32, float)
FLOAT_OPS(f64, double)
INTEGER_OPS(8)
INTEGER_OPS(16)
INTEGER_OPS(32)
INTEGER_OPS(64)

#endif
