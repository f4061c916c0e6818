#include "chain/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A larger exponent is not read to its end. No chain is long enough to hold the digits that would
 * bring such a number back into a double's range. */
enum { EXPONENT_CAP = 1000000 };

static bool take_sign(const char **at, const char *end) {
    if (*at == end || (**at != '+' && **at != '-')) return false;
    return *(*at)++ == '-';
}

static void append_digit(pp_decimal *decimal, char digit) {
    if (decimal->digit_count == PP_DECIMAL_DIGITS) {
        /* The digit is dropped. A last digit of 1 records that something other than 0 followed. */
        decimal->exponent++;
        if (digit != '0') decimal->digits[PP_DECIMAL_DIGITS - 1] = '1';
    } else if (decimal->digit_count > 0 || digit != '0') {
        decimal->digits[decimal->digit_count++] = digit;
    }
}

static bool take_digits(const char **at, const char *end, pp_decimal *decimal) {
    bool any_digit = false, past_point = false;
    for (; *at < end; ++*at) {
        if (pp_is_digit(**at)) {
            append_digit(decimal, **at);
            if (past_point) decimal->exponent--;
            any_digit = true;
        } else if (**at == '.' && !past_point) {
            past_point = true;
        } else {
            break;
        }
    }
    return any_digit;
}

static bool take_exponent(const char **at, const char *end, pp_decimal *decimal) {
    if (*at == end || (**at != 'e' && **at != 'E')) return true;
    ++*at;
    const bool negative = take_sign(at, end);
    const char *first = *at;
    int32_t exponent = 0;
    for (; *at < end && pp_is_digit(**at); ++*at)
        if (exponent < EXPONENT_CAP) exponent = exponent * 10 + (**at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    return *at > first;
}

static void drop_last_zeros(pp_decimal *decimal) {
    while (decimal->digit_count > 0 && decimal->digits[decimal->digit_count - 1] == '0') {
        decimal->digit_count--;
        decimal->exponent++;
    }
    if (decimal->digit_count == 0) decimal->exponent = 0;
}

bool pp_decimal_read(pp_word word, pp_decimal *decimal) {
    const char *at = word.start, *end = word.start + word.bytes;
    decimal->digit_count = 0;
    decimal->exponent = 0;
    decimal->negative = take_sign(&at, end);
    if (!take_digits(&at, end, decimal) || !take_exponent(&at, end, decimal)) return false;
    drop_last_zeros(decimal);
    return at == end;
}

bool pp_take_time_unit(pp_word *word, pp_time_unit *unit) {
    static const struct {
        const char *name;
        pp_time_unit unit;
    } units[] = {{"us", {1, -6}}, {"ms", {1, -3}}, {"s", {1, 0}}, {"min", {6, 1}}, {"h", {36, 2}}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        const size_t bytes = strlen(units[i].name);
        if (word->bytes <= bytes ||
            memcmp(word->start + word->bytes - bytes, units[i].name, bytes) != 0)
            continue;
        word->bytes -= bytes;
        *unit = units[i].unit;
        return true;
    }
    return false;
}

static void multiply(pp_decimal *decimal, int factor) {
    int carry = 0;
    for (int i = decimal->digit_count; i--; carry /= 10) {
        carry += (decimal->digits[i] - '0') * factor;
        decimal->digits[i] = (char)('0' + carry % 10);
    }
    for (; carry; carry /= 10) {
        if (decimal->digit_count == PP_DECIMAL_DIGITS) decimal->digit_count--, decimal->exponent++;
        memmove(decimal->digits + 1, decimal->digits, (size_t)decimal->digit_count++);
        decimal->digits[0] = (char)('0' + carry % 10);
    }
}

bool pp_decimal_read_duration(pp_word word, pp_decimal *seconds) {
    pp_time_unit unit;
    if (!pp_take_time_unit(&word, &unit) || !pp_decimal_read(word, seconds)) return false;
    multiply(seconds, unit.factor);
    seconds->exponent += unit.exponent;
    drop_last_zeros(seconds);
    return true;
}

double pp_decimal_to_double(const pp_decimal *decimal) {
    /* With no decimal point in it, the text means the same in every locale. */
    char text[PP_DECIMAL_DIGITS + 24];
    snprintf(text, sizeof text, "%s0%.*se%ld", decimal->negative ? "-" : "", decimal->digit_count,
             decimal->digits, (long)decimal->exponent);
    return strtod(text, NULL);
}

/* The integer that is written as `digits` and then `zeros` zeros, if it is at most `limit`. */
static bool integer_of(const char *digits, int digit_count, int32_t zeros, uint64_t limit,
                       uint64_t *value) {
    *value = 0;
    for (int32_t i = 0; i < digit_count + zeros; i++) {
        const unsigned digit = i < digit_count ? (unsigned)(digits[i] - '0') : 0;
        if (*value > (limit - digit) / 10) return false;
        *value = *value * 10 + digit;
    }
    return true;
}

bool pp_decimal_to_integer(const pp_decimal *decimal, uint64_t *magnitude) {
    return decimal->exponent >= 0 && integer_of(decimal->digits, decimal->digit_count,
                                                decimal->exponent, UINT64_MAX, magnitude);
}

bool pp_decimal_to_fraction(const pp_decimal *decimal, int64_t *numerator, int64_t *denominator) {
    const int32_t exponent = decimal->exponent;
    uint64_t above, below;
    if (!integer_of(decimal->digits, decimal->digit_count, exponent > 0 ? exponent : 0, INT64_MAX,
                    &above) ||
        !integer_of("1", 1, exponent < 0 ? -exponent : 0, INT64_MAX, &below))
        return false;
    *numerator = (int64_t)above;
    *denominator = (int64_t)below;
    return true;
}
