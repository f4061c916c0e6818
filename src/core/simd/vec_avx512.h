/** AVX-512 F, BW, DQ and VL. vec.h lists what a vector header gives. */
#ifndef PP_CORE_SIMD_VEC_AVX512_H
#define PP_CORE_SIMD_VEC_AVX512_H

#include <immintrin.h>
#include <stdint.h>

#include "core/compiler.h"

typedef __m512i vec;
#define VEC_BYTES 64U
#define VEC_TILE 8
#define VEC_REGISTERS 32
#define VEC_PERMUTES 1
#define VEC_SLIDE_UNIT 2U
#define VEC_PERMUTE_UNIT(lane_bytes) ((lane_bytes) < 4 ? 2U : 4U)

#define X86(name) _mm512_##name
#define X86_WHOLE(name) _mm512_##name##_si512
#define X86_FROM_BITS(type) _mm512_castsi512_##type
/* fixupimm's table 0x11 takes `a` where that is a quiet or signalling NaN, and leaves the rest. */
#define X86_KEEP_NAN(op, type, a, b)                                                               \
    _mm512_fixupimm_##type(_mm512_##op##_##type(a, b), a, _mm512_set1_epi32(0x11), 0)

#include "core/simd/vec_x86.h"

PP_INLINE uint64_t first_bits(size_t count) {
    return (UINT64_C(1) << count) - 1;
}

PP_INLINE vec vec_load_part(const char *at, size_t bytes, vec rest, size_t lane_bytes) {
    if (lane_bytes < 4) return _mm512_mask_loadu_epi8(rest, first_bits(bytes), at);
    return _mm512_mask_loadu_epi32(rest, (__mmask16)first_bits(bytes / 4), at);
}

PP_INLINE void vec_store_part(char *at, vec v, size_t bytes, size_t lane_bytes) {
    if (lane_bytes < 4) {
        _mm512_mask_storeu_epi8(at, first_bits(bytes), v);
    } else {
        _mm512_mask_storeu_epi32(at, (__mmask16)first_bits(bytes / 4), v);
    }
}

PP_INLINE vec vec_permute(vec low, vec high, vec order, size_t bytes, size_t lane_bytes) {
    if (lane_bytes >= 4) {
        order = _mm512_add_epi32(order, _mm512_set1_epi32((int)(bytes / 4)));
        return _mm512_permutex2var_epi32(low, order, high);
    }
    order = _mm512_add_epi16(order, _mm512_set1_epi16((short)(bytes / 2)));
    return _mm512_permutex2var_epi16(low, order, high);
}

PP_INLINE vec vec_permute_half(const char *half, vec order) {
    return _mm512_permutexvar_epi32(order,
                                    _mm512_zextsi256_si512(_mm256_loadu_si256((const void *)half)));
}

#define ZERO_TO_31                                                                                 \
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,  \
        26, 27, 28, 29, 30, 31

PP_INLINE vec slide_units(vec low, vec high, size_t bytes, size_t lane_bytes) {
    static const int32_t words[] = {ZERO_TO_31};
    static const int16_t halves[] = {ZERO_TO_31};
    if (lane_bytes < 4) return vec_permute(low, high, vec_load(halves), bytes, lane_bytes);
    return vec_permute(low, high, vec_load((const char *)words + bytes), 0, lane_bytes);
}

#define vec_splat_u64(x) _mm512_set1_epi64((int64_t)(x))
#define vec_above_u64(a, b) _mm512_movm_epi64(_mm512_cmpgt_epu64_mask(a, b))
#define vec_any_above_i32(a, b) (_mm512_cmpgt_epi32_mask(a, b) != 0)
#define vec_where_above_i32(a, b, then, otherwise)                                                 \
    _mm512_mask_mov_epi32(otherwise, _mm512_cmpgt_epi32_mask(a, b), then)
#define vec_load_f32_as_f64(at) from_f64(_mm512_cvtps_pd(_mm256_loadu_ps(at)))
#define vec_store_f64_as_f32(at, v) _mm256_storeu_ps(at, _mm512_cvtpd_ps(as_f64(v)))
#define vec_select_u64(mask, a, b) vec_or(vec_and(a, mask), vec_and_not(b, mask))

