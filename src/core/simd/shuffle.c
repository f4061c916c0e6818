/** The shuffles of one instruction set. The build compiles this once for each, as PP_ISA.
 *  SSE2 has no permute that is chosen at run time, and so, like plain C, has none. */
#include "core/shuffle.h"

#include <stdbool.h>

#include "core/arithmetic.h"
#include "core/simd/vec.h"

#if VEC_SLIDES
/* Bytes: of one step, and of the whole job. A step may write more than its rows, which the next
 * step overwrites. */
typedef struct extent {
    size_t src_step, dst_step, src_end, dst_end;
} extent;

PP_INLINE extent extent_of(const pp_shuffle *shuffle, size_t rows) {
    const size_t out_row_bytes = shuffle->row_bytes * shuffle->repeats;
    return (extent){shuffle->vector_rows * shuffle->src_step, shuffle->vector_rows * out_row_bytes,
                    (rows - 1) * shuffle->src_step + shuffle->row_bytes, rows * out_row_bytes};
}

/* `spreads` if a step needs no more than half a vector. */
PP_INLINE size_t shuffle_units(size_t unit_bytes, bool spreads, const pp_shuffle *shuffle,
                               char *dst, const char *src, size_t rows) {
    const extent job = extent_of(shuffle, rows);
    const size_t reach = spreads ? VEC_BYTES / 2 : 2 * VEC_BYTES;
    const vec order = vec_load(shuffle->order);
    size_t from = 0, to = 0;
    for (; from + reach <= job.src_end && to + VEC_BYTES <= job.dst_end;
         from += job.src_step, to += job.dst_step) {
        vec_store(dst + to, spreads
                                ? vec_spread(src + from, order)
                                : vec_pick(vec_load(src + from), vec_load(src + from + VEC_BYTES),
                                           order, 0, unit_bytes));
    }
    for (; to < job.dst_end; from += job.src_step, to += job.dst_step) {
        const size_t left = job.src_end - from;
        const vec low = vec_load_up_to(src + from, left, unit_bytes);
        const vec high = left > VEC_BYTES
                             ? vec_load_up_to(src + from + VEC_BYTES, left - VEC_BYTES, unit_bytes)
                             : low;
        vec_store_up_to(dst + to, vec_pick(low, high, order, 0, unit_bytes), job.dst_end - to,
                        unit_bytes);
    }
    return rows;
}

static size_t pick_words(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    return shuffle_units(VEC_PICK_UNIT(4), false, shuffle, dst, src, rows);
}

static size_t repeat_words(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    return shuffle_units(VEC_PICK_UNIT(4), true, shuffle, dst, src, rows);
}
#endif

#ifdef PP_FOR_avx512
static size_t pick_halves(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    return shuffle_units(2, false, shuffle, dst, src, rows);
}
#endif

#if defined(PP_FOR_avx2) || defined(PP_FOR_avx512)
#define load_16(at) _mm_loadu_si128((const void *)(at))

/* These move single bytes only within 16. An index with its top bit set gives 0, which is how each
 * half of the source keeps to its own. */
static size_t pick_bytes(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    const extent job = extent_of(shuffle, rows);
    const size_t vector_rows = shuffle->vector_rows;
    const __m128i low = _mm_add_epi8(load_16(shuffle->order), _mm_set1_epi8(0x70));
    const __m128i high = _mm_sub_epi8(load_16(shuffle->order), _mm_set1_epi8(16));
    size_t done = 0;
    for (size_t from = 0, to = 0; from + 32 <= job.src_end && to + 16 <= job.dst_end;
         from += job.src_step, to += job.dst_step, done += vector_rows) {
        _mm_storeu_si128((void *)(dst + to),
                         _mm_or_si128(_mm_shuffle_epi8(load_16(src + from), low),
                                      _mm_shuffle_epi8(load_16(src + from + 16), high)));
    }
    return pp_min_size(done, rows);
}
#endif

const pp_shuffle_kernels PP_PASTE(pp_shuffle_kernels, PP_ISA) = {{
#if VEC_SLIDES
    {VEC_PICK_UNIT(4), VEC_BYTES, pick_words, repeat_words},
#endif
#ifdef PP_FOR_avx512
    {2, VEC_BYTES, pick_halves, pick_halves},
#endif
#if defined(PP_FOR_avx2) || defined(PP_FOR_avx512)
    {1, 16, pick_bytes, pick_bytes},
#endif
    {0}}};
