/** The shuffles of one instruction set. The build compiles this once for each, with PP_ISA naming
 *  it. SSE2 has no permute that is chosen at run time, and so, like plain C, has none. */
#include "core/shuffle.h"

#include <string.h>

#include "core/arithmetic.h"
#include "core/compiler.h"

#if !PP_ISA_IS_C && !defined(PP_FOR_sse2)
/* Bytes: of one step, and of the whole job. */
typedef struct extent {
    size_t src_step, dst_step, src_end, dst_end;
} extent;

PP_INLINE extent extent_of(const pp_shuffle *shuffle, size_t rows) {
    const size_t out_row_bytes = shuffle->row_bytes * shuffle->repeats;
    return (extent){shuffle->vector_rows * shuffle->src_step, shuffle->vector_rows * out_row_bytes,
                    (rows - 1) * shuffle->src_step + shuffle->row_bytes, rows * out_row_bytes};
}
#endif

/* `permute` writes `width` bytes from `src_width`, and `finish` perhaps the last ones. A step may
 * write more than its rows, which the next step overwrites. */
#define SHUFFLE(name, type, width, src_width, permute, finish)                                     \
    static size_t name(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {       \
        const extent job = extent_of(shuffle, rows);                                               \
        const size_t vector_rows = shuffle->vector_rows;                                           \
        type order;                                                                                \
        memcpy(&order, shuffle->order, sizeof order);                                              \
        size_t done = 0, from = 0, to = 0;                                                         \
        for (; from + (src_width) <= job.src_end && to + (width) <= job.dst_end;                   \
             done += vector_rows) {                                                                \
            permute(dst + to, src + from, order);                                                  \
            from += job.src_step;                                                                  \
            to += job.dst_step;                                                                    \
        }                                                                                          \
        for (; done < rows &&                                                                      \
               finish(dst + to, src + from, order, job.dst_end - to, job.src_end - from);          \
             done += vector_rows) {                                                                \
            from += job.src_step;                                                                  \
            to += job.dst_step;                                                                    \
        }                                                                                          \
        return pp_min_size(done, rows);                                                            \
    }
#define LEAVE(dst, src, order, dst_bytes, src_bytes) false

#if defined(PP_FOR_avx2) || defined(PP_FOR_avx512)
#include <immintrin.h>

#define load_16(at) _mm_loadu_si128((const void *)(at))
#define load_32(at) _mm256_loadu_si256((const void *)(at))

/* An index with its top bit set gives 0, which is how each half keeps to its own bytes. */
PP_INLINE void permute_bytes(char *dst, const char *src, __m128i order) {
    const __m128i low = _mm_shuffle_epi8(load_16(src), _mm_add_epi8(order, _mm_set1_epi8(0x70)));
    const __m128i high =
        _mm_shuffle_epi8(load_16(src + 16), _mm_sub_epi8(order, _mm_set1_epi8(16)));
    _mm_storeu_si128((void *)dst, _mm_or_si128(low, high));
}
SHUFFLE(shuffle_bytes, __m128i, 16, 32, permute_bytes, LEAVE)
#endif

#if defined(PP_FOR_avx512)
PP_INLINE uint64_t first_bits(size_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

#define PERMUTES(name, of_two, of_one)                                                             \
    PP_INLINE void permute_##name(char *dst, const char *src, __m512i order) {                     \
        _mm512_storeu_si512(dst,                                                                   \
                            of_two(_mm512_loadu_si512(src), order, _mm512_loadu_si512(src + 64))); \
    }                                                                                              \
    PP_INLINE void permute_half_##name(char *dst, const char *src, __m512i order) {                \
        _mm512_storeu_si512(dst, of_one(order, _mm512_zextsi256_si512(load_32(src))));             \
    }                                                                                              \
    PP_INLINE bool finish_##name(char *dst, const char *src, __m512i order, size_t dst_bytes,      \
                                 size_t src_bytes) {                                               \
        const __m512i low = _mm512_maskz_loadu_epi8(first_bits(src_bytes), src);                   \
        const __m512i high =                                                                       \
            src_bytes > 64 ? _mm512_maskz_loadu_epi8(first_bits(src_bytes - 64), src + 64) : low;  \
        _mm512_mask_storeu_epi8(dst, first_bits(dst_bytes), of_two(low, order, high));             \
        return true;                                                                               \
    }                                                                                              \
    SHUFFLE(shuffle_##name, __m512i, 64, 128, permute_##name, finish_##name)                       \
    SHUFFLE(repeat_##name, __m512i, 64, 32, permute_half_##name, finish_##name)

PERMUTES(words, _mm512_permutex2var_epi32, _mm512_permutexvar_epi32)
PERMUTES(halves, _mm512_permutex2var_epi16, _mm512_permutexvar_epi16)

const pp_shuffle_kernels pp_shuffle_kernels_avx512 = {{{4, 64, shuffle_words, repeat_words},
                                                       {2, 64, shuffle_halves, repeat_halves},
                                                       {1, 16, shuffle_bytes, shuffle_bytes}}};

#elif defined(PP_FOR_avx2)
PP_INLINE void permute_words(char *dst, const char *src, __m256i order) {
    const __m256i low = _mm256_permutevar8x32_epi32(load_32(src), order);
    const __m256i high = _mm256_permutevar8x32_epi32(load_32(src + 32), order);
    _mm256_storeu_si256(
        (void *)dst,
        _mm256_blendv_epi8(low, high, _mm256_cmpgt_epi32(order, _mm256_set1_epi32(7))));
}

PP_INLINE void permute_half_words(char *dst, const char *src, __m256i order) {
    _mm256_storeu_si256((void *)dst,
                        _mm256_permutevar8x32_epi32(_mm256_zextsi128_si256(load_16(src)), order));
}
SHUFFLE(shuffle_words, __m256i, 32, 64, permute_words, LEAVE)
SHUFFLE(repeat_words, __m256i, 32, 16, permute_half_words, LEAVE)

const pp_shuffle_kernels pp_shuffle_kernels_avx2 = {
    {{4, 32, shuffle_words, repeat_words}, {1, 16, shuffle_bytes, shuffle_bytes}}};

#elif defined(PP_FOR_neon)
#include <arm_neon.h>

PP_INLINE void permute_bytes(char *dst, const char *src, uint8x16_t order) {
    const uint8x16x2_t table = {
        {vld1q_u8((const uint8_t *)src), vld1q_u8((const uint8_t *)src + 16)}};
    vst1q_u8((uint8_t *)dst, vqtbl2q_u8(table, order));
}
SHUFFLE(shuffle_bytes, uint8x16_t, 16, 32, permute_bytes, LEAVE)

const pp_shuffle_kernels pp_shuffle_kernels_neon = {{{1, 16, shuffle_bytes, shuffle_bytes}}};

#else
const pp_shuffle_kernels PP_PASTE(pp_shuffle_kernels, PP_ISA) = {{{0}}};
#endif
