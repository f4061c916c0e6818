/* How a stateless pool streams: the recent frames lie in a row, in a buffer with room to spare
 * that is moved back only when it is full. */
#ifndef BENCH_HISTORY_H
#define BENCH_HISTORY_H

#include "core/job.h"

typedef struct history {
    char *frames; /* NULL if every window lies within one pulse, and so is read in place */
    size_t frame_bytes, pulse, span, stride;
    size_t held, capacity; /* in frames */
    size_t wait;           /* frames until the next window is complete */
} history;

history history_create(const job *j, size_t frame_bytes);
void history_destroy(history *h);

/* Where the next pulse will be kept. A pass that writes it there saves history_push its copy. */
void *history_next(history *h);

/* Takes a pulse. Returns how many windows it completes, and where the first of them starts. */
size_t history_push(history *h, const void *in, const void **first);

#endif
