/** The sums that read 8-bit and 16-bit cells where they lie, with no lift, as loops for the
 * compiler to vectorise. The build compiles this once for each instruction set, with PP_ISA naming
 * it. */
#include "core/simd/cells.h"
#include "pool/kernels.h"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-signed-char-misuse)
#define WIDENING(name, lane, cell)                                                                 \
    static void running_##name(void *restrict dst, const void *restrict src, void *restrict lanes, \
                               void *restrict cells_kept, size_t cells) {                          \
        lane *sums = lanes;                                                                        \
        cell *ring = cells_kept;                                                                   \
        lane *results = dst ? dst : sums;                                                          \
        EACH_CELL_ONCE(i, cells, sizeof(cell), const cell x = ((const cell *)src)[i];              \
                       const lane sum = (lane)(sums[i] - ring[i] + x); ring[i] = x; sums[i] = sum; \
                       results[i] = sum)                                                           \
    }                                                                                              \
    static void fold_##name(void *restrict dst, const void *restrict src, size_t cells,            \
                            size_t taps, size_t tap_cells) {                                       \
        lane *sums = dst;                                                                          \
        const cell *tap = src;                                                                     \
        if (taps % 2) {                                                                            \
            EACH_CELL(i, cells, sizeof(cell), sums[i] = tap[i])                                    \
        } else {                                                                                   \
            EACH_CELL(i, cells, sizeof(cell), sums[i] = (lane)(tap[i] + tap[tap_cells + i]))       \
        }                                                                                          \
        for (size_t done = 2 - taps % 2; done < taps; done += 2) {                                 \
            tap = (const cell *)src + done * tap_cells;                                            \
            EACH_CELL_ONCE(i, cells, sizeof(cell),                                                 \
                           sums[i] = (lane)(sums[i] + tap[i] + tap[tap_cells + i]))                \
        }                                                                                          \
    }
#define BOTH(name)                                                                                 \
    { running_##name, fold_##name }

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
// NOLINTEND(bugprone-macro-parentheses, bugprone-signed-char-misuse)

// clang-format off
const pp_widening_kernels PP_PASTE(pp_widening_kernels, PP_ISA) = {
    .i16[0] = {NULL, NULL},
#if PP_WITH_U8
    .i16[PP_U8] = BOTH(i16_u8), .i32[PP_U8] = BOTH(i32_u8),
#endif
#if PP_WITH_I8
    .i16[PP_I8] = BOTH(i16_i8), .i32[PP_I8] = BOTH(i32_i8),
#endif
#if PP_WITH_U16
    .i32[PP_U16] = BOTH(i32_u16),
#endif
#if PP_WITH_I16
    .i32[PP_I16] = BOTH(i32_i16),
#endif
};
// clang-format on
