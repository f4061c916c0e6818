/* Where an engine's results go: -o, --indices, --port and --view. The files succeed or fail
 * together. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "engine.h"
#include "picture/view.h"

typedef struct outputs {
    writer writers[MAX_OUTPUTS];
    int ports[MAX_OUTPUTS]; /* which of the plan's outputs each writer takes */
    int count;              /* of writers */
    view *screen;           /* of the main output; or NULL */
    bool holds_only_copy;   /* of results that are not published, and whose input came only once */
} outputs;

/* Refuses formats that are unknown, or that do not go with the options, and folders that are
 * missing. Nothing is touched. */
bool outputs_check_formats(const options *given, const routes *files, failure *why);

/* Call outputs_close whether this succeeds or not. */
bool outputs_open(outputs *out, const chain_plan *plan, failure *why);

/* There is a block for each of the plan's outputs. */
bool outputs_write(outputs *out, const frame_block results[]);

/* Says that the next frame written to `port` is number `frame`, as those in between were dropped.
 */
void outputs_skip_to(outputs *out, int port, int64_t frame);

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

/* Removes what was not published. But if the input cannot be had again, as much as could be written
 * is kept under .partial names, and the failure says where. Also takes outputs that are all zeros.
 */
void outputs_close(outputs *out);

#endif
