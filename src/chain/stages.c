#include "chain/stages.h"

#include "chain/options.h"

static const pp_syntax *const tables[] = {pp_pool_stages, pp_shaping_stages, pp_pointwise_stages,
                                          pp_spectral_stages, pp_declaring_stages};

const pp_syntax *pp_syntax_find(pp_word name) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const pp_syntax *row = tables[i]; row->name; row++)
            if (pp_word_is(name, row->name)) return row;
    return NULL;
}

void pp_syntax_suggest(pp_spelling *spelling) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const pp_syntax *row = tables[i]; row->name; row++)
            pp_spelling_list(spelling, row->name, "");
}
