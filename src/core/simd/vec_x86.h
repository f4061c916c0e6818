/** The operations that SSE2, AVX2 and AVX-512 spell alike. The including header defines X86(name)
 *  as the intrinsic of its width, and X86_WHOLE(name) as that for a whole vector. */
#ifndef PP_CORE_SIMD_VEC_X86_H
#define PP_CORE_SIMD_VEC_X86_H

#define VEC_IS_LANE 0

#define as_f32(v) X86_FROM_BITS(ps)(v)
#define as_f64(v) X86_FROM_BITS(pd)(v)
#define from_f32(v) X86_WHOLE(castps)(v)
#define from_f64(v) X86_WHOLE(castpd)(v)

#define vec_load(at) X86_WHOLE(loadu)((const void *)(at))
#define vec_store(at, v) X86_WHOLE(storeu)((void *)(at), v)

#define vec_sum_f32(a, b) from_f32(X86(add_ps)(as_f32(a), as_f32(b)))
#define vec_mul_f32(a, b) from_f32(X86(mul_ps)(as_f32(a), as_f32(b)))
#define vec_div_f32(a, b) from_f32(X86(div_ps)(as_f32(a), as_f32(b)))
#define vec_splat_f32(x) from_f32(X86(set1_ps)(x))
#define vec_sub_f32(a, b) from_f32(X86(sub_ps)(as_f32(a), as_f32(b)))
#define vec_sqrt_f32(a) from_f32(X86(sqrt_ps)(as_f32(a)))
#define vec_abs_f32(a) X86_WHOLE (and)(a, X86(set1_epi32)(INT32_MAX))
#define vec_at_least_f32(a, bound) from_f32(X86(max_ps)(as_f32(bound), as_f32(a)))
#define vec_at_most_f32(a, bound) from_f32(X86(min_ps)(as_f32(bound), as_f32(a)))
#define vec_sum_f64(a, b) from_f64(X86(add_pd)(as_f64(a), as_f64(b)))
#define vec_mul_f64(a, b) from_f64(X86(mul_pd)(as_f64(a), as_f64(b)))
#define vec_div_f64(a, b) from_f64(X86(div_pd)(as_f64(a), as_f64(b)))
#define vec_splat_f64(x) from_f64(X86(set1_pd)(x))
#define vec_sub_f64(a, b) from_f64(X86(sub_pd)(as_f64(a), as_f64(b)))
#define vec_sqrt_f64(a) from_f64(X86(sqrt_pd)(as_f64(a)))
#define vec_abs_f64(a) X86_WHOLE (and)(a, vec_splat_u64(INT64_MAX))
#define vec_at_least_f64(a, bound) from_f64(X86(max_pd)(as_f64(bound), as_f64(a)))
#define vec_at_most_f64(a, bound) from_f64(X86(min_pd)(as_f64(bound), as_f64(a)))
#define vec_first_second_f64(a, b) from_f64(X86(shuffle_pd)(as_f64(a), as_f64(b), X86_EACH_PAIR(2)))
#define vec_second_first_f64(a, b) from_f64(X86(shuffle_pd)(as_f64(a), as_f64(b), X86_EACH_PAIR(1)))
/* Two bits, repeated for each 16 bytes. */
#define X86_EACH_PAIR(bits) ((bits)*0x55 & ((1 << VEC_BYTES / 8) - 1))

#define vec_sum_i16 X86(add_epi16)
#define vec_sum_i32 X86(add_epi32)
#define vec_sum_i64 X86(add_epi64)
#define vec_max_u8 X86(max_epu8)
#define vec_min_u8 X86(min_epu8)
#define vec_max_i16 X86(max_epi16)
#define vec_min_i16 X86(min_epi16)

#define vec_and X86_WHOLE(and)
#define vec_or X86_WHOLE(or)
#define vec_xor X86_WHOLE(xor)
#define vec_and_not(a, b) X86_WHOLE(andnot)(b, a)
#define vec_sub_i32 X86(sub_epi32)
#define vec_splat_u32(x) X86(set1_epi32)((int32_t)(x))
#define vec_shift_left_u32 X86(slli_epi32)
#define vec_shift_right_u32 X86(srli_epi32)
#define vec_shift_right_i32 X86(srai_epi32)
#define vec_sub_i16 X86(sub_epi16)
#define vec_shift_left_u16 X86(slli_epi16)
#define vec_shift_right_u16 X86(srli_epi16)
#define vec_zip_first_u16 X86(unpacklo_epi16)
#define vec_zip_second_u16 X86(unpackhi_epi16)
#define vec_zip_first_u32 X86(unpacklo_epi32)
#define vec_zip_second_u32 X86(unpackhi_epi32)
#define vec_even_u32(a, b) from_f32(X86(shuffle_ps)(as_f32(a), as_f32(b), 0x88))
#define vec_odd_u32(a, b) from_f32(X86(shuffle_ps)(as_f32(a), as_f32(b), 0xdd))
#define vec_f32_from_i32(v) from_f32(X86(cvtepi32_ps)(v))
#define vec_i32_from_f32(v) X86(cvttps_epi32)(as_f32(v))
#define vec_max_finite_f64(a, b) from_f64(X86(max_pd)(as_f64(a), as_f64(b)))

