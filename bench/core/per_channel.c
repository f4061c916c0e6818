#include "core/contender.h"
#include "core/signal.h"
#include "core/support.h"

#include <stdlib.h>

typedef struct per_channel {
    size_t count, in_bytes, out_bytes;
    contender channels[MOST_PLANES];
} per_channel;

static size_t push(void *state, const void *in, void *out) {
    const per_channel *self = state;
    size_t produced = 0;
    for (size_t c = 0; c < self->count; c++)
        produced =
            self->channels[c].push(self->channels[c].state, (const char *)in + c * self->in_bytes,
                                   (char *)out + c * self->out_bytes);
    return produced;
}

static void destroy(void *state) {
    per_channel *self = state;
    for (size_t c = 0; c < self->count; c++)
        self->channels[c].destroy(self->channels[c].state);
    free(self);
}

bool per_channel_create(const peer *mono, const job *j, int way, contender *made) {
    if (j->rank != 1 || job_pools_frames(j) || job_channels(j) > MOST_PLANES) return false;
    job channel = *j;
    channel.axes[1].size = 1;
    per_channel *self = allocate(sizeof *self);
    self->in_bytes = job_in_bytes(&channel);
    self->out_bytes = job_out_bytes(&channel);
    for (; self->count < job_channels(j); self->count++) {
        if (!mono->create(&channel, way, &self->channels[self->count])) {
            destroy(self);
            return false;
        }
    }
    *made = (contender){self, push, destroy, self->count, ""};
    append(made->method, sizeof made->method, "%s, planar", self->channels[0].method);
    return true;
}
