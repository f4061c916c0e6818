/** Powers and logarithms, for f32 and f64. Those that rest on libm are in no table, so a program
 *  that never asks for one does not link it. */
#ifndef PP_POINTWISE_POWERS_H
#define PP_POINTWISE_POWERS_H

#include "pointwise/kernels.h"

pp_map pp_pow_map(pp_dtype dtype, double p, pp_isa isa);
pp_map pp_log_map(pp_dtype dtype, double floor, pp_isa isa);
pp_map pp_db_map(pp_dtype dtype, double floor, bool amplitude, pp_isa isa);

#endif
