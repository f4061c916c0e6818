/** Sums that widen 8-bit and 16-bit cells as they read them, as loops for the compiler to
 *  vectorise. The build compiles this once for each instruction set, as PP_ISA. */
#include "core/simd/cells.h"
#include "pool/kernels.h"

/* Where the `index`th of all a window's taps lies, in bytes. */
PP_INLINE size_t tap_offset(const pp_cell_taps *window, size_t index) {
    const uint32_t layer = (uint32_t)index / (uint32_t)window->taps;
    return layer * window->layer_step + (index - layer * window->taps) * window->tap_step;
}

/* Prefetches cell `i` of this tap in the next window. That may lie past the buffer, where no
 * pointer may point, so the address is an integer. */
#define PREFETCH(tap) PP_PREFETCH((uintptr_t)((tap) + i) + ahead)

/* The running sum takes rows that are shorter than a block as one flat loop. The direct sum takes
 * its taps in twos, after a single one if their number is odd, to halve its passes. */
// NOLINTBEGIN(bugprone-signed-char-misuse, performance-no-int-to-ptr)
#define WIDENING(name, lane, cell)                                                                 \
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
    }                                                                                              \
    static void direct_##name(void *restrict dst, const char *restrict src, size_t cells,          \
                              const pp_cell_taps *window) {                                        \
        lane *sums = dst;                                                                          \
        const size_t taps = window->taps * window->layers, ahead = window->next_step;              \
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
// NOLINTEND(bugprone-signed-char-misuse, performance-no-int-to-ptr)

// clang-format off
const pp_widening_kernels PP_PASTE(pp_widening_kernels, PP_ISA) = {
    .i16[0] = {.running = NULL},
#if PP_WITH_U8
    .i16[PP_U8] = ENTRY(i16_u8), .i32[PP_U8] = ENTRY(i32_u8),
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
};
// clang-format on
