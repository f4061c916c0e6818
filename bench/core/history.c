#include "core/history.h"

#include "core/support.h"

#include <stdlib.h>
#include <string.h>

history history_create(const job *j, size_t frame_bytes) {
    history h = {.frame_bytes = frame_bytes,
                 .pulse = job_pulse(j),
                 .span = axis_span(j->axes),
                 .stride = j->axes[0].stride,
                 .wait = job_first_wait(j)};
    if (h.pulse % h.stride == 0 && h.wait >= h.span) return h;
    h.held = h.span - 1;
    h.capacity = h.held + h.pulse * divide_up(2 * h.span, h.pulse);
    h.frames = allocate(h.capacity * frame_bytes);
    return h;
}

void history_destroy(history *h) {
    free(h->frames);
}

void *history_next(history *h) {
    if (h->held + h->pulse > h->capacity) {
        size_t kept = h->span - 1;
        memmove(h->frames, h->frames + (h->held - kept) * h->frame_bytes, kept * h->frame_bytes);
        h->held = kept;
    }
    return h->frames + h->held * h->frame_bytes;
}

size_t history_push(history *h, const void *in, const void **first) {
    if (h->frames) {
        void *next = history_next(h);
        if (next != in) memcpy(next, in, h->pulse * h->frame_bytes);
        in = next;
        h->held += h->pulse;
    }
    if (h->wait > h->pulse) {
        h->wait -= h->pulse;
        return 0;
    }
    size_t windows = h->stride == 1 ? h->pulse : (h->pulse - h->wait) / h->stride + 1;
    *first = (const char *)in + h->wait * h->frame_bytes - h->span * h->frame_bytes;
    h->wait += windows * h->stride - h->pulse;
    return windows;
}
