#include "picture/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t character_bytes(const char *text) {
    const unsigned char lead = (unsigned char)*text;
    return lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

/* Cairo and XML refuse surrogates and noncharacters. */
static bool is_character(uint32_t code) {
    return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) &&
           (code < 0xFDD0 || code > 0xFDEF) && (code & 0xFFFE) != 0xFFFE;
}

/* 0 if the `bytes` bytes are not the shortest UTF-8 for a character. */
static uint32_t decode(const unsigned char *text, size_t bytes) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes == 1) return text[0] < 0x80 ? text[0] : 0;
    uint32_t code = text[0] & (0xFFU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    return code >= least[bytes] && is_character(code) ? code : 0;
}

/* Moves `*text` past a character, and gives what stands for it. */
static const char *take_character(const char **text, const char *end, char copy[5]) {
    const size_t bytes = character_bytes(*text);
    const uint32_t code =
        bytes <= (size_t)(end - *text) ? decode((const unsigned char *)*text, bytes) : 0;
    const char *start = *text;
    *text += code ? bytes : 1;
    if (code == 0) return "\xEF\xBF\xBD";
    if (code < 0x20 || (code >= 0x7F && code < 0xA0)) return " ";
    memcpy(copy, start, bytes);
    copy[bytes] = '\0';
    return copy;
}

clean_text text_clean(const char *text, size_t bytes) {
    clean_text out = {""};
    char copy[5], *next = out.text;
    for (const char *end = text + bytes;
         text < end && next + sizeof copy <= out.text + sizeof out.text;)
        next = stpcpy(next, take_character(&text, end, copy));
    return out;
}

void text_write_xml(const char *text, FILE *file) {
    char copy[5];
    for (const char *end = text + strlen(text); text < end;) {
        const char first = *text, *character = take_character(&text, end, copy);
        fputs(first == '<'    ? "&lt;"
              : first == '>'  ? "&gt;"
              : first == '&'  ? "&amp;"
              : first == '\n' ? "\n"
                              : character,
              file);
    }
}
