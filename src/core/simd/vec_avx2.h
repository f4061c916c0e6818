/** AVX2. vec.h lists what a vector header gives. */
#ifndef PP_CORE_SIMD_VEC_AVX2_H
#define PP_CORE_SIMD_VEC_AVX2_H

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#include "core/compiler.h"

typedef __m256i vec;
#define VEC_BYTES 32U
#define VEC_TILE 8
#define VEC_REGISTERS 16
#define VEC_PERMUTES 1
#define VEC_SLIDE_UNIT 4U
#define VEC_PERMUTE_UNIT(lane_bytes) 4U

#define X86(name) _mm256_##name
#define X86_WHOLE(name) _mm256_##name##_si256
#define X86_FROM_BITS(type) _mm256_castsi256_##type
#define X86_KEEP_NAN(op, type, a, b)                                                               \
    _mm256_or_##type(_mm256_##op##_##type(a, b), _mm256_cmp_##type(a, a, _CMP_UNORD_Q))

#include "core/simd/vec_x86.h"

/* A mask of the first `bytes` of a vector. */
PP_INLINE vec first_bytes(size_t bytes) {
    static const int32_t masks[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return vec_load((const char *)masks + VEC_BYTES - bytes);
}

/* The masked load works in 4-byte words, so the last one to three bytes are read one by one. */
PP_INLINE vec vec_load_part(const char *at, size_t bytes, vec rest, size_t lane_bytes) {
    const size_t odd = lane_bytes < 4 ? bytes % 4 : 0;
    const vec mask = first_bytes(bytes - odd);
    const vec words = _mm256_maskload_epi32((const int *)at, mask);
    if (odd) {
        const uint8_t *tail = (const uint8_t *)at + bytes - odd;
        const int word = tail[0] | tail[odd / 2] << 8 | tail[odd - 1] << 16;
        rest = _mm256_blendv_epi8(rest, _mm256_set1_epi32(word), first_bytes(bytes));
    }
    return _mm256_or_si256(words, _mm256_andnot_si256(mask, rest));
}

/* One store for each set bit of `bytes`: AVX2's masked store is microcode on most AMD cores. */
PP_INLINE void vec_store_part(char *at, vec v, size_t bytes, size_t lane_bytes) {
    __m128i rest = _mm256_castsi256_si128(v);
    if (bytes & 16) {
        _mm_storeu_si128((void *)at, rest);
        rest = _mm256_extracti128_si256(v, 1);
    }
    if (bytes & 8) {
        _mm_storel_epi64((void *)(at + (bytes & 16)), rest);
        rest = _mm_unpackhi_epi64(rest, rest);
    }
    if (lane_bytes < 8 && bytes & 4) {
        memcpy(at + (bytes & 24), &(int){_mm_cvtsi128_si32(rest)}, 4);
        rest = _mm_srli_epi64(rest, 32);
    }
    if (lane_bytes < 4 && bytes & 3) {
        const uint32_t word = (uint32_t)_mm_cvtsi128_si32(rest);
        if (bytes & 2) memcpy(at + (bytes & 28), &word, 2);
        if (lane_bytes < 2 && bytes & 1) at[bytes - 1] = (char)(word >> 8 * (bytes & 2));
    }
}

PP_INLINE vec vec_permute(vec low, vec high, vec order, size_t bytes, size_t lane_bytes) {
    (void)lane_bytes;
    order = _mm256_add_epi32(order, _mm256_set1_epi32((int)(bytes / 4)));
    return from_f32(_mm256_blendv_ps(as_f32(_mm256_permutevar8x32_epi32(low, order)),
                                     as_f32(_mm256_permutevar8x32_epi32(high, order)),
                                     as_f32(_mm256_slli_epi32(order, 28))));
}

PP_INLINE vec vec_permute_half(const char *half, vec order) {
    return _mm256_permutevar8x32_epi32(_mm256_zextsi128_si256(_mm_loadu_si128((const void *)half)),
                                       order);
}

PP_INLINE vec slide_units(vec low, vec high, size_t bytes, size_t lane_bytes) {
    static const int32_t order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    (void)lane_bytes;
    const __m256 kept = _mm256_blendv_ps(as_f32(low), as_f32(high), as_f32(first_bytes(bytes)));
    return _mm256_permutevar8x32_epi32(from_f32(kept), vec_load((const char *)order + bytes));
}

#define vec_splat_u64(x) _mm256_set1_epi64x((int64_t)(x))
#define vec_any_above_i32(a, b) (_mm256_movemask_epi8(_mm256_cmpgt_epi32(a, b)) != 0)
#define vec_where_above_i32(a, b, then, otherwise)                                                 \
    from_f32(_mm256_blendv_ps(as_f32(otherwise), as_f32(then), as_f32(_mm256_cmpgt_epi32(a, b))))
#define vec_with_sign_i32 _mm256_sign_epi32
#define vec_select_u64(mask, a, b) from_f64(_mm256_blendv_pd(as_f64(b), as_f64(a), as_f64(mask)))

PP_INLINE vec vec_above_u64(vec a, vec b) {
    const vec top_bit = _mm256_set1_epi64x(INT64_MIN);
    return _mm256_cmpgt_epi64(vec_xor(a, top_bit), vec_xor(b, top_bit));
}

#define vec_to_zip_order(v) _mm256_permute4x64_epi64(v, 0xd8)
#define vec_from_zip_order vec_to_zip_order
#define vec_reverse_u32(v) _mm256_permutevar8x32_epi32(v, _mm256_set_epi32(0, 1, 2, 3, 4, 5, 6, 7))
#define vec_load_quads(quads) from_f32(_mm256_loadu2_m128((quads)[1], (quads)[0]))
#define vec_load_f32_as_f64(at) from_f64(_mm256_cvtps_pd(_mm_loadu_ps(at)))
#define vec_store_f64_as_f32(at, v) _mm_storeu_ps(at, _mm256_cvtpd_ps(as_f64(v)))
#define vec_load_spaced(at, step)                                                                  \
    _mm256_loadu2_m128i((const void *)((at) + (step)), (const void *)(at))
#define vec_store_spaced(at, step, v) _mm256_storeu2_m128i((void *)((at) + (step)), (void *)(at), v)

PP_INLINE void vec_transpose_u32(vec *square) {
    transpose_quads(square);
    transpose_quads(square + 4);
    PP_UNROLLED for (int i = 0; i < 4; i++) {
        const vec top = square[i], bottom = square[4 + i];
        square[i] = _mm256_permute2x128_si256(top, bottom, 0x20);
        square[4 + i] = _mm256_permute2x128_si256(top, bottom, 0x31);
    }
}

PP_INLINE vec vec_load_unsigned(const char *at, size_t cell_bytes) {
    if (cell_bytes == 4) return vec_load(at);
    if (cell_bytes == 2) return _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)at));
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)at));
}

PP_INLINE void vec_store_unsigned(char *at, vec v, size_t cell_bytes) {
    if (cell_bytes == 4) {
        vec_store(at, v);
        return;
    }
    const __m128i halves =
        _mm_packus_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
    if (cell_bytes == 2) {
        _mm_storeu_si128((void *)at, halves);
    } else {
        _mm_storel_epi64((void *)at, _mm_packus_epi16(halves, halves));
    }
}

#endif
