/** ln x in plain arithmetic, to about 5e-11 of itself: enough for any result that ends as an
 *  f32. */
#ifndef PP_POINTWISE_SIMD_NATURAL_LOG_H
#define PP_POINTWISE_SIMD_NATURAL_LOG_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/compiler.h"

#define LN_2 0.6931471805599453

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

#endif
