/* Maps and joins. Bounds go through each by its ends, since each is monotonic on either
 * side of zero. IEEE 754's own operations are held to correct rounding; libm's, to the tolerance.
 */
#include "oracle/oracle.h"

static range absolute(range x) {
    if (is_any(x) || isnan(x.low)) return x;
    return (range){x.low > 0 ? x.low : x.high < 0 ? -x.high : 0, fmax(-x.low, x.high)};
}

static bool holds_zero(range x) {
    return x.low <= 0 && x.high >= 0;
}

/* Between a and b, give or take the tolerance times (`base` + the magnitude). */
static range within_tolerance(pp_dtype dtype, double a, double b, double base) {
    if (!isfinite(a) || !isfinite(b)) return range_between(dtype, a, b);
    struct precision precision = precision_of(dtype);
    double low = fmin(a, b), high = fmax(a, b);
    return range_between(dtype, low - precision.tolerance * (base + fabs(low)),
                         high + precision.tolerance * (base + fabs(high)));
}

static range power_of(pp_dtype dtype, range x, double p) {
    /* The sign of a zero is not always fixed, and here it would be the sign of an infinity. */
    if (holds_zero(x) && (x.low < 0 || (p < 0 && fmod(p, 2) == -1))) return ANY_FLOAT;
    return within_tolerance(dtype, pow(x.low, p), pow(x.high, p), 0);
}

static range logarithm(const struct step *step, pp_dtype dtype, range x) {
    if (isnan(x.low)) return x;
    if (step->amplitude) {
        x = absolute(x);
        if (isfinite(x.high) && x.high * x.high > precision_of(dtype).largest) return ANY_FLOAT;
        x = (range){x.low * x.low, x.high * x.high};
    }
    double scale = step->kind == STEP_DB ? 10 / log(10) : 1;
    return within_tolerance(dtype, scale * log(fmax(x.low, step->number)),
                            scale * log(fmax(x.high, step->number)), 1);
}

/* Going through a double would round a 64-bit integer twice. */
static double whole_to_float(whole x) {
    whole size = whole_abs(x);
    float rounded = (float)((uint64_t)size.upper << 32 | size.lower);
    return x.upper < 0 ? -rounded : rounded;
}

static cell cast(pp_dtype from, pp_dtype to, cell x) {
    if (cell_is_any(from, x)) return cell_any(to);
    if (!is_float(from)) {
        if (!is_float(to)) return (cell){.whole = whole_saturate(to, x.whole)};
        return cell_from_double(to,
                                to == PP_F32 ? whole_to_float(x.whole) : whole_to_double(x.whole));
    }
    if (is_float(to)) return (cell){.range = range_between(to, x.range.low, x.range.high)};
    cell low = cell_from_double(to, x.range.low), high = cell_from_double(to, x.range.high);
    return whole_compare(low.whole, high.whole) == 0 ? low : cell_any(to);
}

static range map_float(const struct step *step, pp_dtype dtype, range x) {
    switch (step->kind) {
    case STEP_ABS: return absolute(x);
    case STEP_SQUARE: x = absolute(x); return range_between(dtype, x.low * x.low, x.high * x.high);
    case STEP_SQRT: return range_between(dtype, sqrt(x.low), sqrt(x.high));
    case STEP_EXP: return within_tolerance(dtype, exp(x.low), exp(x.high), 0);
    case STEP_POW: return power_of(dtype, x, step->number);
    default: return logarithm(step, dtype, x);
    }
}

cell oracle_map(const struct step *step, pp_dtype dtype, cell x) {
    if (step->kind == STEP_CAST) return cast(dtype, step->dtype, x);
    if (cell_is_any(dtype, x)) return x;
    if (is_float(dtype)) return (cell){.range = map_float(step, dtype, x.range)};
    return (cell){.whole = whole_saturate(dtype, whole_abs(x.whole))};
}

static double operate(pp_join_op op, double x, double y) {
    switch (op) {
    case PP_JOIN_ADD: return x + y;
    case PP_JOIN_SUB:
    case PP_JOIN_ABSDIFF: return x - y;
    case PP_JOIN_MUL: return x * y;
    case PP_JOIN_DIV: return x / y;
    case PP_JOIN_MAXIMUM: return isnan(x) || isnan(y) ? NAN : fmax(x, y);
    case PP_JOIN_MINIMUM: return isnan(x) || isnan(y) ? NAN : fmin(x, y);
    case PP_JOIN_EQ: return x == y;
    case PP_JOIN_GT: return x > y;
    case PP_JOIN_GE: return x >= y;
    case PP_JOIN_LT: return x < y;
    default: return x <= y;
    }
}

static bool compares(pp_join_op op) {
    return op >= PP_JOIN_EQ && op <= PP_JOIN_LE;
}

static bool multiplies(pp_join_op op) {
    return op == PP_JOIN_MUL || op == PP_JOIN_DIV;
}

