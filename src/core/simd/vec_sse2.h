/** SSE2. vec.h lists what a vector header gives. */
#ifndef PP_CORE_SIMD_VEC_SSE2_H
#define PP_CORE_SIMD_VEC_SSE2_H

#include <emmintrin.h>
#include <stdint.h>

#include "core/compiler.h"

typedef __m128i vec;
#define VEC_BYTES 16U
#define VEC_TILE 8
#define VEC_REGISTERS 16
#define VEC_PERMUTES 0

#define X86(name) _mm_##name
#define X86_WHOLE(name) _mm_##name##_si128
#define X86_FROM_BITS(type) _mm_castsi128_##type
#define X86_KEEP_NAN(op, type, a, b)                                                               \
    _mm_or_##type(_mm_##op##_##type(a, b), _mm_cmpunord_##type(a, a))

#include "core/simd/vec_x86.h"

#include "core/simd/vec_part.h"

/* SSE2 has max and min only for u8 and i16. A flipped top bit swaps signed and unsigned order. */
#define flip_i8(v) _mm_xor_si128(v, _mm_set1_epi8(-128))
#define vec_max_i8(a, b) flip_i8(_mm_max_epu8(flip_i8(a), flip_i8(b)))
#define vec_min_i8(a, b) flip_i8(_mm_min_epu8(flip_i8(a), flip_i8(b)))

PP_INLINE vec vec_max_u16(vec a, vec b) {
    return _mm_add_epi16(b, _mm_subs_epu16(a, b));
}

PP_INLINE vec vec_min_u16(vec a, vec b) {
    return _mm_sub_epi16(a, _mm_subs_epu16(a, b));
}

/* `a` where `left` is above `right`, and `b` elsewhere. */
PP_INLINE vec where_above(vec left, vec right, vec a, vec b) {
    return _mm_xor_si128(b, _mm_and_si128(_mm_cmpgt_epi32(left, right), _mm_xor_si128(a, b)));
}

#define flip_u32(v) _mm_xor_si128(v, _mm_set1_epi32(INT32_MIN))
#define vec_max_i32(a, b) where_above(a, b, a, b)
#define vec_min_i32(a, b) where_above(b, a, a, b)
#define vec_max_u32(a, b) where_above(flip_u32(a), flip_u32(b), a, b)
#define vec_min_u32(a, b) where_above(flip_u32(b), flip_u32(a), a, b)

#define vec_load_part(at, bytes, rest, lane_bytes) load_bytes(at, bytes, rest)
#define vec_store_part(at, v, bytes, lane_bytes) store_bytes(at, v, bytes)

#define vec_splat_u64(x) _mm_set1_epi64x((int64_t)(x))
#define vec_where_above_i32 where_above
#define vec_any_above_i32(a, b) (_mm_movemask_epi8(_mm_cmpgt_epi32(a, b)) != 0)
#define vec_to_zip_order(v) (v)
#define vec_from_zip_order(v) (v)
#define vec_reverse_u32(v) _mm_shuffle_epi32(v, 0x1b)
#define vec_transpose_u32 transpose_quads
#define vec_load_quads(quads) vec_load((quads)[0])
#define vec_slide_by(low, high, bytes)                                                             \
    _mm_or_si128(_mm_srli_si128(low, bytes), _mm_slli_si128(high, VEC_BYTES - (bytes)))
#define vec_load_f32_as_f64(at) from_f64(_mm_cvtps_pd(as_f32(_mm_loadl_epi64((const void *)(at)))))
#define vec_store_f64_as_f32(at, v)                                                                \
    _mm_storel_epi64((void *)(at), from_f32(_mm_cvtpd_ps(as_f64(v))))
#define vec_load_spaced(at, step) vec_load(at)
#define vec_store_spaced(at, step, v) vec_store(at, v)

PP_INLINE vec vec_with_sign_i32(vec size, vec sign) {
    const vec negative = _mm_srai_epi32(sign, 31);
    return _mm_sub_epi32(_mm_xor_si128(size, negative), negative);
}

PP_INLINE vec vec_abs_i32(vec v) {
    return vec_with_sign_i32(v, v);
}

PP_INLINE vec vec_load_unsigned(const char *at, size_t cell_bytes) {
    if (cell_bytes == 4) return vec_load(at);
    const vec zero = _mm_setzero_si128();
    if (cell_bytes == 2) return _mm_unpacklo_epi16(_mm_loadl_epi64((const void *)at), zero);
    int32_t cells;
    memcpy(&cells, at, sizeof cells);
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(cells), zero), zero);
}

PP_INLINE void vec_store_unsigned(char *at, vec v, size_t cell_bytes) {
    if (cell_bytes == 4) {
        vec_store(at, v);
    } else if (cell_bytes == 2) {
        /* SSE2 packs only signed words, so the top bit is spread first. */
        v = _mm_srai_epi32(_mm_slli_epi32(v, 16), 16);
        _mm_storel_epi64((void *)at, _mm_packs_epi32(v, v));
    } else {
        v = _mm_packs_epi32(v, v);
        memcpy(at, &(int32_t){_mm_cvtsi128_si32(_mm_packus_epi16(v, v))}, sizeof(int32_t));
    }
}

#endif
