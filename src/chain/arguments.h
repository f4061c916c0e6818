/* Matches the words after a stage's name to the options and flags that the stage takes. */
#ifndef PP_CHAIN_ARGUMENTS_H
#define PP_CHAIN_ARGUMENTS_H

#include "chain/call.h"
#include "chain/scanner.h"

/* Fills in `call->arguments` from the words up to the next `|` or the end of the statement. Reports
 * an argument that is unknown, repeated or missing. */
void pp_call_read_arguments(pp_call *call, pp_scanner *scanner);

#endif
