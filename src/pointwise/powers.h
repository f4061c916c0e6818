/** Powers and logarithms, for f32 and f64. Those that rest on libm are in no table, so a program
 *  that never asks for one does not link it. */
#ifndef PP_POINTWISE_POWERS_H
#define PP_POINTWISE_POWERS_H

#include "pointwise/kernels.h"

/* Each kernel takes the exponent or the floor as its number. */
pp_map_kernel *pp_pow_kernel(pp_dtype dtype, double p, pp_isa isa);
pp_map_kernel *pp_log_kernel(pp_dtype dtype, pp_isa isa);
pp_map_kernel *pp_db_kernel(pp_dtype dtype, bool amplitude, pp_isa isa);

#endif
