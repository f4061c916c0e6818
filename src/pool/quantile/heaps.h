/** A sliding quantile of any type, at a cost that grows with the logarithm of its taps. */
#ifndef PP_POOL_QUANTILE_HEAPS_H
#define PP_POOL_QUANTILE_HEAPS_H

#include "pool/quantile/kernels.h"

pp_slider_planner pp_plan_two_heaps;

#endif
