#include "pointwise/powers.h"

#include <math.h>

/* f32 is computed in double too: an exponent rounded to f32 would break the error bound. */
static double power(double x, double p) {
    return pow(x, p);
}

static double floored_log(double x, double floor) {
    return log(x < floor ? floor : x);
}

static double power_db(double x, double floor) {
    return 10 * log10(x < floor ? floor : x);
}

/* Not from the square, which leaves the range of a double long before x does. */
static double amplitude_db(double x, double floor) {
    return x * x < floor ? 10 * log10(floor) : 20 * log10(fabs(x));
}

#define MAP(function, type)                                                                        \
    static void function##_##type(void *dst, const void *src, size_t cells,                        \
                                  const pp_number *number) {                                       \
        for (size_t i = 0; i < cells; i++) {                                                       \
            ((type *)dst)[i] = (type)function(((const type *)src)[i], number->value);              \
        }                                                                                          \
    }

MAP(power, float)
MAP(power, double)
MAP(floored_log, double)
MAP(power_db, double)
MAP(amplitude_db, double)

pp_map_kernel *pp_pow_kernel(pp_dtype dtype, double p, pp_isa isa) {
    /* These two have exactly rounded instructions. A square root differs from pow at -inf. */
    if (p == -1) return pp_type_kernels_for(dtype, isa)->reciprocal;
    if (p == 2) return pp_type_kernels_for(dtype, isa)->square;
    return dtype == PP_F32 ? power_float : power_double;
}

pp_map_kernel *pp_log_kernel(pp_dtype dtype, pp_isa isa) {
    return dtype == PP_F32 ? PP_TABLE_FOR(pp_log_kernels, isa)->log : floored_log_double;
}

pp_map_kernel *pp_db_kernel(pp_dtype dtype, bool amplitude, pp_isa isa) {
    const pp_log_kernels *kernels = PP_TABLE_FOR(pp_log_kernels, isa);
    if (dtype == PP_F32) return amplitude ? kernels->amplitude_db : kernels->power_db;
    return amplitude ? amplitude_db_double : power_db_double;
}
