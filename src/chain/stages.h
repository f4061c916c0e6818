/* The stages of the chain language. To add one, give it a row and a `build` in its family's
 * file, such as pool_stages.c. */
#ifndef PP_CHAIN_STAGES_H
#define PP_CHAIN_STAGES_H

#include "chain/call.h"

/* The parts of the table of stages. Each ends with a row that has no name. */
extern const pp_syntax pp_pool_stages[], pp_shaping_stages[], pp_pointwise_stages[];
extern const pp_syntax pp_spectral_stages[];
extern const pp_syntax pp_declaring_stages[];

/* NULL if there is no stage of that name. */
const pp_syntax *pp_syntax_find(pp_word name);

/* Adds every stage's name to the spelling's list, and considers it for the hint. */
void pp_syntax_suggest(pp_spelling *spelling);

#endif
