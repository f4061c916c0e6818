#include "chain/names.h"

#include <stdlib.h>

bool pp_names_create(pp_names *names, size_t most) {
    /* Never more than half full, so probes are short and always end. */
    names->slot_count = 2 * most + 1;
    names->slots = calloc(names->slot_count, sizeof *names->slots);
    return names->slots != NULL;
}

void pp_names_destroy(pp_names *names) {
    free(names->slots);
}

/* The slot that holds `word`, or the free one where it would go. */
static pp_name *slot_of(const pp_names *names, pp_word word) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < word.bytes; i++)
        hash = (hash ^ (unsigned char)word.start[i]) * 16777619U;
    size_t at = hash % names->slot_count;
    while (names->slots[at].wire && !pp_word_equals(names->slots[at].word, word))
        at = (at + 1) % names->slot_count;
    return &names->slots[at];
}

void pp_names_set(pp_names *names, pp_word word, const pp_wire *wire) {
    *slot_of(names, word) = (pp_name){.word = word, .wire = wire};
}

const pp_wire *pp_names_find(const pp_names *names, pp_word word) {
    return slot_of(names, word)->wire;
}

void pp_names_suggest(const pp_names *names, pp_spelling *spelling) {
    for (size_t i = 0; i < names->slot_count; i++)
        if (names->slots[i].wire) pp_spelling_consider(spelling, names->slots[i].word);
}
