/* What the oracle knows of one cell: the values that a right engine may give for it.
 * Nothing here uses long double or a 128-bit type, which differ between targets. */
#ifndef TESTS_ORACLE_CELL_H
#define TESTS_ORACLE_CELL_H

#include "pulsepool/types.h"

#include <math.h>

/* A float cell: one value (which may be NaN or infinite), finite bounds, or ANY_FLOAT. */
typedef struct range {
    double low, high;
} range;

/* An integer cell, upper * 2^32 + lower, with room to add 64-bit values exactly. */
typedef struct whole {
    int64_t upper;
    uint32_t lower;
    bool any;
} whole;

typedef union cell {
    range range;
    whole whole;
} cell;

/* Where nothing is promised, as after an overflow. ANY_FLOAT admits NaN too. */
#define ANY_FLOAT ((range){-INFINITY, INFINITY})
#define ANY_WHOLE ((whole){.any = true})

static inline bool is_float(pp_dtype dtype) {
    return dtype == PP_F16 || dtype == PP_F32 || dtype == PP_F64;
}

static inline bool is_signed(pp_dtype dtype) {
    return dtype >= PP_I8 && dtype <= PP_I64;
}

static inline range exactly(double value) {
    return (range){value, value};
}

static inline bool is_exact(range x) {
    return !(x.low < x.high);
}

static inline bool is_any(range x) {
    return x.low == -INFINITY && x.high == INFINITY;
}

/* The arithmetic that a float type is summed in: f16 uses that of f32. */
struct precision {
    double tolerance, largest, least_normal, least;
};

struct precision precision_of(pp_dtype dtype);
double round_to(pp_dtype dtype, double value);

/* The values of `dtype` that anything between a and b, in either order, rounds to. */
range range_between(pp_dtype dtype, double a, double b);

whole whole_from_parts(bool negative, uint64_t magnitude);
whole whole_nearest(double value); /* ties away from zero; NaN is 0 */
double whole_to_double(whole x);
whole whole_add(whole a, whole b);
whole whole_negate(whole x);
whole whole_abs(whole x);
whole whole_divide(whole x, int64_t divisor); /* ties away from zero; the divisor is under 2^31 */
int whole_compare(whole a, whole b);
whole whole_lowest(pp_dtype dtype);
whole whole_highest(pp_dtype dtype);
whole whole_saturate(pp_dtype dtype, whole x);

size_t cell_bytes(pp_dtype dtype);
cell cell_from_double(pp_dtype dtype, double value);
cell cell_any(pp_dtype dtype);
bool cell_is_any(pp_dtype dtype, cell x);
cell cell_load(pp_dtype dtype, const void *bytes);
void cell_store(pp_dtype dtype, cell exact, void *bytes);

/* The two zeros count as one value, and so do all NaNs. */
bool cell_admits(pp_dtype dtype, cell allowed, cell exact);

enum { CELL_TEXT_BYTES = 64 };
const char *cell_print(pp_dtype dtype, cell x, char text[CELL_TEXT_BYTES]);

/* round, of what is not negative. MinGW's takes the double just below 0.5 to 1. */
static inline double round_size(double size) {
    const double below = floor(size);
    return size - below >= 0.5 ? below + 1 : below;
}

#endif
