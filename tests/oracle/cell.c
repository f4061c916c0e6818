#include "oracle/cell.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define LIMB INT64_C(0x100000000)

struct precision precision_of(pp_dtype dtype) {
    if (dtype == PP_F64) return (struct precision){1e-12, DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
    return (struct precision){4e-6, FLT_MAX, FLT_MIN, FLT_TRUE_MIN};
}

/* The power of two that is one step between the f16 values around a finite `value`. */
static int half_step_exponent(double value) {
    return fabs(value) < 0x1p-14 ? -24 : ilogb(value) - 10;
}

double round_to(pp_dtype dtype, double value) {
    if (dtype == PP_F32) return (float)value;
    if (dtype == PP_F64 || !isfinite(value)) return value;
    if (fabs(value) >= 65520) return copysign(INFINITY, value);
    int exponent = half_step_exponent(value);
    return ldexp(nearbyint(ldexp(value, -exponent)), exponent);
}

range range_between(pp_dtype dtype, double a, double b) {
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b) ? exactly(NAN) : ANY_FLOAT;
    range x = {round_to(dtype, a < b ? a : b), round_to(dtype, a < b ? b : a)};
    return is_exact(x) || (isfinite(x.low) && isfinite(x.high)) ? x : ANY_FLOAT;
}

static double half_to_double(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023), size;
    if (exponent == 31)
        size = fraction == 0 ? INFINITY : NAN;
    else
        size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static uint64_t half_bits(double value) {
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = half_step_exponent(value);
    return sign | (((uint64_t)(exponent + 24) << 10) + (uint64_t)ldexp(fabs(value), -exponent));
}

whole whole_from_parts(bool negative, uint64_t magnitude) {
    whole x = {.upper = (int64_t)(magnitude >> 32), .lower = (uint32_t)magnitude};
    return negative ? whole_negate(x) : x;
}

whole whole_nearest(double value) {
    if (isnan(value)) return (whole){0};
    /* The bound is far past every type, so it saturates alike. */
    double size = fmin(round_size(fabs(value)), 0x1p80);
    double upper = floor(size / 0x1p32);
    whole x = {.upper = (int64_t)upper, .lower = (uint32_t)(size - upper * 0x1p32)};
    return value < 0 ? whole_negate(x) : x;
}

double whole_to_double(whole x) {
    return (double)x.upper * 0x1p32 + x.lower;
}

whole whole_add(whole a, whole b) {
    int64_t lower = (int64_t)a.lower + b.lower;
    return (whole){a.upper + b.upper + lower / LIMB, (uint32_t)lower, a.any || b.any};
}

whole whole_negate(whole x) {
    return (whole){-x.upper - (x.lower != 0), 0 - x.lower, x.any};
}

whole whole_abs(whole x) {
    return x.upper < 0 ? whole_negate(x) : x;
}

whole whole_divide(whole x, int64_t divisor) {
    whole size = whole_add(whole_abs(x), (whole){.lower = (uint32_t)(divisor / 2)});
    int64_t rest = size.upper % divisor * LIMB + size.lower;
    whole quotient = {size.upper / divisor, (uint32_t)(rest / divisor), x.any};
    return x.upper < 0 ? whole_negate(quotient) : quotient;
}

int whole_compare(whole a, whole b) {
    if (a.upper != b.upper) return a.upper < b.upper ? -1 : 1;
    return (a.lower > b.lower) - (a.lower < b.lower);
}

whole whole_lowest(pp_dtype dtype) {
    return whole_from_parts(true,
                            is_signed(dtype) ? UINT64_C(1) << (8 * cell_bytes(dtype) - 1) : 0);
}

whole whole_highest(pp_dtype dtype) {
    return whole_from_parts(false, UINT64_MAX >> (64 - 8 * cell_bytes(dtype) + is_signed(dtype)));
}

