/* The look-ahead limiter as a plug-in's author would write it, with its sizes as constants. */
#include "core/contender.h"
#include "core/support.h"

#include <math.h>
#include <stdlib.h>

enum { CHANNELS = 2, HOLD = 841, RAMP = 241, LOOKAHEAD = 240, DEQUE_SIZE = 1024, RING_SIZE = 256 };

typedef struct limiter {
    size_t pulse;
    float ceiling;
    double sum; /* a float would drift, and let peaks through */
    uint32_t now, head, tail;
    struct {
        float need;
        uint32_t time;
    } deque[DEQUE_SIZE];
    float held[RING_SIZE];
    float delayed[RING_SIZE][CHANNELS];
} limiter;

static size_t push(void *state, const void *in_frames, void *out_frames) {
    limiter *restrict self = state;
    const float *restrict in = in_frames;
    float *restrict out = out_frames;
    uint32_t now = self->now, head = self->head, tail = self->tail;
    double sum = self->sum;
    for (size_t t = 0; t < self->pulse; t++, now++, in += CHANNELS, out += CHANNELS) {
        float peak = self->ceiling;
        for (int c = 0; c < CHANNELS; c++)
            peak = fabsf(in[c]) > peak ? fabsf(in[c]) : peak;
        float need = self->ceiling / peak;

        if (head != tail && now - self->deque[head % DEQUE_SIZE].time >= HOLD) head++;
        while (head != tail && self->deque[(tail - 1) % DEQUE_SIZE].need >= need)
            tail--;
        self->deque[tail % DEQUE_SIZE].need = need;
        self->deque[tail++ % DEQUE_SIZE].time = now;
        float held = self->deque[head % DEQUE_SIZE].need;

        sum += (double)held - self->held[(now - RAMP) % RING_SIZE];
        self->held[now % RING_SIZE] = held;
        float gain = (float)(sum * (1.0 / RAMP));

        for (int c = 0; c < CHANNELS; c++) {
            out[c] = gain * self->delayed[(now - LOOKAHEAD) % RING_SIZE][c];
            self->delayed[now % RING_SIZE][c] = in[c];
        }
    }
    self->now = now, self->head = head, self->tail = tail, self->sum = sum;
    return self->pulse;
}

static bool create(const job *j, int way, contender *made) {
    (void)way;
    limiter *self = allocate(sizeof *self);
    self->pulse = job_pulse(j);
    self->ceiling = 0.5f;
    *made = (contender){self, push, free, 1, "deque and running sum"};
    return true;
}

const peer limiter_peer = {"hand-written C", 1, create};
