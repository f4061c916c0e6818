/** Rounded division of 15-bit sums by 2 to 255, with an exact reciprocal (Granlund and Montgomery).
 *  The shift is a multiplication too, which keeps a vectorised loop in 16-bit lanes. */
#ifndef PP_POINTWISE_SIMD_SHORT_DIVISOR_H
#define PP_POINTWISE_SIMD_SHORT_DIVISOR_H

#include <stdint.h>

#include "core/compiler.h"

typedef struct short_divisor {
    uint16_t half, reciprocal, shift;
} short_divisor;

PP_INLINE short_divisor short_divisor_of(unsigned count) {
    unsigned bits = 1;
    while (1U << bits < count)
        bits++;
    /* Without volatile, the compiler undoes the narrowing to 16 bits, and multiplies in 32. */
    const volatile uint16_t reciprocal = (uint16_t)(((1U << (15 + bits)) + count - 1) / count);
    const volatile uint16_t shift = (uint16_t)(1U << (16 - bits));
    return (short_divisor){.half = (uint16_t)(count / 2), .reciprocal = reciprocal, .shift = shift};
}

PP_INLINE uint16_t high_product(uint16_t a, uint16_t b) {
    return (uint16_t)((uint32_t)a * b >> 16);
}

PP_INLINE uint16_t short_quotient(uint16_t sum, short_divisor by) {
    return high_product(high_product((uint16_t)(2 * (sum + by.half)), by.reciprocal), by.shift);
}

#endif
