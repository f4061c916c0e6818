/* Matching the names of files, formats and units. */
#ifndef CLI_BASE_WORDS_H
#define CLI_BASE_WORDS_H

#include <stdbool.h>

/* What follows the last dot of the file's own name; "" if there is none. */
const char *path_extension(const char *path);

/* What follows the last slash. */
const char *path_own_name(const char *path);

/* Whether `word` is in a list that is separated by spaces, in any letter case. */
bool word_is_among(const char *word, const char *list);

#endif
