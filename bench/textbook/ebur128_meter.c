/* A loudness meter over libebur128, asked for its momentary and short-term values every 100 ms. */
#include "core/contender.h"
#include "core/support.h"

#include <ebur128.h>
#include <math.h>
#include <stdlib.h>

/* What the recipe reads in silence, where libebur128 gives minus infinity. */
#define SILENCE_LUFS (-120.691)

typedef struct meter {
    ebur128_state *state;
    size_t pulse, frames_per_reading, frames_since_reading;
} meter;

static size_t push(void *state, const void *in, void *out) {
    meter *self = state;
    ebur128_add_frames_float(self->state, in, self->pulse);
    self->frames_since_reading += self->pulse;
    if (self->frames_since_reading < self->frames_per_reading) return 0;
    self->frames_since_reading = 0;

    double momentary, short_term;
    ebur128_loudness_momentary(self->state, &momentary);
    ebur128_loudness_shortterm(self->state, &short_term);
    float *reading = out;
    reading[0] = (float)fmax(momentary, SILENCE_LUFS);
    reading[1] = (float)fmax(short_term, SILENCE_LUFS);
    return 1;
}

static void destroy(void *state) {
    meter *self = state;
    ebur128_destroy(&self->state);
    free(self);
}

static bool create(const job *j, int way, contender *made) {
    (void)way;
    if (j->axes[0].stride % job_pulse(j)) return false;
    meter *self = allocate(sizeof *self);
    self->pulse = job_pulse(j);
    self->frames_per_reading = j->axes[0].stride;
    self->state = ebur128_init((unsigned)job_channels(j), (unsigned long)j->rate, EBUR128_MODE_S);
    if (!self->state) fail("libebur128 refuses %s", j->name);
    *made = (contender){self, push, destroy, 1, "momentary and short-term alone"};
    return true;
}

const peer ebur128_peer = {"libebur128", 1, create};
