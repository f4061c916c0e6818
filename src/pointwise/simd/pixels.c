/** The pixel kernels of one instruction set. The build compiles this once for each, as PP_ISA. */
#include "pointwise/pixels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/simd/cells.h"
#include "core/simd/vec.h"

#if !VEC_IS_LANE && PP_WITH_ALL_TYPES
#define LANES ((size_t)VEC_BYTES / 4)

/* A video's levels outgrow the caches near the core. */
enum { PREFETCH_BYTES = 4096 };

/* `bytes` is the size of a cell: 1 or 2 for an unsigned pixel, and 4 for f32. */

PP_INLINE vec load_as_f32(const char *at, size_t count, size_t bytes) {
    char part[VEC_BYTES] = {0};
    if (count < LANES) at = memcpy(part, at, count * bytes);
    const vec cells = vec_load_unsigned(at, bytes);
    return bytes == 4 ? cells : vec_f32_from_i32(cells);
}

/* For a pixel, `v` is within its range. It is rounded as in cast_template.h. */
PP_INLINE void store_from_f32(char *at, vec v, size_t count, size_t bytes) {
    char part[VEC_BYTES];
    if (bytes < 4) v = vec_i32_from_f32(vec_sum_f32(v, vec_splat_f32(0x1.fffffep-2F)));
    vec_store_unsigned(count < LANES ? part : at, v, bytes);
    if (count < LANES) memcpy(at, part, count * bytes);
}

/* Read as integers, negative numbers and one kind of NaN are below 0, and the other is above
 * infinity. */
PP_INLINE vec saturate(vec v, size_t bytes) {
    const vec zero = vec_splat_f32(0);
    v = vec_where_above_i32(v, vec_splat_f32(INFINITY), zero,
                            vec_where_above_i32(v, zero, v, zero));
    return vec_at_most_f32(v, vec_splat_f32(bytes == 1 ? 255 : 65535));
}

/* Calls function(i, count, ...) for each vector's worth of cells. The last may be short. */
#define EACH_VECTOR_OF(cells, function, ...)                                                       \
    do {                                                                                           \
        size_t i_ = 0;                                                                             \
        for (; i_ + LANES <= (cells); i_ += LANES)                                                 \
            function(i_, LANES, __VA_ARGS__);                                                      \
        if (i_ < (cells)) function(i_, (cells) % LANES, __VA_ARGS__);                              \
    } while (0)

PP_INLINE void cast(size_t i, size_t count, char *dst, size_t dst_bytes, const char *src,
                    size_t src_bytes) {
    const vec v = load_as_f32(src + i * src_bytes, count, src_bytes);
    store_from_f32(dst + i * dst_bytes, src_bytes == 4 ? saturate(v, dst_bytes) : v, count,
                   dst_bytes);
}

/* As follow_template.h. A level that starts in the pixels' range stays there. */
PP_INLINE void smooth(size_t i, size_t count, char *dst, const char *src, size_t bytes,
                      char *levels, vec up, vec down, bool has_one_factor) {
    const vec zero = vec_splat_f32(0), infinity = vec_splat_f32(INFINITY);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): no pointer may point past the levels
    PP_PREFETCH((uintptr_t)levels + i * 4 + PREFETCH_BYTES);
    const vec x = load_as_f32(src + i * bytes, count, bytes);
    const vec y = load_as_f32(levels + i * 4, count, 4), rise = vec_sub_f32(x, y);
    const vec factor = has_one_factor ? up : vec_where_above_i32(rise, zero, up, down);
    /* A subnormal level has no bit of the exponent, and becomes 0. */
    const vec next =
        vec_mul_if_any_f32(vec_sum_f32(y, vec_mul_f32(factor, rise)), vec_splat_f32(1), infinity);
    const vec size = vec_abs_f32(x);
    store_from_f32(levels + i * 4, bytes < 4 ? next : vec_where_above_i32(infinity, size, next, y),
                   count, 4);
    store_from_f32(dst + i * bytes, bytes < 4 ? next : vec_where_above_i32(infinity, size, next, x),
                   count, bytes);
}

#define CAST(name, dst_bytes, src_bytes)                                                           \
    static void name(void *dst, const void *src, size_t cells, const pp_number *number) {          \
        (void)number;                                                                              \
        EACH_VECTOR_OF(cells, cast, dst, dst_bytes, src, src_bytes);                               \
    }

#define SMOOTH(name, bytes)                                                                        \
    static void name(void *dst, const void *src, size_t frames, size_t frame_cells, void *levels,  \
                     const pp_follower *follower) {                                                \
        const vec up = vec_splat_f32((float)follower->up);                                         \
        const vec down = vec_splat_f32((float)follower->down);                                     \
        for (size_t at = 0; frames--; at += frame_cells * (bytes)) {                               \
            char *to = (char *)dst + at;                                                           \
            const char *from = (const char *)src + at;                                             \
            if (follower->up == follower->down) {                                                  \
                EACH_VECTOR_OF(frame_cells, smooth, to, from, bytes, levels, up, down, true);      \
            } else {                                                                               \
                EACH_VECTOR_OF(frame_cells, smooth, to, from, bytes, levels, up, down, false);     \
            }                                                                                      \
        }                                                                                          \
    }

/* Returns the pixel for the level, which is never negative. */
PP_INLINE int32_t smooth_slowly(double *level, double x, double up, double down) {
    const double y = *level, next = y + (x > y ? up : down) * (x - y);
    *level = next < (double)FLT_MIN ? 0 : next;
    return (int32_t)((float)next + 0x1.fffffep-2F);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SLOW_SMOOTH(name, CELL)                                                                    \
    static void name(void *restrict dst, const void *restrict src, size_t frames,                  \
                     size_t frame_cells, void *restrict levels, const pp_follower *follower) {     \
        const double up = follower->up, down = follower->down;                                     \
        for (size_t at = 0; frames--; at += frame_cells) {                                         \
            EACH_CELL_ONCE(                                                                        \
                i, frame_cells, sizeof(CELL), const int32_t x = ((const CELL *)src)[at + i];       \
                ((CELL *)dst)[at + i] = (CELL)smooth_slowly((double *)levels + i, x, up, down))    \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

CAST(u8_to_f32, 4, 1)
CAST(u16_to_f32, 4, 2)
CAST(u8_from_f32, 1, 4)
CAST(u16_from_f32, 2, 4)
SMOOTH(smooth_u8, 1)
SMOOTH(smooth_u16, 2)
SMOOTH(smooth_f32, 4)
SLOW_SMOOTH(slow_smooth_u8, uint8_t)
SLOW_SMOOTH(slow_smooth_u16, uint16_t)

const pp_pixel_kernels PP_PASTE(pp_pixel_kernels, PP_ISA) = {
    .to_f32 = {[PP_U8] = u8_to_f32, [PP_U16] = u16_to_f32},
    .from_f32 = {[PP_U8] = u8_from_f32, [PP_U16] = u16_from_f32},
    .smooth = {[PP_U8] = smooth_u8, [PP_U16] = smooth_u16, [PP_F32] = smooth_f32},
    .slow_smooth = {[PP_U8] = slow_smooth_u8, [PP_U16] = slow_smooth_u16}};
#else
const pp_pixel_kernels PP_PASTE(pp_pixel_kernels, PP_ISA) = {.to_f32 = {NULL}};
#endif
