/** Every accumulator's kernels, for one instruction set. The build compiles this once for each
 *  instruction set, as PP_ISA. */
#include "pool/kernels.h"

#include <string.h>

#include "core/config.h"
#include "core/simd/vec.h"

/* SSE2 cannot compare 64-bit integers, so it leaves argmax pairs to plain C. Max and min of such
 * integers are rare, and every instruction set leaves those. */
#define HAS_ARGMAX_PAIR (PP_WITH_INDICES && (VEC_IS_LANE || VEC_PERMUTES))
#define HAS_MAX_I64 (PP_WITH_I64 && VEC_IS_LANE)
#define HAS_MAX_U64 (PP_WITH_U64 && VEC_IS_LANE)

/* ---- Max and min ---- */

// NOLINTBEGIN(readability-duplicate-include)
#if PP_WITH_F32_LANES
#define OP max
#define TYPE f32
#define LANE float
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE f32
#define LANE float
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_F64
#define OP max
#define TYPE f64
#define LANE double
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE f64
#define LANE double
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I8
#define OP max
#define TYPE i8
#define LANE int8_t
#define RARE
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE i8
#define LANE int8_t
#define RARE
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_U8
#define OP max
#define TYPE u8
#define LANE uint8_t
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE u8
#define LANE uint8_t
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I16
#define OP max
#define TYPE i16
#define LANE int16_t
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE i16
#define LANE int16_t
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_U16
#define OP max
#define TYPE u16
#define LANE uint16_t
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE u16
#define LANE uint16_t
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I32
#define OP max
#define TYPE i32
#define LANE int32_t
#define RARE
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE i32
#define LANE int32_t
#define RARE
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_U32
#define OP max
#define TYPE u32
#define LANE uint32_t
#define RARE
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE u32
#define LANE uint32_t
#define RARE
#include "pool/simd/accumulator_template.h"
#endif

#if HAS_MAX_I64
#define OP max
#define TYPE i64
#define LANE int64_t
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE i64
#define LANE int64_t
#include "pool/simd/accumulator_template.h"
#endif

#if HAS_MAX_U64
#define OP max
#define TYPE u64
#define LANE uint64_t
#include "pool/simd/accumulator_template.h"
#define OP min
#define TYPE u64
#define LANE uint64_t
#include "pool/simd/accumulator_template.h"
#endif

/* ---- Sums. Those of integers are unsigned, so that they may wrap. ---- */

#if PP_WITH_F32_LANES
#define OP sum
#define TYPE f32
#define LANE float
#define FLOAT_SUM
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_F64_LANES
#define OP sum
#define TYPE f64
#define LANE double
#define FLOAT_SUM
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I16_LANES
#define OP sum
#define TYPE i16
#define LANE uint16_t
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I32_LANES
#define OP sum
#define TYPE i32
#define LANE uint32_t
#include "pool/simd/accumulator_template.h"
#endif

#if PP_WITH_I64_LANES
#define OP sum
#define TYPE i64
#define LANE uint64_t
#define RARE
#include "pool/simd/accumulator_template.h"
#endif

/* ---- Argmax ---- */

#if PP_WITH_INDICES
#if VEC_IS_LANE
#define vec_max_key vec_max_u64
#else
#define vec_max_key vec_max_finite_f64
#endif
#define OP max
#define TYPE key
#define LANE pp_argmax_key
#include "pool/simd/accumulator_template.h"
#endif

#if HAS_ARGMAX_PAIR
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
#define OP max
#define TYPE pair
#define LANE pp_argmax_pair
#define RARE
#include "pool/simd/accumulator_template.h"
#endif
// NOLINTEND(readability-duplicate-include)

// clang-format off
const pp_pool_kernels PP_PASTE(pp_pool_kernels, PP_ISA) = {.lanes = {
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
#if HAS_MAX_I64
    [PP_MAX_I64] = &kernels_max_i64,       [PP_MIN_I64] = &kernels_min_i64,
#endif
#if HAS_MAX_U64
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
#if HAS_ARGMAX_PAIR
    [PP_ARGMAX_PAIR] = &kernels_max_pair,
#endif
}};
// clang-format on
