/** Every pointwise kernel of one instruction set. The build compiles this once for each, with
 *  PP_ISA naming it and PP_ISA_IS_C saying whether it is plain C. */
#include "pointwise/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/arithmetic.h"
#include "core/compiler.h"
#include "core/config.h"
#include "core/half.h"
#include "core/simd/cells.h"
#include "pointwise/quarters.h"
#include "pointwise/simd/short_divisor.h"

#define PLUS(x, y) ((x) + (y))
#define MINUS(x, y) ((x) - (y))
#define TIMES(x, y) ((x) * (y))
#define OVER(x, y) ((x) / (y))
#define DISTANCE(x, y) MAGNITUDE((x) - (y))
#define IS_EQUAL(x, y) ((x) == (y) ? 1 : 0)
#define IS_ABOVE(x, y) ((x) > (y) ? 1 : 0)
#define IS_NOT_BELOW(x, y) ((x) >= (y) ? 1 : 0)
#define IS_BELOW(x, y) ((x) < (y) ? 1 : 0)
#define IS_NOT_ABOVE(x, y) ((x) <= (y) ? 1 : 0)
#define AT_LEAST(x, y) ((x) < (y) ? (y) : (x))
#define AT_MOST(x, y) ((x) > (y) ? (y) : (x))

PP_INLINE uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* IF_<TYPE>(code) keeps the code if this instruction set has kernels of the type. */
#if PP_WITH_F16 && PP_ISA_IS_C
#define IF_F16(...) __VA_ARGS__
#else
#define IF_F16(...)
#endif
#if PP_WITH_F32_LANES
#define IF_F32(...) __VA_ARGS__
#else
#define IF_F32(...)
#endif
#if PP_WITH_I8
#define IF_I8(...) __VA_ARGS__
#else
#define IF_I8(...)
#endif
#if PP_WITH_I16_LANES
#define IF_I16(...) __VA_ARGS__
#else
#define IF_I16(...)
#endif
#if PP_WITH_I32_LANES
#define IF_I32(...) __VA_ARGS__
#else
#define IF_I32(...)
#endif
#if PP_WITH_I64_LANES && PP_ISA_IS_C
#define IF_I64(...) __VA_ARGS__
#else
#define IF_I64(...)
#endif
#if PP_WITH_U8
#define IF_U8(...) __VA_ARGS__
#else
#define IF_U8(...)
#endif
#if PP_WITH_U16
#define IF_U16(...) __VA_ARGS__
#else
#define IF_U16(...)
#endif
#if PP_WITH_U32
#define IF_U32(...) __VA_ARGS__
#else
#define IF_U32(...)
#endif
#if PP_WITH_U64 && PP_ISA_IS_C
#define IF_U64(...) __VA_ARGS__
#else
#define IF_U64(...)
#endif

// NOLINTBEGIN(readability-duplicate-include)
#if PP_WITH_F16 && PP_ISA_IS_C
#define TYPE f16
#define CELL uint16_t
#define IS_STREAM 0
#include "pointwise/simd/type_template.h"
#endif

#include "pointwise/simd/logarithm.h"

#if PP_WITH_F32_LANES
#define TYPE f32
#define CELL float
#define IS_STREAM 1
#define LEAST_NORMAL FLT_MIN
#define HAS_SLOW_SMOOTH
#if PP_WITH_I32_LANES
#define HAS_FLOAT_MEANS
#endif
#define HOLDS_SUMS
#include "pointwise/simd/type_template.h"
#endif

#define TYPE f64
#define CELL double
/* lp and k=all take squares, roots and magnitudes of f64 lanes, whatever the type of the stream. */
#define IS_STREAM (PP_WITH_F64 || PP_WITH_LP || PP_WITH_TOTALS)
#define LEAST_NORMAL DBL_MIN
#define HOLDS_SUMS
#include "pointwise/simd/type_template.h"

#if PP_WITH_I8
#define TYPE i8
#define CELL int8_t
#define IS_STREAM 1
#define LOWEST INT8_MIN
#define HIGHEST INT8_MAX
#define REAL float
#define WIDE int16_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_I16_LANES
#define TYPE i16
#define CELL int16_t
#define IS_STREAM PP_WITH_I16
#define LOWEST INT16_MIN
#define HIGHEST INT16_MAX
#define REAL float
#define WIDE int32_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_I32_LANES
#define TYPE i32
#define CELL int32_t
#define IS_STREAM PP_WITH_I32
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#define REAL double
#define WIDE int64_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_I64_LANES && PP_ISA_IS_C
#define TYPE i64
#define CELL int64_t
#define IS_STREAM PP_WITH_I64
#define LOWEST INT64_MIN
#define HIGHEST INT64_MAX
#define REAL double
#define HOLDS_SUMS
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_U8
#define TYPE u8
#define CELL uint8_t
#define IS_STREAM 1
#define LOWEST 0
#define HIGHEST UINT8_MAX
#define REAL float
#define WIDE int16_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_U16
#define TYPE u16
#define CELL uint16_t
#define IS_STREAM 1
#define LOWEST 0
#define HIGHEST UINT16_MAX
#define REAL float
#define WIDE int32_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_U32
#define TYPE u32
#define CELL uint32_t
#define IS_STREAM 1
#define LOWEST 0
#define HIGHEST UINT32_MAX
#define REAL double
#define WIDE int64_t
#include "pointwise/simd/type_template.h"
#endif

#if PP_WITH_U64 && PP_ISA_IS_C
#define TYPE u64
#define CELL uint64_t
#define IS_STREAM 1
#define LOWEST 0
#define HIGHEST UINT64_MAX
#define REAL double
#include "pointwise/simd/type_template.h"
#endif

// NOLINTEND(readability-duplicate-include)

// clang-format off
const pp_pointwise_kernels PP_PASTE(pp_pointwise_kernels, PP_ISA) = {.types = {
    IF_F16([PP_F16] = &kernels_f16,)
    IF_F32([PP_F32] = &kernels_f32,)
    [PP_F64] = &kernels_f64,
    IF_I8([PP_I8] = &kernels_i8,)
    IF_I16([PP_I16] = &kernels_i16,)
    IF_I32([PP_I32] = &kernels_i32,)
    IF_I64([PP_I64] = &kernels_i64,)
    IF_U8([PP_U8] = &kernels_u8,)
    IF_U16([PP_U16] = &kernels_u16,)
    IF_U32([PP_U32] = &kernels_u32,)
    IF_U64([PP_U64] = &kernels_u64,)
}};
// clang-format on
