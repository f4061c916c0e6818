#include "chain/stages.h"

static const pp_syntax *const tables[] = {pp_pool_stages,      pp_shaping_stages,
                                          pp_pointwise_stages, pp_spectral_stages,
                                          pp_declaring_stages, NULL};

const pp_syntax *pp_syntax_find(pp_word name) {
    for (const pp_syntax *const *table = tables; *table; table++)
        for (const pp_syntax *row = *table; row->name; row++)
            if (pp_word_is(name, row->name)) return row;
    return NULL;
}

void pp_syntax_suggest(pp_spelling *spelling) {
    for (const pp_syntax *const *table = tables; *table; table++)
        for (const pp_syntax *row = *table; row->name; row++)
            pp_spelling_list(spelling, row->name, "");
}
