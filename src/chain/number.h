/* Decimal numbers, read exactly and alike in every locale. */
#ifndef PP_CHAIN_NUMBER_H
#define PP_CHAIN_NUMBER_H

#include "chain/word.h"

#include <stdint.h>

/* The midpoint of two neighbouring doubles has at most 768 significant digits. So digits past this
 * many affect rounding only by whether any of them is not 0. */
enum { PP_DECIMAL_DIGITS = 770 };

/* digits * 10^exponent. The digits neither start nor end with 0, so zero has none. */
typedef struct pp_decimal {
    bool negative;
    int digit_count;
    int32_t exponent;
    char digits[PP_DECIMAL_DIGITS];
} pp_decimal;

/* Reads "-12", ".5", "1e-3" and the like; false if the word is anything else. */
bool pp_decimal_read(pp_word word, pp_decimal *decimal);

/* factor * 10^exponent seconds. */
typedef struct pp_time_unit {
    int factor, exponent;
} pp_time_unit;

/* Removes the unit from the end of "400ms" or "1.5h". False, with nothing changed, if there is
 * none. */
bool pp_take_time_unit(pp_word *word, pp_time_unit *unit);

/* Reads "400ms" or "1.5s", as seconds. */
bool pp_decimal_read_duration(pp_word word, pp_decimal *seconds);

/* The nearest double; infinite if it is too large. */
double pp_decimal_to_double(const pp_decimal *decimal);

/* The magnitude, if it is whole and fits. */
bool pp_decimal_to_integer(const pp_decimal *decimal, uint64_t *magnitude);

/* The magnitude as a fraction. False, with nothing written, unless both parts fit. */
bool pp_decimal_to_fraction(const pp_decimal *decimal, int64_t *numerator, int64_t *denominator);

#endif
