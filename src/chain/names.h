/* The names that a chain has set so far, streams and params alike: a hash table. */
#ifndef PP_CHAIN_NAMES_H
#define PP_CHAIN_NAMES_H

#include "chain/spelling.h"
#include "pulsepool/builder.h"

typedef struct pp_name {
    pp_word word;
    const pp_wire *wire; /* NULL in a free slot */
} pp_name;

typedef struct pp_names {
    pp_name *slots;
    size_t slot_count;
} pp_names;

/* Makes room for `most` names; false if there is no memory. */
bool pp_names_create(pp_names *names, size_t most);
void pp_names_destroy(pp_names *names);

/* `word` is borrowed for as long as the table lives. */
void pp_names_set(pp_names *names, pp_word word, const pp_wire *wire);

/* NULL if it is not set. */
const pp_wire *pp_names_find(const pp_names *names, pp_word word);

/* Considers every name for the "did you mean" hint. */
void pp_names_suggest(const pp_names *names, pp_spelling *spelling);

#endif