/* Each instruction set compares and blends in a way of its own, which the compiler knows. */
#define X86_WHERE(name, lane, test)                                                                \
    PP_INLINE vec name(vec left, vec right, vec then, vec otherwise) {                             \
        typedef lane lanes __attribute__((vector_size(VEC_BYTES)));                                \
        typedef __typeof__((lanes)left test(lanes) right) flags;                                   \
        const flags holds = (lanes)left test(lanes) right;                                         \
        return (vec)(((flags)then & holds) | ((flags)otherwise & ~holds));                         \
    }
X86_WHERE(vec_where_below_f32, float, <)
X86_WHERE(vec_where_below_f64, double, <)
X86_WHERE(vec_where_below_u8, uint8_t, <)
X86_WHERE(vec_where_below_u16, uint16_t, <)
X86_WHERE(vec_where_below_i16, int16_t, <)
X86_WHERE(where_unequal_f32, float, !=)
X86_WHERE(where_unequal_f64, double, !=)
#define vec_where_nan_f32(a, then, otherwise) where_unequal_f32(a, a, then, otherwise)
#define vec_where_nan_f64(a, then, otherwise) where_unequal_f64(a, a, then, otherwise)

/* Transposes each 16 bytes of four vectors, as a square of 32-bit lanes. */
PP_INLINE void transpose_quads(vec *v) {
    const vec low_01 = vec_zip_first_u32(v[0], v[1]), high_01 = vec_zip_second_u32(v[0], v[1]);
    const vec low_23 = vec_zip_first_u32(v[2], v[3]), high_23 = vec_zip_second_u32(v[2], v[3]);
    v[0] = X86(unpacklo_epi64)(low_01, low_23);
    v[1] = X86(unpackhi_epi64)(low_01, low_23);
    v[2] = X86(unpacklo_epi64)(high_01, high_23);
    v[3] = X86(unpackhi_epi64)(high_01, high_23);
}

#if VEC_BYTES < 64
PP_INLINE vec vec_mul_if_any_f32(vec a, vec b, vec bits) {
    return vec_mul_f32(vec_and_not(a, X86(cmpeq_epi32)(vec_and(a, bits), vec_splat_u32(0))), b);
}
#endif

#if VEC_BYTES > 16
#define vec_abs_i32 X86(abs_epi32)
#define vec_repeat_even_u64(v) X86(unpacklo_epi64)(v, v)
#define vec_repeat_odd_u64(v) X86(unpackhi_epi64)(v, v)
#define vec_max_i8 X86(max_epi8)
#define vec_min_i8 X86(min_epi8)
#define vec_max_u16 X86(max_epu16)
#define vec_min_u16 X86(min_epu16)
#define vec_max_i32 X86(max_epi32)
#define vec_min_i32 X86(min_epi32)
#define vec_max_u32 X86(max_epu32)
#define vec_min_u32 X86(min_epu32)
#endif

#if VEC_PERMUTES
PP_INLINE vec slide_units(vec low, vec high, size_t bytes, size_t lane_bytes);

/* slide_units moves whole units. A slide by part of a 4-byte word takes two, and two shifts. */
PP_INLINE vec vec_slide(vec low, vec high, size_t bytes, size_t lane_bytes) {
    if (lane_bytes >= VEC_SLIDE_UNIT) return slide_units(low, high, bytes, lane_bytes);
    if (bytes % 4 == 0) return slide_units(low, high, bytes, 4);
    const int bits = (int)(bytes % 4) * 8;
    const vec slid = slide_units(low, high, bytes / 4 * 4, 4);
    const vec next = slide_units(low, high, bytes / 4 * 4 + 4, 4);
    return X86_WHOLE(or)(X86(srl_epi32)(slid, _mm_cvtsi32_si128(bits)),
                         X86(sll_epi32)(next, _mm_cvtsi32_si128(32 - bits)));
}
#endif

/* x86's max and min give their second operand if either is NaN, so X86_KEEP_NAN tests the first and
 * restores its NaN. We pass `b` first: callers accumulate in `a`, and the test then need not wait
 * for the previous result. */
PP_INLINE vec vec_max_f32(vec a, vec b) {
    return from_f32(X86_KEEP_NAN(max, ps, as_f32(b), as_f32(a)));
}

PP_INLINE vec vec_min_f32(vec a, vec b) {
    return from_f32(X86_KEEP_NAN(min, ps, as_f32(b), as_f32(a)));
}

PP_INLINE vec vec_max_f64(vec a, vec b) {
    return from_f64(X86_KEEP_NAN(max, pd, as_f64(b), as_f64(a)));
}

PP_INLINE vec vec_min_f64(vec a, vec b) {
    return from_f64(X86_KEEP_NAN(min, pd, as_f64(b), as_f64(a)));
}

#endif
