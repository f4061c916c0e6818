/** The kernels of missing values, for one instruction set. */
#include "pool/gap_kernels.h"

#include <math.h>

#include "core/simd/cells.h"

#define GAP_KERNELS(name, type)                                                                    \
    static void replace_nan_##name(void *out, const void *in, size_t cells,                        \
                                   const pp_number *number) {                                      \
        type *dst = out;                                                                           \
        const type *src = in, instead = (type)number->value;                                       \
        EACH_CELL(i, cells, sizeof(type), dst[i] = src[i] != src[i] ? instead : src[i])            \
    }                                                                                              \
    static void weigh_##name(void *out, const void *in, size_t cells, const pp_number *number) {   \
        type *dst = out;                                                                           \
        const type *src = in, of_nan = (type)number->value;                                        \
        EACH_CELL(i, cells, sizeof(type), dst[i] = src[i] != src[i] ? of_nan : 1)                  \
    }                                                                                              \
    PP_INLINE void by_count_##name(type *dst, const type *values, const type *counts,              \
                                   size_t cells, type least, bool divides) {                       \
        EACH_CELL(i, cells, sizeof(type), const type divisor = counts[i] > 1 ? counts[i] : 1;      \
                  const type value = divides ? values[i] / divisor : values[i];                    \
                  dst[i] = counts[i] < least ? (type)NAN : value)                                  \
    }                                                                                              \
    static void keep_##name(void *dst, const void *values, const void *counts, size_t cells,       \
                            double least) {                                                        \
        by_count_##name(dst, values, counts, cells, (type)least, false);                           \
    }                                                                                              \
    static void divide_##name(void *dst, const void *values, const void *counts, size_t cells,     \
                              double least) {                                                      \
        by_count_##name(dst, values, counts, cells, (type)least, true);                            \
    }
GAP_KERNELS(f32, float)
GAP_KERNELS(f64, double)

#define GAP_TABLE(name)                                                                            \
    {                                                                                              \
        .replace_nan = replace_nan_##name, .weigh = weigh_##name, .keep = keep_##name,             \
        .divide = divide_##name                                                                    \
    }
const pp_gap_kernels PP_PASTE(pp_gap_kernels, PP_ISA) = {.f32 = GAP_TABLE(f32),
                                                         .f64 = GAP_TABLE(f64)};
