/* A bar on standard error, with the speed and the time left, for work that turns out long. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "inputs.h"

/* One bar covers all the passes over all the inputs. */
typedef struct progress {
    int run, run_count;       /* the caller moves `run` on, from 0 */
    int64_t pass, pass_count; /* of this run; the caller sets both */
    bool enabled, drawn;
    double start_seconds, next_seconds;
} progress;

/* It starts hidden. */
void progress_start(progress *bar, int run_count);

/* Does nothing unless standard error is a terminal. Hide it before anything else writes there. */
void progress_show(progress *bar);
void progress_hide(progress *bar);

void progress_update(progress *bar, const inputs *in);

#endif
