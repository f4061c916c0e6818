/** Logarithms of f32 cells, in plain arithmetic that vectorises and gives equal bits everywhere.
 *  They are computed in double, so that round inputs give round decibels. Part of kernels.c. */

#define LN_2 0.6931471805599453
#define DECIBELS_PER_LN 4.342944819032518 /* 10 / ln 10 */

/* `x` must not be subnormal. As a double, no f32 is, and nor is its square. */
PP_INLINE double natural_log(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    /* Split x into 2^e m, with m from sqrt(1/2) up to sqrt(2). Vectors cannot convert 64-bit
     * integers, so the biased e goes into the low bits of the double 2^52, and that is subtracted
     * later. */
    const uint64_t biased = (bits + (0x3ff0000000000000U - 0x3fe6a09e667f3bcdU)) >> 52;
    const uint64_t m_bits = bits - ((biased - 1023) << 52);
    const uint64_t e_bits = biased | 0x4330000000000000U;
    double m, e;
    memcpy(&m, &m_bits, sizeof m);
    memcpy(&e, &e_bits, sizeof e);
    /* ln m = 2 atanh s, as a series. */
    const double s = (m - 1) / (m + 1);
    const double z = s * s;
    const double series =
        2 + z * (2. / 3 + z * (2. / 5 + z * (2. / 7 + z * (2. / 9 + z * (2. / 11)))));
    double result = (e - (0x1p52 + 1023)) * LN_2 + s * series;
    result = x < (double)INFINITY ? result : x;
    result = x == 0 ? -(double)INFINITY : result;
    return x < 0 ? (double)NAN : result;
}

/* `floor` may be a subnormal double, and is then scaled up for its own logarithm. */
#define LOGARITHM(name, factor, of)                                                                \
    static void name##_f32(void *restrict dst, const void *restrict src, size_t cells,             \
                           const pp_number *number) {                                              \
        const double floor = number->value;                                                        \
        const bool tiny = floor < DBL_MIN;                                                         \
        const double least = natural_log(tiny ? floor * 0x1p64 : floor) - (tiny ? 64 * LN_2 : 0);  \
        EACH_CELL(i, cells, sizeof(float), const double x = ((const float *)src)[i];               \
                  const double ln = natural_log(of);                                               \
                  ((float *)dst)[i] = (float)((factor) * ((of) < floor ? least : ln)))             \
    }

LOGARITHM(log, 1, x)
LOGARITHM(power_db, DECIBELS_PER_LN, x)
LOGARITHM(amplitude_db, DECIBELS_PER_LN, x *x)

const pp_log_kernels PP_PASTE(pp_log_kernels, PP_ISA) = {
    .log = log_f32, .power_db = power_db_f32, .amplitude_db = amplitude_db_f32};
