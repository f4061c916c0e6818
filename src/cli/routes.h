/* Which file each of the chain's inputs reads, and each of its outputs writes. */
#ifndef CLI_ROUTES_H
#define CLI_ROUTES_H

#include "chain_text.h"
#include "options.h"

/* The indices are an output too. */
enum { MAX_INPUTS = PP_MAX_PORTS, MAX_OUTPUTS = PP_MAX_PORTS + 1 };

#define NAME_PLACEHOLDER "{name}"

typedef struct route {
    char *port; /* its name in the plan */
    char *path; /* with {name} filled in; NULL for an input that nobody gave a file */
    bool is_named_by_input;
} route;

typedef struct routes {
    route inputs[MAX_INPUTS];   /* the main one, then all the others in the chain's order */
    route outputs[MAX_OUTPUTS]; /* the main one, then those that were asked for */
    int input_count, output_count;
    int first_further_output; /* 2 if the indices were asked for, and otherwise 1 */
} routes;

/* `input` is the main one, or NULL. Call routes_close whether this succeeds or not. */
bool routes_make(routes *files, const options *given, const chain_text *chain, const char *input,
                 failure *why);
void routes_close(routes *files);

/* Refuses if one of the chain's further inputs has no file. */
bool routes_check_complete(const routes *files, failure *why);

#endif
