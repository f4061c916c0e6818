/** The kernels of quantiles, for one instruction set. */
#include "pool/quantile/kernels.h"

#include <math.h>
#include <string.h>

#include "core/arithmetic.h"
#include "core/simd/vec.h"

#if VEC_IS_LANE || !PP_WITH_QUANTILES
const pp_quantile_kernels PP_PASTE(pp_quantile_kernels, PP_ISA) = {.types = {NULL}};
#else

// NOLINTBEGIN(readability-duplicate-include)
#if PP_WITH_F32
#define TYPE f32
#define LANE float
#define IS_FLOAT 1
#include "pool/quantile/simd/type_template.h"
#endif

#if PP_WITH_F64
#define TYPE f64
#define LANE double
#define IS_FLOAT 1
#include "pool/quantile/simd/type_template.h"
#endif

#if PP_WITH_U8
#define TYPE u8
#define LANE uint8_t
#define LOWEST 0
#define HIGHEST UINT8_MAX
#include "pool/quantile/simd/type_template.h"
#endif

#if PP_WITH_U16
#define TYPE u16
#define LANE uint16_t
#define LOWEST 0
#define HIGHEST UINT16_MAX
#include "pool/quantile/simd/type_template.h"
#endif

#if PP_WITH_I16
#define TYPE i16
#define LANE int16_t
#define LOWEST INT16_MIN
#define HIGHEST INT16_MAX
#include "pool/quantile/simd/type_template.h"
#endif
// NOLINTEND(readability-duplicate-include)

const pp_quantile_kernels PP_PASTE(pp_quantile_kernels, PP_ISA) = {.types = {
                                                                       [0] = NULL,
#if PP_WITH_F32
                                                                       [PP_F32] = &kernels_f32,
#endif
#if PP_WITH_F64
                                                                       [PP_F64] = &kernels_f64,
#endif
#if PP_WITH_U8
                                                                       [PP_U8] = &kernels_u8,
#endif
#if PP_WITH_U16
                                                                       [PP_U16] = &kernels_u16,
#endif
#if PP_WITH_I16
                                                                       [PP_I16] = &kernels_i16,
#endif
                                                                   }};
#endif
