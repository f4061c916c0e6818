#include "chain/values.h"

#include "chain/number.h"
#include "pointwise/knob.h"
#include "pulsepool/pool.h"

#include <math.h>

#define A_DURATION "a duration such as 10ms or 1.5s"
#define A_NUMBER "a number such as 2, -0.5 or 1e-3"

static bool is_param(const pp_call *call, pp_word word) {
    const pp_wire *wire = call->names ? pp_names_find(call->names, word) : NULL;
    return wire && !pp_wire_facts(wire);
}

static void refuse_value(const pp_call *call, const pp_argument *argument, pp_word entry,
                         const char *expected, const char *more) {
    PP_CALL_REFUSE(
        call, argument, "expected %s%s%s", expected, more,
        is_param(call, entry)
            ? "; this option cannot be a param, since it is fixed when the chain is planned"
            : "");
}

/* Counts */

static bool is_digits(pp_word word) {
    for (size_t i = 0; i < word.bytes; i++)
        if (!pp_is_digit(word.start[i])) return false;
    return word.bytes > 0;
}

static void refuse_count(const pp_call *call, const pp_argument *argument, pp_word entry,
                         int forms) {
    static const char *const expected[] = {
        [0] = "a whole number from 0 up",
        [PP_COUNT_POSITIVE] = "a whole number from 1 up",
        [PP_COUNT_IN_TIME] = "a whole number from 0 up, or " A_DURATION,
        [PP_COUNT_IN_TIME | PP_COUNT_POSITIVE] = "a whole number from 1 up, or " A_DURATION};
    const char *more = "";
    if (forms & PP_COUNT_OR_ALL) more = ", or all";
    if (forms & PP_COUNT_PADDING) more = ", or BEFORE:AFTER, valid, causal, same or same_lower";
    refuse_value(call, argument, entry, expected[forms & (PP_COUNT_IN_TIME | PP_COUNT_POSITIVE)],
                 more);
}

static int64_t frames_in(const pp_call *call, const pp_argument *argument,
                         const pp_decimal *seconds, int forms) {
    int64_t numerator, denominator;
    if (!(forms & PP_COUNT_IN_TIME)) {
        PP_CALL_REFUSE(call, argument,
                       "only the time axis takes a duration; here, count cells or taps");
        return 1;
    }
    if (!pp_decimal_to_fraction(seconds, &numerator, &denominator)) {
        pp_report_word(call->report, PP_ERROR_LIMIT, argument->name, argument->word,
                       "in seconds, a duration has at most 18 digits and 18 decimal places");
        return 1;
    }
    const int64_t frames = pp_builder_frames(call->builder, call->source, numerator, denominator);
    pp_call_report_builder(call, argument);
    if (frames == 0 && (forms & PP_COUNT_POSITIVE))
        PP_CALL_REFUSE(call, argument,
                       "that is under half a frame at the rate here, %g Hz; give a longer time, "
                       "or a count from 1 up",
                       pp_wire_facts(call->source)->rate);
    return frames < 0 ? 1 : frames;
}

int64_t pp_value_count(const pp_call *call, const pp_argument *argument, pp_word entry, int forms) {
    pp_decimal decimal;
    uint64_t count;
    if ((forms & PP_COUNT_OR_ALL) && pp_word_is(entry, "all")) return PP_ALL;
    if (pp_decimal_read_duration(entry, &decimal) && !decimal.negative)
        return frames_in(call, argument, &decimal, forms);
    if (!is_digits(entry) || !pp_decimal_read(entry, &decimal) ||
        (decimal.digit_count == 0 && (forms & PP_COUNT_POSITIVE))) {
        refuse_count(call, argument, entry, forms);
        return 1;
    }
    if (!pp_decimal_to_integer(&decimal, &count) || count > INT64_MAX) {
        pp_report_word(call->report, PP_ERROR_LIMIT, argument->name, argument->word,
                       "too large; a span or a stride is at most %d, and no count passes 2^62",
                       PP_MAX_COUNT);
        return 1;
    }
    return (int64_t)count;
}

/* Numbers */

