#include "chain/word.h"

#include <string.h>

pp_word pp_word_of(const char *text) {
    return (pp_word){.start = text, .bytes = strlen(text)};
}

bool pp_word_equals(pp_word a, pp_word b) {
    return a.bytes == b.bytes && (a.bytes == 0 || memcmp(a.start, b.start, a.bytes) == 0);
}

bool pp_word_is(pp_word word, const char *text) {
    return pp_word_equals(word, pp_word_of(text));
}

bool pp_word_is_name(pp_word word) {
    for (size_t i = 0; i < word.bytes; i++) {
        const char c = word.start[i];
        const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
        if (!letter && !(i > 0 && pp_is_digit(c))) return false;
    }
    return word.bytes > 0;
}

static pp_word trimmed(const char *start, const char *end) {
    while (start < end && pp_is_blank(*start))
        start++;
    while (start < end && pp_is_blank(end[-1]))
        end--;
    return (pp_word){.start = start, .bytes = (size_t)(end - start)};
}

bool pp_word_split(pp_word word, char separator, pp_word *before, pp_word *after) {
    const char *end = word.start + word.bytes;
    const char *found = memchr(word.start, separator, word.bytes);
    *before = trimmed(word.start, found ? found : end);
    *after = trimmed(found ? found + 1 : end, end);
    return found != NULL;
}

const char *pp_past_byte_order_mark(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, sizeof mark - 1) == 0 ? text + sizeof mark - 1 : text;
}
