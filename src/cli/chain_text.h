/* The CHAIN operand: the text itself, @file or recipe:NAME. */
#ifndef CLI_CHAIN_TEXT_H
#define CLI_CHAIN_TEXT_H

#include "base/failure.h"

#include <pulsepool/types.h>

/* The file that the operand names; NULL if it names none. */
const char *chain_file(const char *operand);

/* What a message calls the file or the recipe; NULL if the operand is the text itself. */
const char *chain_origin(const char *operand);

/* Adds to the failure of a chain, if its text is the name of a file or a recipe. */
void chain_suggest_file(const char *operand, failure *why);

/* The chain's text, which the caller frees; NULL after a failure. */
char *chain_text_load(const char *operand, failure *why);

#endif
