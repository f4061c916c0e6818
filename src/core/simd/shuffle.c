/** The shuffle kernels of one instruction set. The build compiles this once for each, as PP_ISA.
 *  Plain C and SSE2 have no permute whose order is chosen at run time, so their lists are empty. */
#include "core/shuffle.h"

#include <stdbool.h>

#include "core/arithmetic.h"
#include "core/simd/cells.h"
#include "core/simd/vec.h"

#if VEC_PERMUTES
/* In bytes: how far each vector of results advances in the two buffers, and where they end. */
typedef struct extent {
    size_t src_step, dst_step, src_end, dst_end;
} extent;

PP_INLINE extent extent_of(const pp_shuffle *shuffle, size_t rows) {
    const size_t out_row_bytes = shuffle->row_bytes * shuffle->repeats;
    return (extent){.src_step = shuffle->vector_rows * shuffle->src_step,
                    .dst_step = shuffle->vector_rows * out_row_bytes,
                    .src_end = (rows - 1) * shuffle->src_step + shuffle->row_bytes,
                    .dst_end = rows * out_row_bytes};
}

/* The results need not fill a vector. The first loop stores all of it anyway, and the next store
 * overwrites the excess. The second loop takes over near the end of either buffer. `reads_half` is
 * for repeats, where half a vector of the source is enough. */
PP_INLINE size_t shuffle_units(size_t unit_bytes, bool reads_half, const pp_shuffle *shuffle,
                               char *dst, const char *src, size_t rows) {
    const extent job = extent_of(shuffle, rows);
    const size_t read_bytes = reads_half ? VEC_BYTES / 2 : 2 * VEC_BYTES;
    const vec order = vec_load(shuffle->order);
    size_t from = 0, to = 0;
    for (; from + read_bytes <= job.src_end && to + VEC_BYTES <= job.dst_end;
         from += job.src_step, to += job.dst_step) {
        vec_store(dst + to,
                  reads_half ? vec_permute_half(src + from, order)
                             : vec_permute(vec_load(src + from), vec_load(src + from + VEC_BYTES),
                                           order, 0, unit_bytes));
    }
    for (; to < job.dst_end; from += job.src_step, to += job.dst_step) {
        const size_t left = job.src_end - from;
        const vec low = vec_load_up_to(src + from, left, unit_bytes);
        const vec high = left > VEC_BYTES
                             ? vec_load_up_to(src + from + VEC_BYTES, left - VEC_BYTES, unit_bytes)
                             : low;
        vec_store_up_to(dst + to, vec_permute(low, high, order, 0, unit_bytes), job.dst_end - to,
                        unit_bytes);
    }
    return rows;
}

static size_t permute_words(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    return shuffle_units(VEC_PERMUTE_UNIT(4), false, shuffle, dst, src, rows);
}

static size_t repeat_words(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    return shuffle_units(VEC_PERMUTE_UNIT(4), true, shuffle, dst, src, rows);
}
#endif

#ifdef PP_FOR_avx512
static size_t permute_halfwords(const pp_shuffle *shuffle, char *dst, const char *src,
                                size_t rows) {
    return shuffle_units(2, false, shuffle, dst, src, rows);
}
#endif

#if defined(PP_FOR_avx2) || defined(PP_FOR_avx512)
#define load_16(at) _mm_loadu_si128((const void *)(at))

/* x86 moves single bytes only within 16, so two shuffles each take their own half of a 32-byte
 * source. An index with its top bit set gives 0, and the offsets set that bit for the other half's
 * bytes. */
static size_t permute_bytes(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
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

static void exchange(char *restrict out, char *restrict kept, const char *restrict in, size_t bytes,
                     size_t kept_step) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): no pointer may point past the last band
    EACH_CELL_PREFETCHING(
        i, bytes, 1,
        (PP_PREFETCH((uintptr_t)in + bytes + i), PP_PREFETCH((uintptr_t)kept + kept_step + i)),
        out[i] = kept[i];
        kept[i] = in[i])
}

const pp_shuffle_kernels PP_PASTE(pp_shuffle_kernels, PP_ISA) = {
    .exchange = PP_WITH_BANDS ? exchange : NULL,
    .permutes = {
#if VEC_PERMUTES
        {.unit_bytes = VEC_PERMUTE_UNIT(4),
         .vector_bytes = VEC_BYTES,
         .kernel = permute_words,
         .repeat = repeat_words},
#endif
#ifdef PP_FOR_avx512
        {.unit_bytes = 2,
         .vector_bytes = VEC_BYTES,
         .kernel = permute_halfwords,
         .repeat = permute_halfwords},
#endif
#if defined(PP_FOR_avx2) || defined(PP_FOR_avx512)
        {.unit_bytes = 1, .vector_bytes = 16, .kernel = permute_bytes, .repeat = permute_bytes},
#endif
        {.kernel = NULL}}};