whole whole_saturate(pp_dtype dtype, whole x) {
    if (x.any) return x;
    whole limit = x.upper < 0 ? whole_lowest(dtype) : whole_highest(dtype);
    return whole_compare(whole_abs(x), whole_abs(limit)) > 0 ? limit : x;
}

size_t cell_bytes(pp_dtype dtype) {
    switch (dtype) {
    case PP_I8:
    case PP_U8: return 1;
    case PP_F16:
    case PP_I16:
    case PP_U16: return 2;
    case PP_F32:
    case PP_I32:
    case PP_U32: return 4;
    default: return 8;
    }
}

cell cell_from_double(pp_dtype dtype, double value) {
    if (is_float(dtype)) return (cell){.range = exactly(round_to(dtype, value))};
    return (cell){.whole = whole_saturate(dtype, whole_nearest(value))};
}

cell cell_any(pp_dtype dtype) {
    return is_float(dtype) ? (cell){.range = ANY_FLOAT} : (cell){.whole = ANY_WHOLE};
}

bool cell_is_any(pp_dtype dtype, cell x) {
    return is_float(dtype) ? is_any(x.range) : x.whole.any;
}

typedef union stored {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} stored;

cell cell_load(pp_dtype dtype, const void *bytes) {
    size_t size = cell_bytes(dtype);
    stored x = {.u64 = 0};
    memcpy(&x, bytes, size);
    if (dtype == PP_F16) return (cell){.range = exactly(half_to_double(x.u16))};
    if (dtype == PP_F32) return (cell){.range = exactly(x.f32)};
    if (dtype == PP_F64) return (cell){.range = exactly(x.f64)};
    uint64_t bits = size == 1 ? x.u8 : size == 2 ? x.u16 : size == 4 ? x.u32 : x.u64;
    uint64_t mask = UINT64_MAX >> (64 - 8 * size);
    bool negative = is_signed(dtype) && bits > mask / 2;
    return (cell){.whole = whole_from_parts(negative, negative ? (0 - bits) & mask : bits)};
}

static uint64_t twos_complement(whole x) {
    return (uint64_t)x.upper << 32 | x.lower;
}

static stored stored_bits(size_t size, uint64_t bits) {
    if (size == 1) return (stored){.u8 = (uint8_t)bits};
    if (size == 2) return (stored){.u16 = (uint16_t)bits};
    return size == 4 ? (stored){.u32 = (uint32_t)bits} : (stored){.u64 = bits};
}

void cell_store(pp_dtype dtype, cell exact, void *bytes) {
    size_t size = cell_bytes(dtype);
    stored x;
    switch (dtype) {
    case PP_F16: x = stored_bits(size, half_bits(exact.range.low)); break;
    case PP_F32: x.f32 = (float)exact.range.low; break;
    case PP_F64: x.f64 = exact.range.low; break;
    default: x = stored_bits(size, twos_complement(exact.whole)); break;
    }
    memcpy(bytes, &x, size);
}

bool cell_admits(pp_dtype dtype, cell allowed, cell exact) {
    if (cell_is_any(dtype, allowed)) return true;
    if (!is_float(dtype)) return whole_compare(allowed.whole, exact.whole) == 0;
    if (isnan(allowed.range.low)) return isnan(exact.range.low);
    return allowed.range.low <= exact.range.low && exact.range.low <= allowed.range.high;
}

const char *cell_print(pp_dtype dtype, cell x, char text[CELL_TEXT_BYTES]) {
    if (!is_float(dtype))
        snprintf(text, CELL_TEXT_BYTES, "%s%" PRIu64, x.whole.upper < 0 ? "-" : "",
                 twos_complement(whole_abs(x.whole)));
    else if (is_exact(x.range))
        snprintf(text, CELL_TEXT_BYTES, "%.17g", x.range.low);
    else
        snprintf(text, CELL_TEXT_BYTES, "%.17g to %.17g", x.range.low, x.range.high);
    return text;
}
