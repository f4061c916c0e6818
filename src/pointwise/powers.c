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

pp_map pp_pow_map(pp_dtype dtype, double p, pp_isa isa) {
    /* These two have exactly rounded instructions. A square root differs from pow at -inf. */
    const pp_type_kernels *kernels = pp_type_kernels_for(dtype, isa);
    pp_map_kernel *run = p == -1           ? kernels->reciprocal
                         : p == 2          ? kernels->square
                         : dtype == PP_F32 ? power_float
                                           : power_double;
    return (pp_map){run, {p, 0}, "pow"};
}

pp_map pp_log_map(pp_dtype dtype, double floor, pp_isa isa) {
    return (pp_map){dtype == PP_F32 ? PP_TABLE_FOR(pp_log_kernels, isa)->log : floored_log_double,
                    {floor, 0},
                    "log"};
}

pp_map pp_db_map(pp_dtype dtype, double floor, bool amplitude, pp_isa isa) {
    const pp_log_kernels *kernels = PP_TABLE_FOR(pp_log_kernels, isa);
    pp_map_kernel *run = amplitude ? amplitude_db_double : power_db_double;
    if (dtype == PP_F32) run = amplitude ? kernels->amplitude_db : kernels->power_db;
    return (pp_map){run, {floor, 0}, "db"};
}
