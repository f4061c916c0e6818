/* A piece of chain text. It points into the text, so it also says where it was typed. */
#ifndef PP_CHAIN_WORD_H
#define PP_CHAIN_WORD_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pp_word {
    const char *start;
    size_t bytes;
} pp_word;

static inline bool pp_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool pp_is_line_end(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

static inline bool pp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

pp_word pp_word_of(const char *text);
bool pp_word_equals(pp_word a, pp_word b);
bool pp_word_is(pp_word word, const char *text);

/* Whether it matches [A-Za-z_][A-Za-z0-9_]*. */
bool pp_word_is_name(pp_word word);

/* Splits at the first `separator`, dropping the blanks beside it. If there is none, `before` is the
 * whole word, `after` is empty, and the result is false. */
bool pp_word_split(pp_word word, char separator, pp_word *before, pp_word *after);

/* Some editors start a UTF-8 file with one. */
const char *pp_past_byte_order_mark(const char *text);

#endif
