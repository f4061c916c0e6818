/* f32 is computed in double too: an exponent rounded to f32 would break the error bound, and round
 * inputs should give round decibels. */
#include "pointwise/powers.h"

#include <math.h>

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
#define MAPS(function) MAP(function, float) MAP(function, double)
#define KERNEL(function, dtype) ((dtype) == PP_F32 ? function##_float : function##_double)

MAPS(power)
MAPS(floored_log)
MAPS(power_db)
MAPS(amplitude_db)

pp_step pp_pow_step(pp_dtype dtype, double p, pp_isa isa) {
    /* These two have exactly rounded instructions. A square root differs from pow at -inf. */
    const pp_type_kernels *kernels = pp_type_kernels_for(dtype, isa);
    pp_map_kernel *run = p == -1  ? kernels->reciprocal
                         : p == 2 ? kernels->square
                                  : KERNEL(power, dtype);
    return (pp_step){run, {p, 0}, "pow"};
}

pp_step pp_log_step(pp_dtype dtype, double floor) {
    return (pp_step){KERNEL(floored_log, dtype), {floor, 0}, "log"};
}

pp_step pp_db_step(pp_dtype dtype, double floor, bool amplitude) {
    return (pp_step){
        amplitude ? KERNEL(amplitude_db, dtype) : KERNEL(power_db, dtype), {floor, 0}, "db"};
}
