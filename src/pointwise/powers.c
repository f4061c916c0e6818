#include "pointwise/powers.h"

#include <math.h>

static double exponential(double x, double unused) {
    (void)unused;
    return exp(x);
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

MAP(exponential, double)
MAP(floored_log, double)
MAP(power_db, double)
MAP(amplitude_db, double)

pp_map_kernel *pp_pow_kernel(pp_dtype dtype, double p, pp_isa isa) {
    /* These two can be fused with other maps. */
    if (p == -1) return pp_type_kernels_for(dtype, isa)->reciprocal;
    if (p == 2) return pp_type_kernels_for(dtype, isa)->square;
    return pp_any_pow_kernel(dtype, isa);
}

pp_map_kernel *pp_any_pow_kernel(pp_dtype dtype, pp_isa isa) {
    const pp_pow_kernels *kernels = PP_TABLE_FOR(pp_pow_kernels, isa);
    return dtype == PP_F32 ? kernels->f32 : kernels->f64;
}

pp_map_kernel *pp_exp_kernel(pp_dtype dtype, pp_isa isa) {
    return dtype == PP_F32 ? PP_TABLE_FOR(pp_exp_kernels, isa)->f32 : exponential_double;
}

pp_map_kernel *pp_log_kernel(pp_dtype dtype, pp_isa isa) {
    return dtype == PP_F32 ? PP_TABLE_FOR(pp_log_kernels, isa)->log : floored_log_double;
}

pp_map_kernel *pp_db_kernel(pp_dtype dtype, bool amplitude, pp_isa isa) {
    const pp_log_kernels *kernels = PP_TABLE_FOR(pp_log_kernels, isa);
    if (dtype == PP_F32) return amplitude ? kernels->amplitude_db : kernels->power_db;
    return amplitude ? amplitude_db_double : power_db_double;
}
