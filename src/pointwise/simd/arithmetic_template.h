/** Maps and joins on one type, as loops for the compiler to vectorise. Part of type_template.h. */

#define MAP(name, result)                                                                          \
    static void FN(name)(void *restrict dst, const void *restrict src, size_t cells,               \
                         const pp_number *number) {                                                \
        const OPERAND y = number ? FN(operand)(number) : (OPERAND){0};                             \
        (void)y;                                                                                   \
        EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)src)[i];                   \
                  ((CELL *)dst)[i] = (CELL)(result))                                               \
    }

#define PAIR(name, result)                                                                         \
    static void FN(name)(void *restrict dst, const void *left, const void *right, size_t cells) {  \
        EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)left)[i];                  \
                  const CELL y = ((const CELL *)right)[i]; ((CELL *)dst)[i] = (CELL)(result))      \
    }

/* WITH_NUMBER and WITH_CELLS give the result of `op`, whose formula is FORMULA(x, y). */
#if IS_FLOAT
#define OPERAND CELL
PP_INLINE CELL FN(operand)(const pp_number *number) {
    return (CELL)number->value;
}
#define WITH_NUMBER(op, FORMULA) FORMULA(x, y)
#define WITH_CELLS(op, FORMULA) FORMULA(x, y)
#define MAGNITUDE(x) _Generic((x), float : fabsf, default : fabs)(x)
#elif defined(WIDE)
#define OPERAND REAL
PP_INLINE REAL FN(operand)(const pp_number *number) {
    return (REAL)pp_quarter_of(number->value, 4.0 * (double)HIGHEST);
}
PP_INLINE CELL FN(saturate)(WIDE x) {
    x = (WIDE)AT_LEAST(x, (WIDE)LOWEST);
    return (CELL)AT_MOST(x, (WIDE)HIGHEST);
}
#define WITH_NUMBER(op, FORMULA) FN(round)((REAL)FORMULA((REAL)x, y))
#define WITH_CELLS(op, FORMULA) FN(saturate)((WIDE)FORMULA((WIDE)x, (WIDE)y))
#define MAGNITUDE(x) ((x) < 0 ? -(x) : (x))
#else
#define OPERAND pp_wide
PP_INLINE pp_wide FN(operand)(const pp_number *number) {
    return pp_wide_from_number(number);
}
#define WIDENED(x) pp_wide_from_cell((uint64_t)(x), LOWEST != 0)
#define WITH_NUMBER(op, FORMULA) pp_wide_apply(op, WIDENED(x), y, LOWEST != 0)
#define WITH_CELLS(op, FORMULA) pp_wide_apply(op, WIDENED(x), WIDENED(y), LOWEST != 0)
#endif

#define JOIN(name, op, FORMULA)                                                                    \
    MAP(name##_number, WITH_NUMBER(op, FORMULA))                                                   \
    PAIR(name##_cells, WITH_CELLS(op, FORMULA))

JOIN(add, PP_JOIN_ADD, PLUS)
JOIN(sub, PP_JOIN_SUB, MINUS)
JOIN(absdiff, PP_JOIN_ABSDIFF, DISTANCE)
JOIN(eq, PP_JOIN_EQ, IS_EQUAL)
JOIN(gt, PP_JOIN_GT, IS_ABOVE)
JOIN(ge, PP_JOIN_GE, IS_NOT_BELOW)
JOIN(lt, PP_JOIN_LT, IS_BELOW)
JOIN(le, PP_JOIN_LE, IS_NOT_ABOVE)
MAP(at_least, WITH_NUMBER(PP_OP_AT_LEAST, AT_LEAST))
MAP(at_most, WITH_NUMBER(PP_OP_AT_MOST, AT_MOST))

#if IS_FLOAT
JOIN(mul, PP_JOIN_MUL, TIMES)
JOIN(div, PP_JOIN_DIV, OVER)
MAP(abs, MAGNITUDE(x))
MAP(square, x *x)
MAP(sqrt, _Generic(x, float : sqrtf, default : sqrt)(x))
MAP(reciprocal, 1 / x)
#else
MAP(abs, x > 0 || LOWEST == 0 ? x : x == LOWEST ? HIGHEST : (CELL)(0 - x))
#endif

#undef JOIN
#undef MAGNITUDE
#undef WIDENED
#undef WITH_CELLS
#undef WITH_NUMBER
#undef OPERAND
#undef PAIR
#undef MAP
