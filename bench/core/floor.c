#include "core/contender.h"
#include "core/support.h"

#include <stdlib.h>
#include <string.h>

static size_t push(void *state, const void *in, void *out) {
    memcpy(out, in, *(const size_t *)state);
    return 0;
}

contender floor_create(const job *j) {
    size_t out_bytes = job_out_bytes(j) * job_pulse(j) / (job_room(j) * j->axes[0].stride);
    size_t *bytes = allocate(sizeof *bytes);
    *bytes = smaller((job_in_bytes(j) + out_bytes) / 2, job_in_bytes(j));
    contender made = {bytes, push, free, 1, ""};
    append(made.method, sizeof made.method, "%zu bytes", *bytes);
    return made;
}