static range join_floats(pp_join_op op, pp_dtype dtype, range x, range y) {
    if (is_any(x) || is_any(y)) return compares(op) ? (range){0, 1} : ANY_FLOAT;
    if (op == PP_JOIN_DIV && holds_zero(y)) return ANY_FLOAT; /* as in power_of */
    if (op == PP_JOIN_EQ && !(is_exact(x) && is_exact(y)))
        return (range){0, x.low <= y.high && y.low <= x.high};
    const double corners[] = {operate(op, x.low, y.low), operate(op, x.low, y.high),
                              operate(op, x.high, y.low), operate(op, x.high, y.high)};
    range z = exactly(corners[0]);
    for (int i = 1; i < 4; i++) {
        if (!isnan(corners[i]) != !isnan(corners[0])) return ANY_FLOAT;
        z = (range){fmin(z.low, corners[i]), fmax(z.high, corners[i])};
    }
    z = range_between(dtype, z.low, z.high);
    return op == PP_JOIN_ABSDIFF ? absolute(z) : z;
}

/* Integers are joined in quarters. Those tell a fraction that is below, at or above a half, which
 * is all that rounding and comparing can see of it. */
static whole quarters(whole x) {
    x = whole_add(x, x);
    return whole_add(x, x);
}

static whole number_in_quarters(const struct operand *number) {
    if (number->kind == OPERAND_INTEGER)
        return quarters(whole_from_parts(number->negative, number->magnitude));
    double integer, fraction = fabs(modf(number->number, &integer));
    uint64_t extra = fraction == 0 ? 0 : fraction < 0.5 ? 1 : fraction == 0.5 ? 2 : 3;
    return whole_add(quarters(whole_nearest(integer)), whole_from_parts(number->number < 0, extra));
}

static whole join_quarters(pp_join_op op, pp_dtype dtype, whole x, whole y) {
    if (x.any || y.any) return ANY_WHOLE;
    if (compares(op)) return whole_nearest(operate(op, whole_compare(x, y), 0));
    whole z = whole_add(x, op == PP_JOIN_ADD ? y : whole_negate(y));
    if (op == PP_JOIN_MAXIMUM) z = whole_compare(x, y) > 0 ? x : y;
    if (op == PP_JOIN_MINIMUM) z = whole_compare(x, y) < 0 ? x : y;
    return whole_saturate(dtype, whole_divide(op == PP_JOIN_ABSDIFF ? whole_abs(z) : z, 4));
}

static cell multiply_wholes(pp_join_op op, pp_dtype dtype, whole x, double y) {
    return x.any ? cell_any(dtype) : cell_from_double(dtype, operate(op, whole_to_double(x), y));
}

cell oracle_join(pp_join_op op, pp_dtype dtype, cell x, cell y) {
    if (is_float(dtype)) return (cell){.range = join_floats(op, dtype, x.range, y.range)};
    if (multiplies(op))
        return y.whole.any ? y : multiply_wholes(op, dtype, x.whole, whole_to_double(y.whole));
    return (cell){.whole = join_quarters(op, dtype, quarters(x.whole), quarters(y.whole))};
}

cell oracle_join_number(pp_join_op op, pp_dtype dtype, cell x, const struct operand *number) {
    if (is_float(dtype)) return oracle_join(op, dtype, x, cell_from_double(dtype, number->number));
    if (multiplies(op)) {
        const whole integer = whole_from_parts(number->negative, number->magnitude);
        return multiply_wholes(op, dtype, x.whole,
                               number->kind == OPERAND_INTEGER ? whole_to_double(integer)
                                                               : number->number);
    }
    return (cell){.whole = join_quarters(op, dtype, quarters(x.whole), number_in_quarters(number))};
}

static cell apply_bound(pp_dtype dtype, cell x, const struct operand *bound, bool is_min) {
    if (bound->kind == OPERAND_NONE || cell_is_any(dtype, x)) return x;
    if (!is_float(dtype)) {
        whole limit = whole_saturate(dtype, whole_divide(number_in_quarters(bound), 4));
        return whole_compare(x.whole, limit) == (is_min ? -1 : 1) ? (cell){.whole = limit} : x;
    }
    if (isnan(x.range.low)) return x;
    double (*keep)(double, double) = is_min ? fmax : fmin;
    return (cell){.range = range_between(dtype, keep(x.range.low, bound->number),
                                         keep(x.range.high, bound->number))};
}

cell oracle_clamp(pp_dtype dtype, cell x, const struct operand *min, const struct operand *max) {
    return apply_bound(dtype, apply_bound(dtype, x, min, true), max, false);
}

cell_truth truth_of(pp_dtype dtype, cell x) {
    if (cell_is_any(dtype, x)) return IS_EITHER;
    if (!is_float(dtype)) return x.whole.upper || x.whole.lower ? IS_TRUE : IS_FALSE;
    if (x.range.low > 0 || x.range.high < 0) return IS_TRUE;
    return is_exact(x.range) ? IS_FALSE : IS_EITHER;
}

cell oracle_where(pp_dtype dtype, cell x, cell_truth condition, const struct operand *otherwise) {
    if (condition != IS_FALSE) return condition == IS_TRUE ? x : cell_any(dtype);
    if (otherwise->kind != OPERAND_INTEGER)
        return cell_from_double(dtype, otherwise->kind == OPERAND_NONE ? NAN : otherwise->number);
    return (cell){.whole = whole_saturate(
                      dtype, whole_from_parts(otherwise->negative, otherwise->magnitude))};
}
