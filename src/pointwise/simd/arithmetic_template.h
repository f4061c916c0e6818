/** Maps and joins on one type, as loops for the compiler to vectorise. Part of type_template.h. */

/* In `result`, x is a cell, and y is the number or the cell of the other stream. */
#define MAP_KERNEL(name, result)                                                                   \
    static void FN(name)(void *restrict dst, const void *restrict src, size_t cells,               \
                         const pp_number *number) {                                                \
        const OPERAND y = number ? FN(operand)(number) : (OPERAND){0};                             \
        (void)y;                                                                                   \
        EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)src)[i];                   \
                  ((CELL *)dst)[i] = (CELL)(result))                                               \
    }

#define PAIR_KERNEL(name, result)                                                                  \
    static void FN(name)(void *restrict dst, const void *left, const void *right, size_t cells) {  \
        EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)left)[i];                  \
                  const CELL y = ((const CELL *)right)[i]; ((CELL *)dst)[i] = (CELL)(result))      \
    }

/* WITH_NUMBER and WITH_CELLS give FORMULA(x, y), where y is an OPERAND made from the number, or a
 * cell. Floats compute in their own type. Integers of up to 32 bits compute exactly in a wider
 * type, and then round and saturate. No C type is wide enough for those of 64 bits, so quarters.h
 * does `op` for them. */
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

#define BOTH_KERNELS(name, op, FORMULA)                                                            \
    MAP_KERNEL(name##_number, WITH_NUMBER(op, FORMULA))                                            \
    PAIR_KERNEL(name##_cells, WITH_CELLS(op, FORMULA))

#if defined(WIDE) && LOWEST == 0
/* Unsigned cells saturate at their own width. */
MAP_KERNEL(add_number, WITH_NUMBER(PP_JOIN_ADD, PLUS))
MAP_KERNEL(sub_number, WITH_NUMBER(PP_JOIN_SUB, MINUS))
MAP_KERNEL(absdiff_number, WITH_NUMBER(PP_JOIN_ABSDIFF, DISTANCE))
PAIR_KERNEL(add_cells, (CELL)(x + y) < x ? HIGHEST : (CELL)(x + y))
PAIR_KERNEL(sub_cells, (CELL)AT_LEAST(x, y) - y)
PAIR_KERNEL(absdiff_cells, (CELL)AT_LEAST(x, y) - (CELL)AT_MOST(x, y))
#else
BOTH_KERNELS(add, PP_JOIN_ADD, PLUS)
BOTH_KERNELS(sub, PP_JOIN_SUB, MINUS)
BOTH_KERNELS(absdiff, PP_JOIN_ABSDIFF, DISTANCE)
#endif

#ifdef WIDE
static void FN(choose)(void *restrict dst, const void *restrict src, size_t cells,
                       const pp_choice *choice) {
    const CELL low = (CELL)choice->low, high = (CELL)choice->high;
    const CELL inside = (CELL)choice->inside, outside = (CELL)choice->outside;
    EACH_CELL(i, cells, sizeof(CELL), const CELL x = ((const CELL *)src)[i];
              const CELL raised = AT_LEAST(x, low);
              ((CELL *)dst)[i] = (CELL)AT_MOST(raised, high) == x ? inside : outside)
}

/* A comparison with a number holds for a range of cells, so it needs no wider type. */
#define COMPARISON(name, op, FORMULA)                                                              \
    static void FN(name##_number)(void *dst, const void *src, size_t cells,                        \
                                  const pp_number *number) {                                       \
        const pp_choice choice = pp_choice_for(op, number->value, LOWEST, HIGHEST);                \
        FN(choose)(dst, src, cells, &choice);                                                      \
    }                                                                                              \
    PAIR_KERNEL(name##_cells, FORMULA(x, y))
#else
#define COMPARISON BOTH_KERNELS
#endif
COMPARISON(eq, PP_JOIN_EQ, IS_EQUAL)
COMPARISON(gt, PP_JOIN_GT, IS_ABOVE)
COMPARISON(ge, PP_JOIN_GE, IS_NOT_BELOW)
COMPARISON(lt, PP_JOIN_LT, IS_BELOW)
COMPARISON(le, PP_JOIN_LE, IS_NOT_ABOVE)
#undef COMPARISON
MAP_KERNEL(at_least, WITH_NUMBER(PP_OP_AT_LEAST, AT_LEAST))
MAP_KERNEL(at_most, WITH_NUMBER(PP_OP_AT_MOST, AT_MOST))

#if IS_FLOAT
BOTH_KERNELS(mul, PP_JOIN_MUL, TIMES)
BOTH_KERNELS(div, PP_JOIN_DIV, OVER)
MAP_KERNEL(abs, MAGNITUDE(x))
MAP_KERNEL(square, x *x)
MAP_KERNEL(sqrt, _Generic(x, float : sqrtf, default : sqrt)(x))
MAP_KERNEL(reciprocal, 1 / x)
#else
MAP_KERNEL(abs, x > 0 || LOWEST == 0 ? x : x == LOWEST ? HIGHEST : (CELL)(0 - x))
#endif

#undef BOTH_KERNELS
#undef MAGNITUDE
#undef WIDENED
#undef WITH_CELLS
#undef WITH_NUMBER
#undef OPERAND
#undef PAIR_KERNEL
#undef MAP_KERNEL
