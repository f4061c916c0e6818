/* Where an engine's results go: -o, and --indices if it is given. They succeed or fail together. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "engine.h"

typedef struct outputs {
    writer writers[2]; /* values, then indices */
    int count;
} outputs;

/* Refuses unknown formats, and names that would overwrite each other, the chain's file or `input`
 * (which may be NULL). Nothing is touched. */
bool outputs_check_names(const options *given, const char *chain, const char *input, failure *why);

/* Call outputs_close whether this succeeds or not. */
bool outputs_open(outputs *out, const engine *work, failure *why);

bool outputs_write(outputs *out, const frame_block *values, const frame_block *indices);

/* Completes the outputs, and gives files their names. */
bool outputs_publish(outputs *out);

/* Likewise after `cause` cut the input short, as sink_publish_partial does. Adds to its message
 * where the results are. */
bool outputs_publish_partial(outputs *out, bool marked, failure *cause);

/* Removes what was not published. Also takes outputs that are all zeros. */
void outputs_close(outputs *out);

#endif
