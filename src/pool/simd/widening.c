/** Sums that widen integers as they read them, as loops for the compiler to
 *  vectorise. The build compiles this once for each instruction set, as PP_ISA. */
#include "core/simd/cells.h"
#include "core/simd/vec.h"
#include "pool/kernels.h"

/* Where the `index`th of all a window's taps lies, in bytes. */
PP_INLINE size_t tap_offset(const pp_cell_taps *window, size_t index) {
    const uint32_t frame = (uint32_t)index / (uint32_t)window->taps;
    return frame * window->frame_step + (index - frame * window->taps) * window->tap_step;
}

/* Prefetches cell `i` of this tap in the next window. That may lie past the buffer, where no
 * pointer may point, so the address is an integer. */
#define PREFETCH(tap) PP_PREFETCH((uintptr_t)((tap) + i) + ahead)

/* The running sum takes rows that are shorter than a block as one flat loop. The direct sum takes
 * its taps in twos, after a single one if their number is odd, to halve its loops. */
// NOLINTBEGIN(bugprone-signed-char-misuse, performance-no-int-to-ptr)
#define RUNNING(name, lane, cell)                                                                  \
    static void running_##name(void *restrict dst, const void *restrict src, void *restrict lanes, \
                               void *restrict cells_kept, size_t row_cells, size_t rows) {         \
        lane *sums = lanes;                                                                        \
        if (row_cells < SHORT_BLOCK_CELLS(sizeof(cell))) {                                         \
            cell *ring = cells_kept;                                                               \
            for (size_t i = 0, c = 0; i < rows * row_cells;                                        \
                 i++, c = c + 1 < row_cells ? c + 1 : 0) {                                         \
                const cell x = ((const cell *)src)[i];                                             \
                sums[c] = (lane)(sums[c] - ring[i] + x);                                           \
                ring[i] = x;                                                                       \
                if (dst) ((lane *)dst)[i] = sums[c];                                               \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (size_t first = 0; rows--; first += row_cells) {                                       \
            const cell *row = (const cell *)src + first;                                           \
            cell *ring = (cell *)cells_kept + first;                                               \
            lane *results = dst ? (lane *)dst + first : sums;                                      \
            EACH_CELL_ONCE(i, row_cells, sizeof(cell), const cell x = row[i];                      \
                           const lane sum = (lane)(sums[i] - ring[i] + x); ring[i] = x;            \
                           sums[i] = sum; results[i] = sum)                                        \
        }                                                                                          \
    }
#define WIDENING(name, lane, cell)                                                                 \
    RUNNING(name, lane, cell)                                                                      \
    static void direct_##name(void *restrict dst, const char *restrict src, size_t cells,          \
                              const pp_cell_taps *window) {                                        \
        lane *sums = dst;                                                                          \
        const size_t taps = window->taps * window->frames, ahead = window->next_step;              \
        const cell *a = (const cell *)src;                                                         \
        if (taps % 2) {                                                                            \
            EACH_CELL_PREFETCHING(i, cells, sizeof(cell), PREFETCH(a), sums[i] = a[i])             \
        } else {                                                                                   \
            const cell *b = (const cell *)(src + tap_offset(window, 1));                           \
            EACH_CELL_PREFETCHING(i, cells, sizeof(cell), (PREFETCH(a), PREFETCH(b)),              \
                                  sums[i] = (lane)(a[i] + b[i]))                                   \
        }                                                                                          \
        for (size_t done = 2 - taps % 2; done < taps; done += 2) {                                 \
            a = (const cell *)(src + tap_offset(window, done));                                    \
            const cell *b = (const cell *)(src + tap_offset(window, done + 1));                    \
            EACH_CELL_PREFETCHING(i, cells, sizeof(cell), (PREFETCH(a), PREFETCH(b)),              \
                                  sums[i] = (lane)(sums[i] + a[i] + b[i]))                         \
        }                                                                                          \
    }
#define ENTRY(name)                                                                                \
    { .running = running_##name, .direct = direct_##name }

#if PP_WITH_U8
WIDENING(i16_u8, int16_t, uint8_t)
WIDENING(i32_u8, int32_t, uint8_t)
#endif
#if PP_WITH_I8
WIDENING(i16_i8, int16_t, int8_t)
WIDENING(i32_i8, int32_t, int8_t)
#endif
#if PP_WITH_U16
WIDENING(i32_u16, int32_t, uint16_t)
#endif
#if PP_WITH_I16
WIDENING(i32_i16, int32_t, int16_t)
#endif
#if PP_WITH_U32
RUNNING(f64_u32, double, uint32_t)
#endif
#if PP_WITH_I32
RUNNING(f64_i32, double, int32_t)
#endif

#if PP_WITH_U8 && !VEC_IS_LANE
enum {
    COLUMN_VECTORS = 2,
    COLUMN_CELLS = COLUMN_VECTORS * VEC_BYTES,
    LEAST_TAPS = 5 /* to pay for putting the sums in order */
};

/* Bytes, as in a picture, get a kernel that keeps a column's sums in registers down all its taps.
 * It adds them as 16-bit pairs, and the odd ones again by themselves, from which the even ones'
 * sums follow. The last column ends with the row, and so may overlap the one before. */
static void direct_bytes(void *dst, const char *src, size_t cells, const pp_cell_taps *taps) {
    if (cells < COLUMN_CELLS || taps->taps * taps->frames < LEAST_TAPS) {
        direct_i16_u8(dst, src, cells, taps);
        return;
    }
    const pp_cell_taps window = *taps;
    const size_t last = cells - COLUMN_CELLS, ahead = window.next_step;
    for (size_t i = 0;; i = i + COLUMN_CELLS < last ? i + COLUMN_CELLS : last) {
        vec pairs[COLUMN_VECTORS] = {0}, odd[COLUMN_VECTORS] = {0};
        for (size_t frame = 0; frame < window.frames; frame++) {
            for (size_t tap = 0; tap < window.taps; tap++) {
                const char *row = src + frame * window.frame_step + tap * window.tap_step;
                EACH_VECTOR (v, COLUMN_VECTORS) {
                    const char *part = row + v * VEC_BYTES;
                    if (v * VEC_BYTES % PP_ALIGNMENT == 0) PREFETCH(part);
                    const vec bytes = vec_load(part + i);
                    pairs[v] = vec_sum_i16(pairs[v], bytes);
                    odd[v] = vec_sum_i16(odd[v], vec_shift_right_u16(bytes, 8));
                }
            }
        }
        EACH_VECTOR (v, COLUMN_VECTORS) {
            const vec second = vec_to_zip_order(odd[v]);
            const vec first =
                vec_sub_i16(vec_to_zip_order(pairs[v]), vec_shift_left_u16(second, 8));
            char *sums = (char *)dst + 2 * (i + v * VEC_BYTES);
            vec_store(sums, vec_zip_first_u16(first, second));
            vec_store(sums + VEC_BYTES, vec_zip_second_u16(first, second));
        }
        if (i == last) return;
    }
}
#else
#define direct_bytes direct_i16_u8
#endif
// NOLINTEND(bugprone-signed-char-misuse, performance-no-int-to-ptr)

// clang-format off
const pp_widening_kernels PP_PASTE(pp_widening_kernels, PP_ISA) = {
    .i16[0] = {.running = NULL},
#if PP_WITH_U8
    .i16[PP_U8] = {.running = running_i16_u8, .direct = direct_bytes}, .i32[PP_U8] = ENTRY(i32_u8),
#endif
#if PP_WITH_I8
    .i16[PP_I8] = ENTRY(i16_i8), .i32[PP_I8] = ENTRY(i32_i8),
#endif
#if PP_WITH_U16
    .i32[PP_U16] = ENTRY(i32_u16),
#endif
#if PP_WITH_I16
    .i32[PP_I16] = ENTRY(i32_i16),
#endif
#if PP_WITH_U32
    .f64[PP_U32].running = running_f64_u32,
#endif
#if PP_WITH_I32
    .f64[PP_I32].running = running_f64_i32,
#endif
};
// clang-format on
