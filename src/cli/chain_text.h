/* The CHAIN operand: the text itself, @file or recipe:NAME. */
#ifndef CLI_CHAIN_TEXT_H
#define CLI_CHAIN_TEXT_H

#include "base/failure.h"

#include <pulsepool/pulsepool.h>

typedef struct chain_text {
    const char *operand;
    char *text;
} chain_text;

/* Call chain_close whether this succeeds or not. */
bool chain_load(chain_text *chain, const char *operand, failure *why);
void chain_close(chain_text *chain);

/* Reports the library's error in the chain. `where` goes before its message. */
void chain_fail(const chain_text *chain, const char *where, const pp_error *error, failure *why);

/* Whether the library refused that argument of a stage. */
bool error_is_about(const pp_error *error, const char *argument);

/* The file that the operand names; NULL if it names none. */
const char *chain_file(const char *operand);

/* Adds to the failure of a chain, if its text is the name of a file or a recipe. */
void chain_suggest_file(const char *operand, failure *why);

#endif
