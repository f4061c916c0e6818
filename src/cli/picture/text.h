/* Users' text, made safe to draw. */
#ifndef CLI_PICTURE_TEXT_H
#define CLI_PICTURE_TEXT_H

#include <stddef.h>
#include <stdio.h>

enum { MOST_TEXT_BYTES = 1024 };

/* Valid UTF-8, with no control characters. */
typedef struct clean_text {
    char text[MOST_TEXT_BYTES];
} clean_text;

/* As much of `bytes` bytes as fits. A control character becomes a space, and what is no character
 * becomes U+FFFD. */
clean_text text_clean(const char *text, size_t bytes);

/* The bytes of the character that starts clean text. */
size_t character_bytes(const char *text);

/* Likewise cleaned, but for its line ends, and escaped. */
void text_write_xml(const char *text, FILE *file);

#endif
