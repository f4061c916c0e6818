/* Printing into a string with stdio, also where there is no fmemopen. */
#ifndef TESTS_ORACLE_TEXT_FILE_H
#define TESTS_ORACLE_TEXT_FILE_H

#include <stdio.h>

typedef struct text_file {
    FILE *file;
    char *text;
    size_t bytes;
} text_file;

/* One at a time. */
text_file text_file_open(char *text, size_t bytes);

/* Leaves in the text as much as fits of what was printed. */
void text_file_close(text_file printed);

#endif
