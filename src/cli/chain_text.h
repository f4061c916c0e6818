/* The CHAIN operand: the text itself, or @file. */
#ifndef CLI_CHAIN_TEXT_H
#define CLI_CHAIN_TEXT_H

#include "base/failure.h"

#include <pulsepool/types.h>

/* The file that the operand names; NULL if it is the text itself. */
const char *chain_file(const char *operand);

/* Adds to the failure of a chain, if its text is a file's name. */
void chain_suggest_file(const char *operand, failure *why);

/* The chain's text, which the caller frees; NULL after a failure. */
char *chain_text_load(const char *operand, failure *why);

#endif
