/** NEON, on AArch64. vec.h lists what a vector header gives. */
#ifndef PP_CORE_SIMD_VEC_NEON_H
#define PP_CORE_SIMD_VEC_NEON_H

#include <arm_neon.h>
#include <string.h>

#include "core/compiler.h"

typedef uint8x16_t vec;
#define VEC_BYTES 16U
#define VEC_TILE 8
#define VEC_REGISTERS 32
#define VEC_IS_LANE 0
#define VEC_PERMUTES 1
#define VEC_SLIDE_UNIT 1U
#define VEC_PERMUTE_UNIT(lane_bytes) 1U

#define vec_load(at) vld1q_u8((const uint8_t *)(at))
#define vec_store(at, v) vst1q_u8((uint8_t *)(at), v)

#include "core/simd/vec_part.h"

#define vec_load_part(at, bytes, rest, lane_bytes) load_bytes(at, bytes, rest)
#define vec_store_part(at, v, bytes, lane_bytes) store_bytes(at, v, bytes)

#define OPERATION(name, instruction, type)                                                         \
    PP_INLINE vec vec_##name(vec a, vec b) {                                                       \
        return vreinterpretq_u8_##type(                                                            \
            instruction##q_##type(vreinterpretq_##type##_u8(a), vreinterpretq_##type##_u8(b)));    \
    }

/* Unlike x86's, these keep a NaN from either side. */
#define ORDER_OPS(name, type) OPERATION(max_##name, vmax, type) OPERATION(min_##name, vmin, type)

