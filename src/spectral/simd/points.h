/** Complex numbers in vectors of f32: a vector of real parts, and one of imaginary parts. */
#ifndef PP_SPECTRAL_SIMD_POINTS_H
#define PP_SPECTRAL_SIMD_POINTS_H

#define LANE float
#include "core/simd/vec.h"
#include "spectral/kernels.h"

#define LANES ((size_t)VEC_BYTES / 4)
#define POINT_BYTES ((size_t)2 * VEC_BYTES)

typedef struct point {
    vec re, im;
} point;

PP_INLINE point load_point(const char *at) {
    return (point){vec_load(at), vec_load(at + VEC_BYTES)};
}

PP_INLINE void store_point(char *at, point z) {
    vec_store(at, z.re);
    vec_store(at + VEC_BYTES, z.im);
}

PP_INLINE point splat_point(const float *parts) {
    return (point){vec_splat_f32(parts[0]), vec_splat_f32(parts[1])};
}

PP_INLINE point times(point a, point b) {
    return (point){vec_sub_f32(vec_mul_f32(a.re, b.re), vec_mul_f32(a.im, b.im)),
                   vec_sum_f32(vec_mul_f32(a.re, b.im), vec_mul_f32(a.im, b.re))};
}

PP_INLINE point scaled(point z, vec factor) {
    return (point){vec_mul_f32(z.re, factor), vec_mul_f32(z.im, factor)};
}

/** x y, or 0 where x is under 2^-63 in magnitude. That is the least number whose square is normal,
 *  and processors are slow to multiply their way into subnormal numbers. */
PP_INLINE vec times_unless_tiny(vec x, vec y) {
    return vec_mul_if_any_f32(x, y, vec_splat_u32(0x60000000));
}

#endif
