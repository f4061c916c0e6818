/** All the pointwise kernels of one type, gathered in the table kernels_<TYPE>. kernels.c includes
 *  this once for each, after defining these names, which this file then undefines:
 *    TYPE, CELL         its name, such as f32, and its C type
 *    IS_STREAM          0 if it needs no arithmetic: f16, and types that are built only for sums
 *    HOLDS_SUMS         if pools keep both sums and means in it
 *    HAS_FLOAT_MEANS    if it is a float that sums of integers are divided into
 *    HAS_SLOW_SMOOTH    if it is a float that a slow `smooth` cannot keep its levels in
 *    LEAST_NORMAL       for f32 and f64
 *    LOWEST, HIGHEST    for an integer
 *    REAL               for an integer, the float type that it is rounded from
 *    WIDE               for an integer of up to 32 bits, a signed type that holds a sum of two */

#define FN(name) PP_PASTE(name, TYPE)
#ifdef LEAST_NORMAL
#define IS_FLOAT 1
#else
#define IS_FLOAT 0
#endif
#if defined(LEAST_NORMAL) || defined(LOWEST)
#define IS_HALF 0
#else
#define IS_HALF 1
#endif

#include "pointwise/simd/cast_template.h"
#if IS_STREAM && !IS_HALF
#include "pointwise/simd/arithmetic_template.h"
#endif
#if IS_STREAM && IS_FLOAT
#include "pointwise/simd/follow_template.h"
#endif
#ifdef HIGHEST
#if IS_STREAM && HIGHEST <= UINT32_MAX
#define HAS_MEANS
#endif
#endif
#if defined(HOLDS_SUMS) || defined(HAS_MEANS)
#include "pointwise/simd/divide_template.h"
#endif

#define OP_ENTRIES(op, name)                                                                       \
    .with_number[op] = FN(name##_number), .with_cells[op] = FN(name##_cells)
#define CAST_ENTRY(dtype, name) .cast_from[dtype] = FN(cast_##name),

// clang-format off
static const pp_type_kernels FN(kernels) = {
    IF_F16(CAST_ENTRY(PP_F16, f16)) IF_F32(CAST_ENTRY(PP_F32, f32)) CAST_ENTRY(PP_F64, f64)
    IF_I8(CAST_ENTRY(PP_I8, i8)) IF_I16(CAST_ENTRY(PP_I16, i16)) IF_I32(CAST_ENTRY(PP_I32, i32))
    IF_I64(CAST_ENTRY(PP_I64, i64)) IF_U8(CAST_ENTRY(PP_U8, u8)) IF_U16(CAST_ENTRY(PP_U16, u16))
    IF_U32(CAST_ENTRY(PP_U32, u32)) IF_U64(CAST_ENTRY(PP_U64, u64))
#if IS_STREAM && !IS_HALF
    OP_ENTRIES(PP_JOIN_ADD, add), OP_ENTRIES(PP_JOIN_SUB, sub), OP_ENTRIES(PP_JOIN_ABSDIFF, absdiff),
    OP_ENTRIES(PP_JOIN_EQ, eq), OP_ENTRIES(PP_JOIN_GT, gt), OP_ENTRIES(PP_JOIN_GE, ge), OP_ENTRIES(PP_JOIN_LT, lt),
    OP_ENTRIES(PP_JOIN_LE, le),
    .with_number[PP_OP_AT_LEAST] = FN(at_least), .with_number[PP_OP_AT_MOST] = FN(at_most),
    .abs = FN(abs),
#endif
#if IS_STREAM && IS_FLOAT
    OP_ENTRIES(PP_JOIN_MUL, mul), OP_ENTRIES(PP_JOIN_DIV, div),
    .square = FN(square), .sqrt = FN(sqrt), .reciprocal = FN(reciprocal),
    .smooth = FN(smooth), .decay = FN(decay),
#endif
#if IS_STREAM && defined(HAS_SLOW_SMOOTH)
    .slow_smooth = FN(slow_smooth),
#endif
#ifdef HOLDS_SUMS
    .divide = FN(divide),
#endif
#ifdef HAS_FLOAT_MEANS
    .mean_of_i16 = FN(mean_of_i16), .mean_of_i32 = FN(mean_of_i32), .mean_of_f64 = FN(mean_of_f64),
#endif
#if IS_STREAM && defined(WIDE)
    .choose = FN(choose),
#endif
#ifdef HAS_MEANS
    .mean_of_f64 = FN(mean_of_f64),
#if HIGHEST <= UINT16_MAX
    .mean_of_i32 = FN(mean_of_i32),
#endif
#if HIGHEST <= UINT8_MAX
    .mean_of_i16 = FN(mean_of_i16),
#endif
#endif
};
// clang-format on

#undef CAST_ENTRY
#undef OP_ENTRIES
#undef IS_HALF
#undef IS_FLOAT
#undef FN
#undef TYPE
#undef CELL
#undef IS_STREAM
#undef LEAST_NORMAL
#undef LOWEST
#undef HIGHEST
#undef REAL
#undef WIDE
#undef HOLDS_SUMS
#undef HAS_MEANS
#undef HAS_SLOW_SMOOTH
#undef HAS_FLOAT_MEANS
