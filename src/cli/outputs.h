/* Where an engine's results go: -o, --indices and --view. The files succeed or fail together. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "engine.h"
#include "picture/view.h"

typedef struct outputs {
    writer writers[2]; /* values, then indices */
    int count;         /* of writers; 0 if --view has the terminal and no file is named */
    view *screen;      /* or NULL */
} outputs;

/* Refuses unknown formats, and names that would overwrite each other, the chain's file or `input`
 * (which may be NULL). Nothing is touched. */
bool outputs_check_names(const options *given, const char *chain, const char *input, failure *why);

/* Call outputs_close whether this succeeds or not. */
bool outputs_open(outputs *out, const engine *work, failure *why);

bool outputs_write(outputs *out, const frame_block *values, const frame_block *indices);

/* Says that the next frame written is number `frame`, as those in between were dropped. */
void outputs_skip_to(outputs *out, int64_t frame);

/* Flushes the engine, and writes what that gives. `ended_early` says that the input stopped before
 * its stated length. */
bool outputs_write_rest(outputs *out, engine *work, bool ended_early, failure *why);

/* Whether any of them writes to a terminal. */
bool outputs_use_terminal(const outputs *out);

/* Gives the terminal back, as view_destroy does, so that messages can be printed. */
void outputs_end_view(outputs *out, bool keeps_picture);

/* Completes the outputs, and gives files their names. */
bool outputs_publish(outputs *out);

/* Likewise after `cause` cut the input short, as sink_publish_partial does. Adds to its message
 * where the results are. */
bool outputs_publish_partial(outputs *out, bool marked, failure *cause);

/* Removes what was not published. Also takes outputs that are all zeros. */
void outputs_close(outputs *out);

#endif
