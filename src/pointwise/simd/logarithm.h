/** Logarithms of f32 cells, in plain arithmetic that vectorises and gives equal bits everywhere.
 *  Powers of ten give round decibels. Part of kernels.c. */

#include "pointwise/simd/natural_log.h"

#define DECIBELS_PER_LN 4.342944819032518 /* 10 / ln 10 */

/* `factor` ln x, for an x that is normal and positive, infinite or NaN. The method is the same, in
 * f32. The exponent's term is split so that its large part is exact, which leaves one rounding
 * that matters. */
PP_INLINE float scaled_log(float x, double factor) {
    const float per_octave = (float)(int)(factor * LN_2 * 4096) / 4096;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const uint32_t biased = (bits + (0x3f800000U - 0x3f3504f3U)) >> 23;
    const uint32_t m_bits = bits - ((biased - 127) << 23);
    float m;
    memcpy(&m, &m_bits, sizeof m);
    const float e = (float)((int32_t)biased - 127), s = (m - 1) / (m + 1), z = s * s;
    const float series = ((float)(factor * 2) + z * (float)(factor * 2 / 3)) +
                         z * z * ((float)(factor * 2 / 5) + z * (float)(factor * 2 / 7));
    const float result =
        e * per_octave + (e * (float)(factor * LN_2 - (double)per_octave) + s * series);
    return x < INFINITY ? result : x;
}

/* The result is `factor` ln x^`degree`, and the floor applies to x^`degree`. A usual floor keeps
 * zeros and subnormal numbers from the logarithm, which can then be in f32. Any other may be a
 * subnormal double, and is scaled up for its own logarithm. */
#define LOGARITHM(name, factor, degree)                                                            \
    static void name##_f32(void *restrict dst, const void *restrict src, size_t cells,             \
                           const pp_number *number) {                                              \
        const double floor = number->value;                                                        \
        if (floor >= (double)FLT_MIN && floor <= (double)FLT_MAX) {                                \
            const float least = (float)((degree) == 2 ? sqrt(floor) : floor);                      \
            EACH_CELL(i, cells, sizeof(float), float x = ((const float *)src)[i];                  \
                      x = (degree) == 2 ? fabsf(x) : x;                                            \
                      ((float *)dst)[i] = scaled_log(AT_LEAST(x, least), (degree) * (factor)))     \
            return;                                                                                \
        }                                                                                          \
        const bool tiny = floor < DBL_MIN;                                                         \
        const double least = natural_log(tiny ? floor * 0x1p64 : floor) - (tiny ? 64 * LN_2 : 0);  \
        EACH_CELL(i, cells, sizeof(float), double x = ((const float *)src)[i];                     \
                  x = (degree) == 2 ? x * x : x; const double ln = natural_log(x);                 \
                  ((float *)dst)[i] = (float)((factor) * (x < floor ? least : ln)))                \
    }

LOGARITHM(log, 1, 1)
LOGARITHM(power_db, DECIBELS_PER_LN, 1)
LOGARITHM(amplitude_db, DECIBELS_PER_LN, 2)

const pp_log_kernels PP_PASTE(pp_log_kernels, PP_ISA) = {
    .log = log_f32, .power_db = power_db_f32, .amplitude_db = amplitude_db_f32};
