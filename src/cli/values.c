#include "values.h"

#include "base/words.h"
#include "chain/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char unit_letters[] = "KMGT";

/* Returns what follows the number, or NULL. */
static const char *scan_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && errno == 0 && *value >= least && *value <= most ? end : NULL;
}

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
    const char *rest = scan_integer(text, least, most, value);
    return rest && *rest == '\0';
}

bool parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && !isnan(*value);
}

bool parse_duration(const char *text, double *seconds) {
    pp_decimal decimal;
    if (!pp_decimal_read_duration(pp_word_of(text), &decimal)) return false;
    *seconds = pp_decimal_to_double(&decimal);
    return true;
}

bool parse_rate(const char *text, fraction *rate) {
    const int64_t most = INT64_C(1) << 53; /* the library takes the numerator as a double */
    const char *rest = scan_integer(text, 1, most, &rate->numerator);
    if (rest && *rest == '/') return parse_integer(rest + 1, 1, most, &rate->denominator);
    double value, scale = 1;
    if (!parse_real(text, &value) || value < 1e-9 || value > 1e15) return false;
    while (round(value * scale) / scale != value && value * scale < 1e14 && scale < 1e18)
        scale *= 10;
    *rate = (fraction){llround(value * scale), (int64_t)scale};
    return true;
}

bool parse_seconds(const char *text, fraction *seconds) {
    char number[66] = "";
    pp_word word = {.start = number, .bytes = strlen(text)};
    if (word.bytes >= sizeof number) return false;
    for (size_t i = 0; i < word.bytes; i++)
        number[i] = (char)tolower((unsigned char)text[i]);
    pp_decimal decimal;
    const bool is_decimal =
        pp_decimal_read_duration(word, &decimal) || pp_decimal_read(word, &decimal);
    pp_time_unit unit = {.factor = 1};
    pp_take_time_unit(&word, &unit);
    number[word.bytes] = '\0';
    if (!parse_rate(number, seconds)) return false;

    /* parse_rate rounds to about 15 digits, so a decimal is taken exactly, as in a chain. */
    if (is_decimal && pp_decimal_to_fraction(&decimal, &seconds->numerator, &seconds->denominator))
        return true;
    const fraction scale = {.numerator = unit.factor * llround(pow(10, fmax(unit.exponent, 0))),
                            .denominator = llround(pow(10, fmax(-unit.exponent, 0)))};
    return fraction_multiply(*seconds, scale, INT64_MAX, seconds);
}

bool parse_shape(const char *text, int *rank, int64_t shape[PP_MAX_RANK]) {
    for (*rank = 0; *text != '\0'; ++*rank) {
        if (*rank == PP_MAX_RANK || (*rank > 0 && *text++ != ',')) return false;
        text = scan_integer(text, 1, PP_MAX_COUNT, &shape[*rank]);
        if (!text) return false;
    }
    return shape_is_within_limit(*rank, shape);
}

bool parse_byte_count(const char *text, uint64_t *bytes) {
    char *unit;
    double value = strtod(text, &unit);
    const char *letter = *unit ? strchr(unit_letters, toupper((unsigned char)*unit)) : NULL;
    if (letter) value = ldexp(value, 10 * (int)(letter - unit_letters + 1));
    unit += letter != NULL;
    if (!(value >= 1 && value < 0x1p63) || (*unit && !word_is_among(unit, "B iB"))) return false;
    *bytes = (uint64_t)value;
    return true;
}

short_text describe_bytes(double bytes) {
    int power = 0;
    for (; bytes >= 1024 && unit_letters[power]; power++)
        bytes /= 1024;
    short_text out;
    if (power == 0)
        snprintf(out.text, sizeof out.text, "%.0f B", bytes);
    else
        snprintf(out.text, sizeof out.text, "%.1f %ciB", bytes, unit_letters[power - 1]);
    return out;
}
