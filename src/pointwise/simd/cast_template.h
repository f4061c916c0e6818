/** Conversions to one type from every other. Part of type_template.h. */

/* from_<kind>(x) converts one value to CELL. `type` is that of x, and `most` its greatest value. */
#if IS_HALF
#define from_float(x) pp_half_from_double(x)
#define from_double(x) pp_half_from_double(x)
#define from_signed(x, type, most) pp_half_from_double((double)(x))
#define from_unsigned(x, type, most) pp_half_from_double((double)(x))
#elif IS_FLOAT
#define from_float(x) ((CELL)(x))
#define from_double(x) ((CELL)(x))
#define from_signed(x, type, most) ((CELL)(x))
#define from_unsigned(x, type, most) ((CELL)(x))
#else
/* Rounds ties away from zero, saturates, and makes NaN 0. Adding exactly a half would also round up
 * the float just below a half, so this adds that float instead. */
PP_INLINE CELL FN(round)(REAL x) {
    const REAL under_half = sizeof(REAL) == 4 ? (REAL)0x1.fffffep-2 : (REAL)0x1.fffffffffffffp-2;
    x = x == x ? x : 0;
    x += x < 0 ? -under_half : under_half;
    x = x > (REAL)LOWEST ? x : (REAL)LOWEST;
    if (sizeof(CELL) == 8) return (CELL)(x < (REAL)HIGHEST ? (CELL)x : HIGHEST);
    return (CELL)(x < (REAL)HIGHEST ? x : (REAL)HIGHEST);
}

/* Narrowing to float could create a tie, so the value first moves to a quarter: see quarters.h. */
PP_INLINE CELL FN(round_double)(double x) {
    return FN(round)((REAL)(sizeof(REAL) == 4 ? pp_quarter_of(x, 0x1p18) : x));
}

/* The bounds are brought into the source's type, so that the loop vectorises at its width. */
#define from_float(x) FN(round)((REAL)(x))
#define from_double(x) FN(round_double)(x)
#define from_unsigned(x, type, most) ((CELL)AT_MOST(x, (type)lesser(HIGHEST, most)))
#define from_signed(x, type, most)                                                                 \
    from_unsigned(AT_LEAST(x, (type)pp_max(LOWEST, -(most)-1)), type, most)
#endif

#define CAST(from, from_type, converted)                                                           \
    static void FN(cast_##from)(void *restrict dst, const void *restrict src, size_t cells,        \
                                const pp_number *number) {                                         \
        (void)number;                                                                              \
        EACH_CELL(i, cells, AT_MOST(sizeof(CELL), sizeof(from_type)),                              \
                  const from_type x = ((const from_type *)src)[i];                                 \
                  ((CELL *)dst)[i] = converted)                                                    \
    }

IF_F16(CAST(f16, uint16_t, from_float(pp_half_to_float(x))))
IF_F32(CAST(f32, float, from_float(x)))
CAST(f64, double, from_double(x))
IF_I8(CAST(i8, int8_t, from_signed(x, int8_t, INT8_MAX)))
IF_I16(CAST(i16, int16_t, from_signed(x, int16_t, INT16_MAX)))
IF_I32(CAST(i32, int32_t, from_signed(x, int32_t, INT32_MAX)))
IF_I64(CAST(i64, int64_t, from_signed(x, int64_t, INT64_MAX)))
IF_U8(CAST(u8, uint8_t, from_unsigned(x, uint8_t, UINT8_MAX)))
IF_U16(CAST(u16, uint16_t, from_unsigned(x, uint16_t, UINT16_MAX)))
IF_U32(CAST(u32, uint32_t, from_unsigned(x, uint32_t, UINT32_MAX)))
IF_U64(CAST(u64, uint64_t, from_unsigned(x, uint64_t, UINT64_MAX)))

#undef CAST
#undef from_float
#undef from_double
#undef from_signed
#undef from_unsigned
