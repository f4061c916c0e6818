#include "pointwise/quarters.h"

#include "core/arithmetic.h"

#define WORD 0x1p32

pp_wide pp_wide_from_number(const pp_number *number) {
    const double value = pp_quarter_of(number->value, 0x1p66);
    const double high = trunc(value / WORD);
    return (pp_wide){high, value - high * WORD + number->rest};
}

pp_wide pp_wide_from_cell(uint64_t bits, bool is_signed) {
    const double high = (double)(bits >> 32) - (is_signed && bits >> 63 ? WORD : 0);
    return (pp_wide){high, (double)(bits & UINT32_MAX)};
}

/* Rounding this never changes its sign, or makes it zero. */
static double roughly(pp_wide value) {
    return value.high * WORD + value.low;
}

static uint64_t to_cell(pp_wide value, bool is_signed) {
    if (isnan(value.low)) return 0;
    const double low = roughly(value) < 0 ? ceil(value.low - 0.5) : floor(value.low + 0.5);
    const double carry = floor(low / WORD);
    const double high = value.high + carry;
    if (high < (is_signed ? -WORD / 2 : 0)) return is_signed ? UINT64_C(1) << 63 : 0;
    if (high >= (is_signed ? WORD / 2 : WORD)) return is_signed ? INT64_MAX : UINT64_MAX;
    return (uint64_t)(int64_t)high << 32 | (uint64_t)(low - carry * WORD);
}

uint64_t pp_wide_apply(int op, pp_wide left, pp_wide right, bool is_signed) {
    const pp_wide gap = {left.high - right.high, left.low - right.low};
    const double order = roughly(gap);
    switch (op) {
    case PP_JOIN_ADD:
        return to_cell((pp_wide){left.high + right.high, left.low + right.low}, is_signed);
    case PP_JOIN_SUB: return to_cell(gap, is_signed);
    case PP_JOIN_ABSDIFF:
        return to_cell(order < 0 ? (pp_wide){-gap.high, -gap.low} : gap, is_signed);
    case PP_JOIN_EQ: return order == 0;
    case PP_JOIN_GT: return order > 0;
    case PP_JOIN_GE: return order >= 0;
    case PP_JOIN_LT: return order < 0;
    case PP_JOIN_LE: return order <= 0;
    case PP_OP_AT_LEAST: return to_cell(order < 0 ? right : left, is_signed);
    default: return to_cell(order > 0 ? right : left, is_signed);
    }
}

pp_choice pp_choice_for(int op, double value, int64_t lowest, int64_t highest) {
    if (isnan(value)) return (pp_choice){.inside = 0};
    const double near = value < -0x1p40 ? -0x1p40 : value > 0x1p40 ? 0x1p40 : value;
    const int64_t whole = (int64_t)near;
    const int64_t below = whole - (near < (double)whole), above = whole + (near > (double)whole);
    int64_t low = op == PP_JOIN_GT ? below + 1 : above, high = op == PP_JOIN_LT ? above - 1 : below;
    low = op == PP_JOIN_LT || op == PP_JOIN_LE ? lowest : pp_max(low, lowest);
    high = op == PP_JOIN_GT || op == PP_JOIN_GE ? highest : pp_min(high, highest);
    return low <= high ? (pp_choice){.low = low, .high = high, .inside = 1}
                       : (pp_choice){.inside = 0};
}
