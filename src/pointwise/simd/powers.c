/** exp and pow, in plain arithmetic that vectorises and gives equal bits everywhere. The build
 *  compiles this once for each instruction set, as PP_ISA. */
#include "pointwise/powers.h"

#include "core/simd/cells.h"
#include "pointwise/simd/natural_log.h"

/* Beyond these, e^x is 0 or infinite as an f32. */
#define LEAST_EXPONENT (-104)
#define MOST_EXPONENT 89

/* Both exponentials split x into n ln 2 + r, and take the series of e^r. Adding one of these rounds
 * x / ln 2 to n, and leaves n in the sum's low bits. */
#define F32_ROUNDER 0x1.8p23F
#define F64_ROUNDER 0x1.8p52

PP_INLINE float f32_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

PP_INLINE uint32_t bits_of_f32(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PP_INLINE float exponential_f32(float given) {
    /* A result that underflows would be slow, so it is worked out as e^0 and dropped. */
    const bool is_zero = given < LEAST_EXPONENT;
    const float x = is_zero ? 0 : given > MOST_EXPONENT ? MOST_EXPONENT : given;
    const float rounded = x * (float)(1 / LN_2) + F32_ROUNDER, n = rounded - F32_ROUNDER;
    /* The first part of ln 2 has few enough bits for its product to be exact. */
    const float r = (x - n * 0x1.63p-1F) - n * (float)(LN_2 - 0x1.63p-1), z = r * r;
    const float tail = (1.F / 2 + r * (1.F / 6)) +
                       z * ((1.F / 24 + r * (1.F / 120)) + z * (1.F / 720 + r * (1.F / 5040)));
    /* 2^n can be out of an f32's range, so it goes in as two factors. */
    const uint32_t biased = bits_of_f32(rounded) - bits_of_f32(F32_ROUNDER) + 2 * 127;
    const float result = (1 + (r + z * tail)) * f32_from_bits(biased / 2 << 23) *
                         f32_from_bits((biased - biased / 2) << 23);
    return is_zero ? 0 : result;
}

static void exp_f32(void *restrict dst, const void *restrict src, size_t cells,
                    const pp_number *number) {
    (void)number;
    EACH_CELL(i, cells, sizeof(float), ((float *)dst)[i] = exponential_f32(((const float *)src)[i]))
}

/* To 3e-10 of itself, within an f32's range. */
PP_INLINE double exponential(double given) {
    const double x = given > MOST_EXPONENT ? MOST_EXPONENT : given;
    const double rounded = x * (1 / LN_2) + F64_ROUNDER;
    const double r = x - (rounded - F64_ROUNDER) * LN_2, z = r * r;
    const double high =
        (1. / 24 + r * (1. / 120)) + z * (1. / 720 + r * (1. / 5040) + z * (1. / 40320));
    const double series = (1 + r) + z * ((1. / 2 + r * (1. / 6)) + z * high);
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return given < LEAST_EXPONENT ? 0 : series * scale;
}

/* x^p = e^(p ln |x|), with the sign or the NaN that a negative x gives. It is in f64, where the
 * logarithm can be multiplied by any p, and an exact power such as 3^3 comes out exact. The two
 * halves have a loop each: together they are too long for a processor to overlap their turns. */
static void power_by_logarithm(float *restrict dst, const float *restrict src, size_t cells,
                               double p) {
    enum { TILE_CELLS = 64 };
    const bool is_whole = floor(p) == p;
    const uint32_t odd_sign = is_whole && floor(p / 2) != p / 2 ? bits_of_f32(-0.F) : 0;
    const float if_negative = is_whole ? 0 : NAN;
    double exponents[TILE_CELLS];
    for (size_t count; cells; cells -= count, src += count, dst += count) {
        count = cells < TILE_CELLS ? cells : TILE_CELLS;
        EACH_CELL(i, count, sizeof(float), exponents[i] = p * natural_log((double)fabsf(src[i])))
        EACH_CELL(i, count, sizeof(float), const float x = src[i];
                  const float y =
                      (float)exponential(exponents[i]) + (x < 0 && x > -INFINITY ? if_negative : 0);
                  dst[i] = f32_from_bits(bits_of_f32(y) | (bits_of_f32(x) & odd_sign)))
    }
}

/* These two have exactly rounded instructions. A square root differs from pow at -inf. */
static pp_map_kernel *exact_kernel(pp_dtype dtype, double p) {
    const pp_type_kernels *kernels = PP_PASTE(pp_pointwise_kernels, PP_ISA).types[dtype];
    return p == -1 ? kernels->reciprocal : p == 2 ? kernels->square : NULL;
}

static void pow_f32(void *restrict dst, const void *restrict src, size_t cells,
                    const pp_number *number) {
    const double p = number->value;
    pp_map_kernel *exact = exact_kernel(PP_F32, p);
    if (exact) {
        exact(dst, src, cells, NULL);
    } else if (p == 0 || isinf(p)) {
        /* p ln x could be 0 times infinity. */
        for (size_t i = 0; i < cells; i++)
            ((float *)dst)[i] = (float)pow((double)((const float *)src)[i], p);
    } else {
        power_by_logarithm(dst, src, cells, p);
    }
}

static void pow_f64(void *dst, const void *src, size_t cells, const pp_number *number) {
    pp_map_kernel *exact = exact_kernel(PP_F64, number->value);
    if (exact) exact(dst, src, cells, NULL);
    for (size_t i = 0; !exact && i < cells; i++)
        ((double *)dst)[i] = pow(((const double *)src)[i], number->value);
}

const pp_pow_kernels PP_PASTE(pp_pow_kernels, PP_ISA) = {.f32 = pow_f32, .f64 = pow_f64};
const pp_exp_kernels PP_PASTE(pp_exp_kernels, PP_ISA) = {.f32 = exp_f32};