/* False, with nothing reported, if the value is not written as a number. */
static bool read_number(const pp_call *call, const pp_argument *argument, double *number) {
    const pp_word value = argument->value;
    pp_decimal decimal;
    if (pp_decimal_read(value, &decimal)) {
        *number = pp_decimal_to_double(&decimal);
        if (isinf(*number))
            PP_CALL_REFUSE(call, argument, "too large; a number is at most 1.79e308, or inf");
    } else if (pp_word_is(value, "inf") || pp_word_is(value, "+inf")) {
        *number = INFINITY;
    } else if (pp_word_is(value, "-inf")) {
        *number = -INFINITY;
    } else if (pp_word_is(value, "nan")) {
        *number = NAN;
    } else {
        return false;
    }
    return true;
}

double pp_value_number_or(const pp_call *call, const pp_argument *argument,
                          const char *alternative) {
    double number = 1;
    if (!read_number(call, argument, &number))
        refuse_value(call, argument, argument->value, A_NUMBER, alternative);
    return number;
}

double pp_value_number(const pp_call *call, const pp_argument *argument) {
    return pp_value_number_or(call, argument, "");
}

int64_t pp_value_axis(const pp_call *call, const pp_argument *argument) {
    double axis;
    if (read_number(call, argument, &axis) && fabs(axis) <= (double)PP_MAX_RANK &&
        axis == floor(axis))
        return (int64_t)axis;
    refuse_value(call, argument, argument->value,
                 "an axis: 0 for time, 1 for the frame's first, or -1 for its last", "");
    return 1;
}

double pp_value_factor(const pp_call *call, const pp_argument *argument) {
    double factor = 1;
    pp_decimal seconds;
    if (read_number(call, argument, &factor)) return factor;
    if (!pp_decimal_read_duration(argument->value, &seconds) || seconds.negative) {
        refuse_value(call, argument, argument->value, "a factor from 0 to 1", ", or " A_DURATION);
        return factor;
    }
    /* The result is unused: the call makes the builder report a missing rate in its own words. */
    pp_builder_frames(call->builder, call->source, 0, 1);
    pp_call_report_builder(call, argument);
    return pp_factor_of_time(pp_decimal_to_double(&seconds), pp_wire_facts(call->source)->rate);
}

/* Operands and words */

static void refuse_operand(const pp_call *call, const pp_argument *argument) {
    if (!pp_word_is_name(argument->value)) {
        PP_CALL_REFUSE(call, argument, "expected " A_NUMBER ", or a name");
        return;
    }
    pp_spelling spelling = {.typed = argument->value};
    pp_names_suggest(call->names, &spelling);
    PP_CALL_REFUSE(call, argument,
                   "unknown name%s; set it in an earlier statement, as 'NAME = STAGES', "
                   "'param NAME=NUMBER' or 'input NAME'",
                   spelling.hint);
}

const pp_wire *pp_value_operand(const pp_call *call, const pp_argument *argument) {
    if (!argument) return NULL;
    const pp_wire *named = pp_names_find(call->names, argument->value);
    if (named) return named;

    pp_decimal decimal;
    uint64_t magnitude;
    if (pp_decimal_read(argument->value, &decimal) && pp_decimal_to_integer(&decimal, &magnitude) &&
        magnitude > UINT64_C(1) << 53)
        return pp_add_integer(call->builder, decimal.negative, magnitude);

    double number = 1;
    if (!read_number(call, argument, &number)) refuse_operand(call, argument);
    return pp_add_number(call->builder, number);
}

int pp_value_choice(const pp_call *call, const pp_argument *argument, const char *const *choices,
                    int count) {
    pp_spelling spelling = {.typed = argument->value};
    for (int i = 0; i < count; i++) {
        if (pp_word_is(argument->value, choices[i])) return i;
        pp_spelling_list(&spelling, choices[i], "");
    }
    PP_CALL_REFUSE(call, argument, "unknown value%s; use one of %s", spelling.hint, spelling.list);
    return 0;
}

pp_dtype pp_value_dtype(const pp_call *call, const pp_argument *argument) {
    enum { COUNT = PP_U64 - PP_F16 + 1 };
    const char *names[COUNT];
    for (int i = 0; i < COUNT; i++)
        names[i] = pp_dtype_name((pp_dtype)(PP_F16 + i));
    return (pp_dtype)(PP_F16 + pp_value_choice(call, argument, names, COUNT));
}
