/** Turns sums into means. An integer mean is the exact one, with ties rounded away from zero.
 *  Vectors cannot divide integers, so most of these kernels multiply by a reciprocal, and say why
 *  that is still exact. Part of type_template.h. */

#if IS_FLOAT
static void FN(divide)(void *restrict dst, const void *sums, size_t cells, int64_t count,
                       const void *divisors) {
    CELL *means = dst;
    const CELL *x = sums;
    const CELL by = (CELL)count;
    if (divisors) {
        EACH_CELL(i, cells, sizeof(CELL), means[i] = x[i] / (by * ((const CELL *)divisors)[i]))
    } else if ((count & (count - 1)) == 0) {
        const CELL exact_reciprocal = 1 / by;
        EACH_CELL(i, cells, sizeof(CELL), means[i] = x[i] * exact_reciprocal)
    } else {
        EACH_CELL(i, cells, sizeof(CELL), means[i] = x[i] / by)
    }
}

#ifdef HAS_FLOAT_MEANS
/* For a pool that adds small integers in place of their casts. `real` holds a sum and a divisor. */
#define FLOAT_MEAN(name, sum_type, real)                                                           \
    static void FN(name)(void *restrict dst, const void *sums, size_t cells, int64_t count,        \
                         const void *divisors) {                                                   \
        const sum_type *x = sums, *each = divisors;                                                \
        const real by = (real)count;                                                               \
        if (each) {                                                                                \
            EACH_CELL(i, cells, sizeof(CELL),                                                      \
                      ((CELL *)dst)[i] = (CELL)((real)x[i] / (by * (real)each[i])))                \
        } else {                                                                                   \
            EACH_CELL(i, cells, sizeof(CELL), ((CELL *)dst)[i] = (CELL)((real)x[i] / by))          \
        }                                                                                          \
    }
FLOAT_MEAN(mean_of_i16, int16_t, float)
FLOAT_MEAN(mean_of_i32, int32_t, float)
FLOAT_MEAN(mean_of_f64, double, double)
#undef FLOAT_MEAN
#endif
#elif defined(HOLDS_SUMS)
static void FN(divide)(void *dst, const void *sums, size_t cells, int64_t count,
                       const void *divisors) {
    for (size_t i = 0; i < cells; i++) {
        const int64_t by = divisors ? count * ((const CELL *)divisors)[i] : count;
        ((CELL *)dst)[i] = pp_round_div(((const CELL *)sums)[i], by);
    }
}
#else
/* For whole sums below 2^49, as the planner ensures. quick_mean, below, says why it is exact. */
PP_INLINE CELL FN(wide_mean)(double sum, double reciprocal) {
    const double quotient = sum * reciprocal;
    const double over_half = 0.5 + reciprocal / 4;
    return (CELL)(quotient + (LOWEST ? copysign(over_half, quotient) : over_half));
}

static void FN(mean_of_f64)(void *restrict dst, const void *sums, size_t cells, int64_t count,
                            const void *divisors) {
    const double *x = sums;
    if (divisors) {
        EACH_CELL(i, cells, sizeof(CELL),
                  ((CELL *)dst)[i] =
                      FN(wide_mean)(x[i], 1 / ((double)count * ((const double *)divisors)[i])))
        return;
    }
    const double reciprocal = 1 / (double)count;
    EACH_CELL(i, cells, sizeof(CELL), ((CELL *)dst)[i] = FN(wide_mean)(x[i], reciprocal))
}

#if HIGHEST <= UINT16_MAX
/* For any sum. The estimate is the rounded mean or one less, and the remainder tells which. */
PP_INLINE CELL FN(mean)(int32_t sum, int32_t count, float reciprocal) {
    const int32_t size = LOWEST && sum < 0 ? -sum : sum;
    int32_t mean = (int32_t)((float)size * reciprocal + 0.25F);
    mean += (int32_t)((uint32_t)size - (uint32_t)mean * (uint32_t)count) >= count - count / 2;
    return (CELL)(LOWEST && sum < 0 ? -mean : mean);
}

/* For sums up to QUICK_MEAN_SUM. The three roundings then move the quotient by less than 1 / (4
 * count), and an exact quotient is either a tie or at least twice that far from one. So adding a
 * half plus 1 / (4 count), and truncating, is always right. */
#define QUICK_MEAN_SUM (1 << 20)
PP_INLINE CELL FN(quick_mean)(int32_t sum, float reciprocal) {
    const float over_half = 0.5F + reciprocal / 4;
    const float quotient = (float)sum * reciprocal;
    return (CELL)(int32_t)(quotient + (LOWEST ? copysignf(over_half, quotient) : over_half));
}

#define MEANS_WITH_DIVISORS(sum_type)                                                              \
    EACH_CELL(i, cells, sizeof(CELL),                                                              \
              const int32_t by = (int32_t)count * ((const sum_type *)divisors)[i];                 \
              ((CELL *)dst)[i] = FN(mean)(((const sum_type *)sums)[i], by, 1 / (float)by))

static void FN(mean_of_i32)(void *restrict dst, const void *sums, size_t cells, int64_t count,
                            const void *divisors) {
    if (divisors) {
        MEANS_WITH_DIVISORS(int32_t)
        return;
    }
    const float reciprocal = 1 / (float)count;
    if (count <= QUICK_MEAN_SUM / (HIGHEST + 1)) {
        EACH_CELL(i, cells, sizeof(CELL),
                  ((CELL *)dst)[i] = FN(quick_mean)(((const int32_t *)sums)[i], reciprocal))
        return;
    }
    EACH_CELL(i, cells, sizeof(CELL),
              ((CELL *)dst)[i] = FN(mean)(((const int32_t *)sums)[i], (int32_t)count, reciprocal))
}

#if HIGHEST <= UINT8_MAX
static void FN(mean_of_i16)(void *restrict dst, const void *sums, size_t cells, int64_t count,
                            const void *divisors) {
    const int16_t *x = sums;
    if (divisors) {
        MEANS_WITH_DIVISORS(int16_t)
    } else if (LOWEST == 0 && count > 1 && cells >= LONG_BLOCK_CELLS(1)) {
        const short_divisor by = short_divisor_of((unsigned)count);
        EACH_CELL(i, cells, 1, ((CELL *)dst)[i] = (CELL)short_quotient((uint16_t)x[i], by))
    } else {
        const float reciprocal = 1 / (float)count;
        EACH_CELL(i, cells, 1, ((CELL *)dst)[i] = FN(quick_mean)(x[i], reciprocal))
    }
}
#endif
#undef MEANS_WITH_DIVISORS
#undef QUICK_MEAN_SUM
#endif
#endif
