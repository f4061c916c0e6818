/** Powers and logarithms, for f32 and f64. None is in the table of a type's kernels, so a program
 *  that never asks for one does not link it. */
#ifndef PP_POINTWISE_POWERS_H
#define PP_POINTWISE_POWERS_H

#include "pointwise/kernels.h"

typedef struct pp_pow_kernels {
    pp_map_kernel *f32, *f64;
} pp_pow_kernels;

typedef struct pp_exp_kernels {
    pp_map_kernel *f32;
} pp_exp_kernels;

PP_DECLARE_TABLES(pp_pow_kernels);
PP_DECLARE_TABLES(pp_exp_kernels);

pp_map_kernel *pp_exp_kernel(pp_dtype dtype, pp_isa isa);

/* Each of these kernels takes the exponent or the floor as its number. */
pp_map_kernel *pp_pow_kernel(pp_dtype dtype, double p, pp_isa isa);
/** For an exponent that may change. At each, it gives the bits of pp_pow_kernel's. */
pp_map_kernel *pp_any_pow_kernel(pp_dtype dtype, pp_isa isa);
pp_map_kernel *pp_log_kernel(pp_dtype dtype, pp_isa isa);
pp_map_kernel *pp_db_kernel(pp_dtype dtype, bool amplitude, pp_isa isa);

#endif
