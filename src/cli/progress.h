/* A bar on standard error, with the speed and the time left, for work that turns out long. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "io/reader.h"

typedef struct progress {
    bool enabled, drawn;
    double start_seconds, next_seconds;
} progress;

/* The bar stays off unless standard error is a terminal that nothing else writes to. */
void progress_start(progress *bar, bool terminal_is_free);
void progress_update(progress *bar, const reader *in);
void progress_erase(progress *bar);

#endif
