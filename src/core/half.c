#include "core/half.h"

#include <math.h>
#include <string.h>

enum { SIGN = 0x8000, INFINITE = 0x7c00, QUIET_NAN = 0x7e00, LEAST_NORMAL = 0x0400 };

float pp_half_to_float(uint16_t half) {
    const uint32_t size = half & 0x7fffU;
    float value = (float)size * 0x1p-24F;
    if (size >= LEAST_NORMAL) {
        const uint32_t rebias = size >= INFINITE ? 255 - 31 : 127 - 15;
        const uint32_t bits = (size << 13) + (rebias << 23);
        memcpy(&value, &bits, sizeof value);
    }
    return half & SIGN ? -value : value;
}

uint16_t pp_half_from_double(double value) {
    const unsigned sign = signbit(value) ? SIGN : 0;
    const double size = fabs(value);
    if (isnan(value)) return QUIET_NAN;
    if (size >= 65520.0) return (uint16_t)(sign | INFINITE);
    if (size < 0x1p-14) return (uint16_t)(sign | (unsigned)rint(size * 0x1p24));

    /* A carry out of the rounded fraction lands in the exponent, where it belongs. */
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits += (UINT64_C(1) << 41) - 1 + (bits >> 42 & 1);
    return (uint16_t)(sign | ((bits >> 42) - ((1023 - 15) << 10)));
}
