/** The kernels of filter/weighted_sum.h, for one instruction set. */
#include "filter/weighted_sum.h"

#include <stdbool.h>

#include "core/arithmetic.h"
#include "core/simd/vec.h"

enum { RUN_TERMS = 32, GROUP_TERMS = 16 * RUN_TERMS };

#define TYPED(name) PP_PASTE(name, TYPE)

#if PP_WITH_F32
#define TYPE f32
#define LANE float
#include "filter/simd/weighted_sum_template.h"
#endif

#if PP_WITH_F64
#define TYPE f64
#define LANE double
#include "filter/simd/weighted_sum_template.h"
#endif

const pp_weighted_sum_kernels PP_PASTE(pp_weighted_sum_kernels, PP_ISA) = {
#if PP_WITH_F32
    .f32 = weighted_sum_f32,
#endif
#if PP_WITH_F64
    .f64 = weighted_sum_f64,
#endif
};
