/** The accumulator of var and std. Two windows merge by Chan, Golub and LeVeque's rule, which only
 *  adds to `squares`: so nothing cancels, and a constant gives exactly 0. */
#ifndef PP_POOL_MOMENTS_H
#define PP_POOL_MOMENTS_H

#include "pointwise/kernels.h"
#include "pool/kernels.h"

/** All zeros is the identity. A tap that is not finite makes `squares` NaN, and counts as 0. */
typedef struct pp_moments {
    double count, mean;
    double squares; /**< of the taps' distances from the mean, summed */
} pp_moments;

typedef struct pp_moment_kernels {
    const pp_accumulator_kernels *accumulator;
    pp_map_kernel *lift, *lift_skipping_nan; /**< from f64 */
    pp_map_kernel *variance;                 /**< to f64; the number is ddof */
} pp_moment_kernels;

PP_DECLARE_TABLES(pp_moment_kernels);

#endif