PP_INLINE vec vec_with_sign_i32(vec size, vec sign) {
    return _mm512_mask_sub_epi32(size, _mm512_movepi32_mask(sign), _mm512_setzero_si512(), size);
}

PP_INLINE vec vec_to_zip_order(vec v) {
    static const int64_t order[8] = {0, 4, 1, 5, 2, 6, 3, 7};
    return _mm512_permutexvar_epi64(vec_load(order), v);
}

PP_INLINE vec vec_from_zip_order(vec v) {
    static const int64_t order[8] = {0, 2, 4, 6, 1, 3, 5, 7};
    return _mm512_permutexvar_epi64(vec_load(order), v);
}

PP_INLINE vec vec_mul_if_any_f32(vec a, vec b, vec bits) {
    __asm__("" : "+v"(a)); /* GCC would load `a` twice, as integers and as floats */
    return from_f32(_mm512_maskz_mul_ps(_mm512_test_epi32_mask(a, bits), as_f32(a), as_f32(b)));
}

PP_INLINE vec vec_reverse_u32(vec v) {
    return _mm512_permutexvar_epi32(
        _mm512_set_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), v);
}

PP_INLINE vec vec_load_quads(const float *const *quads) {
    __m512 v = _mm512_castps128_ps512(_mm_loadu_ps(quads[0]));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(quads[1]), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(quads[2]), 2);
    return from_f32(_mm512_insertf32x4(v, _mm_loadu_ps(quads[3]), 3));
}

PP_INLINE vec vec_load_spaced(const char *at, size_t step) {
    const float *const quads[] = {(const float *)at, (const float *)(at + step),
                                  (const float *)(at + 2 * step), (const float *)(at + 3 * step)};
    return vec_load_quads(quads);
}

PP_INLINE void vec_store_spaced(char *at, size_t step, vec v) {
    _mm_storeu_si128((void *)at, _mm512_castsi512_si128(v));
    _mm_storeu_si128((void *)(at + step), _mm512_extracti32x4_epi32(v, 1));
    _mm_storeu_si128((void *)(at + 2 * step), _mm512_extracti32x4_epi32(v, 2));
    _mm_storeu_si128((void *)(at + 3 * step), _mm512_extracti32x4_epi32(v, 3));
}

PP_INLINE void vec_transpose_u32(vec *square) {
    PP_UNROLLED for (int i = 0; i < 16; i += 4) transpose_quads(square + i);
    PP_UNROLLED for (int i = 0; i < 4; i++) {
        const vec even_01 = _mm512_shuffle_i32x4(square[i], square[4 + i], 0x88);
        const vec odd_01 = _mm512_shuffle_i32x4(square[i], square[4 + i], 0xdd);
        const vec even_23 = _mm512_shuffle_i32x4(square[8 + i], square[12 + i], 0x88);
        const vec odd_23 = _mm512_shuffle_i32x4(square[8 + i], square[12 + i], 0xdd);
        square[i] = _mm512_shuffle_i32x4(even_01, even_23, 0x88);
        square[4 + i] = _mm512_shuffle_i32x4(odd_01, odd_23, 0x88);
        square[8 + i] = _mm512_shuffle_i32x4(even_01, even_23, 0xdd);
        square[12 + i] = _mm512_shuffle_i32x4(odd_01, odd_23, 0xdd);
    }
}

PP_INLINE vec vec_load_unsigned(const char *at, size_t cell_bytes) {
    if (cell_bytes == 4) return vec_load(at);
    if (cell_bytes == 2) return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)at));
    return _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)at));
}

PP_INLINE void vec_store_unsigned(char *at, vec v, size_t cell_bytes) {
    if (cell_bytes == 4) {
        vec_store(at, v);
    } else if (cell_bytes == 2) {
        _mm256_storeu_si256((void *)at, _mm512_cvtepi32_epi16(v));
    } else {
        _mm_storeu_si128((void *)at, _mm512_cvtepi32_epi8(v));
    }
}

#endif
