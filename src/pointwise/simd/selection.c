/** The selecting kernels of one instruction set. The build compiles this once for each, as
 *  PP_ISA. */
#include "pointwise/selection.h"

#include <string.h>

#include "core/simd/cells.h"

// NOLINTBEGIN(bugprone-macro-parentheses)

/* Declares the numbers that IS_TRUE reads. */
#define TRUTH(BITS, truth)                                                                         \
    const BITS magnitude = (BITS)(truth)->magnitude, true_count = (BITS)(truth)->count,            \
               least = (BITS)(truth)->least
#define IS_TRUE(BITS, x) ((BITS)(((x)&magnitude) - least) < true_count)

#define WHERE(BITS)                                                                                \
    static void where_##BITS(void *restrict dst, const void *src, const void *conditions,          \
                             size_t cells, const pp_truth *truth, const void *otherwise) {         \
        TRUTH(BITS, truth);                                                                        \
        BITS other;                                                                                \
        memcpy(&other, otherwise, sizeof other);                                                   \
        EACH_CELL(i, cells, sizeof(BITS), const BITS x = ((const BITS *)src)[i];                   \
                  ((BITS *)dst)[i] = IS_TRUE(BITS, ((const BITS *)conditions)[i]) ? x : other)     \
    }

/* Ages one timer by the cell at `at`. `starts` and `result` may read x, `is_true` and `age`. */
#define TIME_CELL(BITS, kept, at, starts, result)                                                  \
    do {                                                                                           \
        const BITS x = ((const BITS *)src)[at];                                                    \
        const uint32_t is_true = IS_TRUE(BITS, x);                                                 \
        uint32_t age = (kept) + 1 - (kept) / PP_OLDEST_AGE;                                        \
        age &= (starts)-1;                                                                         \
        (kept) = age;                                                                              \
        ((BITS *)dst)[at] = (BITS)(result);                                                        \
    } while (0)

/* Each frame depends on the one before, so a narrow frame goes a cell at a time, in a register. */
#define TIMER(name, BITS, starts, result)                                                          \
    static void name##_##BITS(void *restrict dst, const void *restrict src, size_t frames,         \
                              size_t frame_cells, uint32_t *restrict ages, const pp_timer *timer,  \
                              uint32_t count) {                                                    \
        TRUTH(BITS, &timer->truth);                                                                \
        const size_t cells = frames * frame_cells;                                                 \
        BITS one;                                                                                  \
        memcpy(&one, &timer->one, sizeof one);                                                     \
        if (frame_cells >= SHORT_BLOCK_CELLS(sizeof(BITS))) {                                      \
            for (size_t at = 0; at < cells; at += frame_cells) {                                   \
                EACH_CELL_ONCE(i, frame_cells, sizeof(BITS),                                       \
                               TIME_CELL(BITS, ages[i], at + i, starts, result))                   \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (size_t i = 0; i < frame_cells; i++) {                                                 \
            uint32_t own = ages[i];                                                                \
            for (size_t at = i; at < cells; at += frame_cells)                                     \
                TIME_CELL(BITS, own, at, starts, result);                                          \
            ages[i] = own;                                                                         \
        }                                                                                          \
    }

#define WIDTH_KERNELS(BITS)                                                                        \
    WHERE(BITS)                                                                                    \
    TIMER(hold, BITS, is_true, age < count ? one : 0)                                              \
    TIMER(debounce, BITS, is_true &(age > count), age == 0 ? x : 0)

#define PAIR_KERNEL(name, CELL, keeps_x)                                                           \
    static void name##_##CELL(void *restrict dst, const void *left, const void *right,             \
                              size_t cells) {                                                      \
        EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)left)[i];                  \
                  const CELL y = ((const CELL *)right)[i]; ((CELL *)dst)[i] = (keeps_x) ? x : y)   \
    }

#define EXTREMES(CELL, is_nan)                                                                     \
    PAIR_KERNEL(maximum, CELL, x > y || (is_nan))                                                  \
    PAIR_KERNEL(minimum, CELL, x < y || (is_nan))

// NOLINTEND(bugprone-macro-parentheses)

WIDTH_KERNELS(uint8_t)
WIDTH_KERNELS(uint16_t)
WIDTH_KERNELS(uint32_t)
WIDTH_KERNELS(uint64_t)

EXTREMES(float, x != x)
EXTREMES(double, x != x)
EXTREMES(int8_t, false)
EXTREMES(int16_t, false)
EXTREMES(int32_t, false)
EXTREMES(int64_t, false)
EXTREMES(uint8_t, false)
EXTREMES(uint16_t, false)
EXTREMES(uint32_t, false)
EXTREMES(uint64_t, false)

#define WIDTH_ENTRY(BITS)                                                                          \
    [sizeof(BITS)] = {.where = where_##BITS, .hold = hold_##BITS, .debounce = debounce_##BITS}
#define TYPE_ENTRIES(dtype, CELL) .maximum[dtype] = maximum_##CELL, .minimum[dtype] = minimum_##CELL

const pp_truth_kernels PP_PASTE(pp_truth_kernels, PP_ISA) = {
    .by_bytes = {WIDTH_ENTRY(uint8_t), WIDTH_ENTRY(uint16_t), WIDTH_ENTRY(uint32_t),
                 WIDTH_ENTRY(uint64_t)}};

const pp_extreme_kernels PP_PASTE(pp_extreme_kernels, PP_ISA) = {
    TYPE_ENTRIES(PP_F32, float),   TYPE_ENTRIES(PP_F64, double),   TYPE_ENTRIES(PP_I8, int8_t),
    TYPE_ENTRIES(PP_I16, int16_t), TYPE_ENTRIES(PP_I32, int32_t),  TYPE_ENTRIES(PP_I64, int64_t),
    TYPE_ENTRIES(PP_U8, uint8_t),  TYPE_ENTRIES(PP_U16, uint16_t), TYPE_ENTRIES(PP_U32, uint32_t),
    TYPE_ENTRIES(PP_U64, uint64_t)};
