#include "kernels/cells.h"

#include <math.h>

uint64_t cell_bits(const void *cells, pp_dtype dtype, size_t i) {
    switch (pp_dtype_bytes(dtype)) {
    case 1: return ((const uint8_t *)cells)[i];
    case 2: return ((const uint16_t *)cells)[i];
    case 4: return ((const uint32_t *)cells)[i];
    default: return ((const uint64_t *)cells)[i];
    }
}

void set_cell_bits(void *cells, pp_dtype dtype, size_t i, uint64_t bits) {
    switch (pp_dtype_bytes(dtype)) {
    case 1: ((uint8_t *)cells)[i] = (uint8_t)bits; break;
    case 2: ((uint16_t *)cells)[i] = (uint16_t)bits; break;
    case 4: ((uint32_t *)cells)[i] = (uint32_t)bits; break;
    default: ((uint64_t *)cells)[i] = bits;
    }
}

uint64_t sign_bit(pp_dtype dtype) {
    return UINT64_C(1) << (8 * pp_dtype_bytes(dtype) - 1);
}

/* The lowest bit of the exponent. */
static uint64_t least_normal_bits(pp_dtype floats) {
    return UINT64_C(1) << (floats == PP_F16 ? 10 : floats == PP_F32 ? 23 : 52);
}

uint64_t infinity_bits(pp_dtype floats) {
    return sign_bit(floats) - least_normal_bits(floats);
}

bool is_nan_cell(pp_dtype dtype, uint64_t bits) {
    return pp_is_float(dtype) && (bits & ~sign_bit(dtype)) > infinity_bits(dtype);
}

bool is_zero_cell(pp_dtype dtype, uint64_t bits) {
    return pp_is_float(dtype) && (bits & ~sign_bit(dtype)) == 0;
}

static uint64_t extreme_bits(struct dice *dice, pp_dtype dtype) {
    const uint64_t sign = sign_bit(dtype);
    if (!pp_is_float(dtype))
        return PICK(dice, uint64_t, 0, 1, UINT64_MAX, UINT64_MAX - 1, sign, sign - 1, sign + 1);
    const uint64_t infinity = infinity_bits(dtype), normal = least_normal_bits(dtype);
    const uint64_t size = PICK(dice, uint64_t, 0, 0, 1, normal - 1, normal, infinity - 1, infinity,
                               infinity + 1, infinity + normal / 2, sign - 1);
    return size | (chance(dice, 50) ? sign : 0);
}

/* A float from 1/16 to 4096 of either sign, so that a sum of them rounds at every addition. */
static uint64_t ordinary_float_bits(pp_dtype floats, uint64_t random) {
    const uint64_t binade = least_normal_bits(floats), one = infinity_bits(floats) / 2 & -binade;
    return (one - 4 * binade + (random & (16 * binade - 1))) | (random & sign_bit(floats));
}

void fill_cells(void *cells, pp_dtype dtype, size_t count) {
    struct dice *dice = trial_dice();
    const bool is_ordinary = pp_is_float(dtype) && !sometimes(15), has_ties = sometimes(25);
    const unsigned extremes_in_256 = sometimes(50) ? PICK(dice, unsigned, 1, 8, 128, 256) : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = dice->next_bits(dice);
        const bool is_extreme = extremes_in_256 && dice->next_bits(dice) % 256 < extremes_in_256;
        if (has_ties) bits = bits % 4 * UINT64_C(0x9e3779b97f4a7c15);
        if (is_ordinary) bits = ordinary_float_bits(dtype, bits);
        set_cell_bits(cells, dtype, i, is_extreme ? extreme_bits(dice, dtype) : bits);
    }
}

double draw_number(void) {
    struct dice *dice = trial_dice();
    if (is_benchmark()) return 3;
    const double sign = chance(dice, 30) ? -1 : 1;
    if (chance(dice, 25))
        return sign * PICK(dice, double, 0, 1, 1e-42, 1e-310, 1e30, 1e300, INFINITY, NAN);
    const double whole = (double)roll_size(dice, 0, chance(dice, 70) ? 300 : INT64_C(1) << 33);
    return sign * (whole + PICK(dice, double, 0, 0, 0.1, 0.5, 0.75));
}
