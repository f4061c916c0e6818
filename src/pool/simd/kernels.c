/** Every pool kernel of one instruction set. The build compiles this once for each, as PP_ISA. */
#include "pool/kernels.h"

#include <string.h>

#include "core/config.h"
#include "core/simd/vec.h"

/* The 64-bit integers have max and min in plain C alone. */
// NOLINTBEGIN(readability-duplicate-include)
#if PP_WITH_F32_LANES
#define TYPE f32
#define LANE float
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_F64
#define TYPE f64
#define LANE double
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_I8
#define TYPE i8
#define LANE int8_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_U8
#define TYPE u8
#define LANE uint8_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_I16
#define TYPE i16
#define LANE int16_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_U16
#define TYPE u16
#define LANE uint16_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_I32
#define TYPE i32
#define LANE int32_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_U32
#define TYPE u32
#define LANE uint32_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_I64 && VEC_IS_LANE
#define TYPE i64
#define LANE int64_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_U64 && VEC_IS_LANE
#define TYPE u64
#define LANE uint64_t
#include "pool/simd/order_template.h"
#endif

#if PP_WITH_F32_LANES
#define TYPE f32
#define LANE float
#define FLOAT
#include "pool/simd/sum_template.h"
#endif

#if PP_WITH_F64_LANES
#define TYPE f64
#define LANE double
#define FLOAT
#include "pool/simd/sum_template.h"
#endif

#if PP_WITH_I16_LANES
#define TYPE i16
#define LANE uint16_t
#include "pool/simd/sum_template.h"
#endif

#if PP_WITH_I32_LANES
#define TYPE i32
#define LANE uint32_t
#include "pool/simd/sum_template.h"
#endif

#if PP_WITH_I64_LANES
#define TYPE i64
#define LANE uint64_t
#include "pool/simd/sum_template.h"
#endif

#if PP_WITH_INDICES
#if VEC_IS_LANE
#define vec_max_key vec_max_u64
#else
#define vec_max_key vec_max_finite_f64
#endif
#define TYPE key
#define LANE pp_argmax_key
#define OP max
#define SUMS 0
#include "pool/simd/accumulator_template.h"
#undef TYPE
#undef LANE
#endif

#if PP_WITH_INDICES && (VEC_IS_LANE || VEC_SLIDES)
#if VEC_IS_LANE
PP_INLINE pp_argmax_pair vec_max_pair(pp_argmax_pair a, pp_argmax_pair b) {
    return a.rank > b.rank || (a.rank == b.rank && a.place < b.place) ? a : b;
}
#else
/* Ranks are the even 64-bit lanes, and places the odd ones. */
PP_INLINE vec vec_max_pair(vec a, vec b) {
    const vec above = vec_above_u64(a, b), below = vec_above_u64(b, a);
    const vec wins = vec_or(above, vec_and_not(vec_repeat_odd_u64(below), below));
    return vec_select_u64(vec_repeat_even_u64(wins), a, b);
}
#endif
#define TYPE pair
#define LANE pp_argmax_pair
#define OP max
#define SUMS 0
#include "pool/simd/accumulator_template.h"
#endif
// NOLINTEND(readability-duplicate-include)

// clang-format off
const pp_pool_kernels PP_PASTE(pp_pool_kernels, PP_ISA) = {{
#if PP_WITH_F32_LANES
    [PP_MAX_F32] = &kernels_max_f32,       [PP_MIN_F32] = &kernels_min_f32,
#endif
#if PP_WITH_F64
    [PP_MAX_F64] = &kernels_max_f64,       [PP_MIN_F64] = &kernels_min_f64,
#endif
#if PP_WITH_I8
    [PP_MAX_I8] = &kernels_max_i8,         [PP_MIN_I8] = &kernels_min_i8,
#endif
#if PP_WITH_U8
    [PP_MAX_U8] = &kernels_max_u8,         [PP_MIN_U8] = &kernels_min_u8,
#endif
#if PP_WITH_I16
    [PP_MAX_I16] = &kernels_max_i16,       [PP_MIN_I16] = &kernels_min_i16,
#endif
#if PP_WITH_U16
    [PP_MAX_U16] = &kernels_max_u16,       [PP_MIN_U16] = &kernels_min_u16,
#endif
#if PP_WITH_I32
    [PP_MAX_I32] = &kernels_max_i32,       [PP_MIN_I32] = &kernels_min_i32,
#endif
#if PP_WITH_U32
    [PP_MAX_U32] = &kernels_max_u32,       [PP_MIN_U32] = &kernels_min_u32,
#endif
#if PP_WITH_I64 && VEC_IS_LANE
    [PP_MAX_I64] = &kernels_max_i64,       [PP_MIN_I64] = &kernels_min_i64,
#endif
#if PP_WITH_U64 && VEC_IS_LANE
    [PP_MAX_U64] = &kernels_max_u64,       [PP_MIN_U64] = &kernels_min_u64,
#endif
#if PP_WITH_F32_LANES
    [PP_SUM_F32] = &kernels_sum_f32,
#endif
#if PP_WITH_F64_LANES
    [PP_SUM_F64] = &kernels_sum_f64,
#endif
#if PP_WITH_I16_LANES
    [PP_SUM_I16] = &kernels_sum_i16,
#endif
#if PP_WITH_I32_LANES
    [PP_SUM_I32] = &kernels_sum_i32,
#endif
#if PP_WITH_I64_LANES
    [PP_SUM_I64] = &kernels_sum_i64,
#endif
#if PP_WITH_INDICES
    [PP_ARGMAX_KEY] = &kernels_max_key,
#endif
#if PP_WITH_INDICES && (VEC_IS_LANE || VEC_SLIDES)
    [PP_ARGMAX_PAIR] = &kernels_max_pair,
#endif
}};
// clang-format on
