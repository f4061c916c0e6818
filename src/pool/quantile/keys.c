#include "pool/quantile/keys.h"

#include <math.h>

#include "core/half.h"
#include "pointwise/kernels.h"

pp_key_format pp_key_format_of(pp_dtype dtype) {
    const size_t bytes = pp_dtype_bytes(dtype);
    const pp_key sign = UINT64_C(1) << (8 * bytes - 1), all = sign | (sign - 1);
    pp_key_format format = {
        .cell_bytes = bytes, .flipped = pp_is_signed(dtype) ? sign : 0, .greatest = all};
    if (!pp_is_float(dtype)) return format;
    const int fraction_bits = dtype == PP_F16 ? 10 : dtype == PP_F32 ? 23 : 52;
    format.flipped_if_negative = sign - 1;
    format.least = (UINT64_C(1) << fraction_bits) - 1;
    format.greatest = all - format.least;
    return format;
}

static pp_key bits_of(const pp_key_format *format, pp_key key) {
    return key ^ format->flipped ^ (key & format->flipped ? 0 : format->flipped_if_negative);
}

static double value_of(const pp_key_format *format, pp_dtype dtype, pp_key key) {
    const union {
        uint64_t bits;
        double f64;
    } wide = {bits_of(format, key)};
    const union {
        uint32_t bits;
        float f32;
    } narrow = {(uint32_t)wide.bits};
    if (dtype == PP_F32) return narrow.f32;
    if (dtype == PP_F64) return wide.f64;
    if (PP_WITH_F16 && dtype == PP_F16) return pp_half_to_float((uint16_t)wide.bits);
    return key < format->flipped ? -(double)(format->flipped - key)
                                 : (double)(key - format->flipped);
}

void pp_store_between_keys(char *cell, const pp_key_format *format, pp_dtype dtype, pp_key low,
                           pp_key high, double part) {
    if (part == 0 || low == high) {
        const pp_key bits = bits_of(format, low);
        if (format->cell_bytes == 1) *(uint8_t *)cell = (uint8_t)bits;
        if (format->cell_bytes == 2) *(uint16_t *)cell = (uint16_t)bits;
        if (format->cell_bytes == 4) *(uint32_t *)cell = (uint32_t)bits;
        if (format->cell_bytes == 8) *(uint64_t *)cell = bits;
        return;
    }
    const double from = value_of(format, dtype, low), to = value_of(format, dtype, high);
    /* Two 64-bit integers can differ and yet be one double. */
    const double value =
        pp_is_float(dtype) ? pp_between(from, to, part) : (1 - part) * from + part * to;
    if (dtype == PP_F32) {
        *(float *)cell = (float)value;
    } else if (dtype == PP_F64) {
        *(double *)cell = value;
    } else {
        pp_store_number(cell, dtype, value);
    }
}

bool pp_store_unranked(char *cell, const pp_quantile_rule *rule, size_t numbers, size_t nans) {
    const bool gives_nan = pp_gives_nan(rule, numbers, nans);
    if (numbers && !gives_nan) return false;
    pp_store_number(cell, rule->dtype, gives_nan ? NAN : 0);
    return true;
}
