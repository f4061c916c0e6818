/* Files that a command would write twice, or write while it needs them. */
#ifndef CLI_CLASHES_H
#define CLI_CLASHES_H

#include "routes.h"

/* Looks at the routes of all `count` runs together, and at the chain's file. Nothing is touched. */
bool check_for_clashes(const routes runs[], int count, const chain_text *chain, failure *why);

#endif