#define FLOAT_OPS(type)                                                                            \
    ORDER_OPS(type, type)                                                                          \
    OPERATION(sum_##type, vadd, type)                                                              \
    OPERATION(mul_##type, vmul, type)                                                              \
    OPERATION(div_##type, vdiv, type)

FLOAT_OPS(f32)
FLOAT_OPS(f64)
ORDER_OPS(i8, s8)
ORDER_OPS(i16, s16)
ORDER_OPS(u16, u16)
ORDER_OPS(i32, s32)
ORDER_OPS(u32, u32)
OPERATION(sum_i16, vadd, u16)
OPERATION(sum_i32, vadd, u32)
OPERATION(sum_i64, vadd, u64)
OPERATION(sub_f32, vsub, f32)
OPERATION(sub_f64, vsub, f64)

#define as_f32 vreinterpretq_f32_u8
#define vec_sqrt_f32(a) vreinterpretq_u8_f32(vsqrtq_f32(as_f32(a)))
#define vec_abs_f32(a) vreinterpretq_u8_f32(vabsq_f32(as_f32(a)))
#define vec_sqrt_f64(a) vreinterpretq_u8_f64(vsqrtq_f64(vreinterpretq_f64_u8(a)))
#define vec_load_f32_as_f64(at) vreinterpretq_u8_f64(vcvt_f64_f32(vld1_f32(at)))
#define vec_store_f64_as_f32(at, v) vst1_f32(at, vcvt_f32_f64(vreinterpretq_f64_u8(v)))
#define vec_abs_f64(a) vreinterpretq_u8_f64(vabsq_f64(vreinterpretq_f64_u8(a)))

#define WHERE(name, compare, type, flags)                                                          \
    PP_INLINE vec name(vec a, vec b, vec then, vec otherwise) {                                    \
        return vbslq_u8(vreinterpretq_u8_##flags(compare##q_##type(vreinterpretq_##type##_u8(a),   \
                                                                   vreinterpretq_##type##_u8(b))), \
                        then, otherwise);                                                          \
    }
WHERE(vec_where_below_f32, vclt, f32, u32)
WHERE(vec_where_below_f64, vclt, f64, u64)
WHERE(vec_where_below_u16, vclt, u16, u16)
WHERE(vec_where_below_i16, vclt, s16, u16)
WHERE(where_equal_f32, vceq, f32, u32)
WHERE(where_equal_f64, vceq, f64, u64)
#define vec_where_below_u8(a, b, then, otherwise) vbslq_u8(vcltq_u8(a, b), then, otherwise)
#define vec_where_nan_f32(a, then, otherwise) where_equal_f32(a, a, otherwise, then)
#define vec_where_nan_f64(a, then, otherwise) where_equal_f64(a, a, otherwise, then)
#define vec_at_least_f32(a, bound) vec_where_below_f32(a, bound, bound, a)
#define vec_at_most_f32(a, bound) vec_where_below_f32(bound, a, bound, a)
#define vec_at_least_f64(a, bound) vec_where_below_f64(a, bound, bound, a)
#define vec_at_most_f64(a, bound) vec_where_below_f64(bound, a, bound, a)
#define vec_max_u8 vmaxq_u8
#define vec_min_u8 vminq_u8
#define vec_splat_f32(x) vreinterpretq_u8_f32(vdupq_n_f32(x))
#define vec_splat_f64(x) vreinterpretq_u8_f64(vdupq_n_f64(x))

PP_INLINE vec vec_permute(vec low, vec high, vec order, size_t bytes, size_t lane_bytes) {
    (void)lane_bytes;
    return vqtbl2q_u8((uint8x16x2_t){{low, high}}, vaddq_u8(order, vdupq_n_u8((uint8_t)bytes)));
}

PP_INLINE vec vec_permute_half(const char *half, vec order) {
    return vqtbl1q_u8(vcombine_u8(vld1_u8((const uint8_t *)half), vdup_n_u8(0)), order);
}

PP_INLINE vec vec_slide(vec low, vec high, size_t bytes, size_t lane_bytes) {
    static const uint8_t order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vec_permute(low, high, vld1q_u8(order), bytes, lane_bytes);
}

#define as_i32 vreinterpretq_s32_u8
#define as_u32 vreinterpretq_u32_u8
#define as_u64 vreinterpretq_u64_u8
#define from_i32 vreinterpretq_u8_s32
#define from_u32 vreinterpretq_u8_u32
#define from_u64 vreinterpretq_u8_u64

OPERATION(sub_i32, vsub, u32)
OPERATION(above_u64, vcgt, u64)
OPERATION(sub_i16, vsub, u16)
OPERATION(zip_first_u16, vzip1, u16)
OPERATION(zip_second_u16, vzip2, u16)
OPERATION(zip_first_u32, vzip1, u32)
OPERATION(zip_second_u32, vzip2, u32)
OPERATION(even_u32, vuzp1, u32)
OPERATION(odd_u32, vuzp2, u32)

#define vec_and vandq_u8
#define vec_or vorrq_u8
#define vec_xor veorq_u8
#define vec_and_not vbicq_u8
#define vec_select_u64 vbslq_u8
#define vec_max_finite_f64 vec_max_f64
#define vec_splat_u32(x) from_u32(vdupq_n_u32(x))
#define vec_splat_u64(x) from_u64(vdupq_n_u64(x))
#define vec_abs_i32(v) from_i32(vabsq_s32(as_i32(v)))
#define vec_any_above_i32(a, b) (vmaxvq_u32(vcgtq_s32(as_i32(a), as_i32(b))) != 0)
#define vec_where_above_i32(a, b, then, otherwise)                                                 \
    vbslq_u8(from_u32(vcgtq_s32(as_i32(a), as_i32(b))), then, otherwise)
#define vec_to_zip_order(v) (v)
#define vec_from_zip_order(v) (v)
#define vec_shift_left_u16(v, bits) vreinterpretq_u8_u16(vshlq_n_u16(vreinterpretq_u16_u8(v), bits))
#define vec_shift_right_u16(v, bits)                                                               \
    vreinterpretq_u8_u16(vshrq_n_u16(vreinterpretq_u16_u8(v), bits))
#define vec_shift_left_u32(v, bits) from_u32(vshlq_n_u32(as_u32(v), bits))
#define vec_shift_right_u32(v, bits) from_u32(vshrq_n_u32(as_u32(v), bits))
#define vec_shift_right_i32(v, bits) from_i32(vshrq_n_s32(as_i32(v), bits))
#define vec_repeat_even_u64(v) from_u64(vdupq_laneq_u64(as_u64(v), 0))
#define vec_repeat_odd_u64(v) from_u64(vdupq_laneq_u64(as_u64(v), 1))
#define vec_f32_from_i32(v) vreinterpretq_u8_f32(vcvtq_f32_s32(as_i32(v)))
#define vec_i32_from_f32(v) from_i32(vcvtq_s32_f32(as_f32(v)))
#define vec_load_quads(quads) vec_load((quads)[0])
#define vec_load_spaced(at, step) vec_load(at)
#define vec_store_spaced(at, step, v) vec_store(at, v)
#define vec_first_second_f64(a, b) vcombine_u8(vget_low_u8(a), vget_high_u8(b))
#define vec_second_first_f64(a, b) vextq_u8(a, b, 8)

PP_INLINE vec vec_mul_if_any_f32(vec a, vec b, vec bits) {
    return vec_mul_f32(vec_and(a, from_u32(vtstq_u32(as_u32(a), as_u32(bits)))), b);
}

PP_INLINE vec vec_reverse_u32(vec v) {
    v = from_u32(vrev64q_u32(as_u32(v)));
    return vextq_u8(v, v, 8);
}

PP_INLINE void vec_transpose_u32(vec *v) {
    const vec low_02 = vec_zip_first_u32(v[0], v[2]), high_02 = vec_zip_second_u32(v[0], v[2]);
    const vec low_13 = vec_zip_first_u32(v[1], v[3]), high_13 = vec_zip_second_u32(v[1], v[3]);
    v[0] = vec_zip_first_u32(low_02, low_13);
    v[1] = vec_zip_second_u32(low_02, low_13);
    v[2] = vec_zip_first_u32(high_02, high_13);
    v[3] = vec_zip_second_u32(high_02, high_13);
}

PP_INLINE vec vec_with_sign_i32(vec size, vec sign) {
    const vec negative = vec_shift_right_i32(sign, 31);
    return vec_sub_i32(vec_xor(size, negative), negative);
}

PP_INLINE vec vec_load_unsigned(const char *at, size_t cell_bytes) {
    if (cell_bytes == 4) return vec_load(at);
    uint64_t bits = 0;
    memcpy(&bits, at, 4 * cell_bytes);
    if (cell_bytes == 2) return from_u32(vmovl_u16(vcreate_u16(bits)));
    return from_u32(vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bits)))));
}

PP_INLINE void vec_store_unsigned(char *at, vec v, size_t cell_bytes) {
    if (cell_bytes == 4) {
        vec_store(at, v);
        return;
    }
    uint8x8_t cells = vreinterpret_u8_u16(vmovn_u32(as_u32(v)));
    if (cell_bytes == 1) cells = vuzp1_u8(cells, cells);
    memcpy(at, &cells, 4 * cell_bytes);
}

#endif
