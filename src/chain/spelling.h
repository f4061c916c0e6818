/* What to say about a word that is not known: the likeliest one meant, and the ones that exist. */
#ifndef PP_CHAIN_SPELLING_H
#define PP_CHAIN_SPELLING_H

#include "chain/word.h"

/* Start from {.typed = word}, and offer it each known word. */
typedef struct pp_spelling {
    pp_word typed;
    size_t edits;   /* from `typed` to the word in `hint` */
    char hint[64];  /* " (did you mean 'max'?)", or empty if nothing is near */
    char list[400]; /* "max, min, sum" */
} pp_spelling;

/* Considers a word for the hint. */
void pp_spelling_consider(pp_spelling *spelling, pp_word known);

/* Likewise, and adds it to the list with `suffix` after it. */
void pp_spelling_list(pp_spelling *spelling, const char *known, const char *suffix);

#endif
