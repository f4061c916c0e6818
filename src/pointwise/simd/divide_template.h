/** Turns sums into means, on a type that sums are kept in. Part of type_template.h. */

#if IS_FLOAT
static void FN(divide)(void *dst, const void *sums, size_t cells, int64_t count,
                       const void *divisors) {
    CELL *means = dst;
    const CELL *x = sums;
    const CELL by = (CELL)count;
    if (divisors) {
        for (size_t i = 0; i < cells; i++)
            means[i] = x[i] / (by * ((const CELL *)divisors)[i]);
    } else if ((count & (count - 1)) == 0) {
        const CELL exact_reciprocal = 1 / by;
        for (size_t i = 0; i < cells; i++)
            means[i] = x[i] * exact_reciprocal;
    } else {
        for (size_t i = 0; i < cells; i++)
            means[i] = x[i] / by;
    }
}
#elif defined(WIDE)
/* A quotient of integers is a tie, or further from one than REAL's error at these sizes. */
PP_INLINE CELL FN(nearest)(REAL quotient) {
    return (CELL)(quotient + (quotient < 0 ? (REAL)-0.5 : (REAL)0.5));
}

static void FN(divide)(void *dst, const void *sums, size_t cells, int64_t count,
                       const void *divisors) {
    CELL *means = dst;
    const CELL *x = sums;
    const REAL by = (REAL)count;
    if (divisors) {
        for (size_t i = 0; i < cells; i++) {
            means[i] = FN(nearest)((REAL)x[i] / (by * (REAL)((const CELL *)divisors)[i]));
        }
    } else if (sizeof(CELL) == 2 && count > 1) {
        divide_short(dst, sums, cells, (unsigned)count);
    } else {
        /* A slightly large reciprocal lifts the ties over the line, and nothing else. */
        const REAL reciprocal = (1 + (sizeof(REAL) == 4 ? (REAL)0x1p-20 : (REAL)0x1p-45)) / by;
        for (size_t i = 0; i < cells; i++)
            means[i] = FN(nearest)((REAL)x[i] * reciprocal);
    }
}
#else
static void FN(divide)(void *dst, const void *sums, size_t cells, int64_t count,
                       const void *divisors) {
    for (size_t i = 0; i < cells; i++) {
        const int64_t by = divisors ? count * ((const CELL *)divisors)[i] : count;
        ((CELL *)dst)[i] = pp_round_div(((const CELL *)sums)[i], by);
    }
}
#endif
