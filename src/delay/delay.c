#include "delay/delay.h"

#include <string.h>

#include "core/compiler.h"

typedef struct delay_history {
    pp_ring_counts ring;
    int64_t called; /* frames that were called for before they came */
    int64_t wait;   /* input frames before the one with which the clock next calls */
} delay_history;

static void reset(const pp_step *step, char *history) {
    *(delay_history *)history = (delay_history){.wait = ((const pp_delay *)step)->lookahead};
}

/* Gives the oldest `count` frames of those that are held and those of `in`, and holds the rest.
 * The ring overflows only with frames that outlast their partner, and nothing will read those. */
static PP_NOINLINE void release_held(const pp_ring *ring, char *history, const pp_pulse *in,
                                     pp_pulse *out, size_t count) {
    const size_t held = pp_ring_held(history);
    const size_t passed = count > held ? count - held : 0;
    size_t unbroken = 0;
    out->data = held ? pp_ring_at(ring, history, 0, &unbroken) : in->data;
    if (held && unbroken < count) {
        out->data = out->buffer;
        pp_ring_copy(ring, history, out->buffer, count - passed);
        if (passed)
            memcpy(out->buffer + held * ring->frame_bytes, in->data, passed * ring->frame_bytes);
    }
    /* In this order, so that the new frames do not overwrite those that were just lent. */
    if (passed < in->frames)
        pp_ring_append(ring, history, in->data + passed * ring->frame_bytes, in->frames - passed);
    pp_ring_drop(ring, history, count - passed);
}

PP_HOT void release(const pp_step *step, char *history, pp_pulse *pulses, size_t calls) {
    delay_history *now = (delay_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const int64_t called = now->called + (int64_t)calls;
    const size_t count = pp_at_most(now->ring.held + in->frames, called);
    now->called = called - (int64_t)count;
    out->frames = count;
    if (now->ring.held == 0 && count == in->frames) {
        out->data = in->data;
    } else {
        release_held(&((const pp_delay *)step)->ring, history, in, out, count);
    }
}

static void plan(pp_delay *delay, int64_t lead, int64_t block) {
    delay->ring = pp_ring_plan(&delay->step.history_layout, sizeof(delay_history),
                               pp_plus(lead, block), delay->step.frame_bytes);
}

/* Called by a partner */

static void follow_partner(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    (void)scratch;
    release(step, history, pulses, pp_input_of(step, pulses, 1)->frames);
}

void pp_delay_plan_for_partner(pp_delay *delay, int64_t lead, int64_t block) {
    static const pp_step_kind kind = {.count = pp_count_pairs, .reset = reset, .lends_input = true};
    delay->step.kind = &kind;
    delay->step.process = follow_partner;
    /* A single frame always lies unbroken, and so is lent rather than copied. */
    if (block == 1) delay->step.buffer_bytes = 0;
    plan(delay, lead, block);
}

static void follow_partner_in_place(const pp_step *step, char *history, char *scratch,
                                    pp_pulse *pulses) {
    const pp_delay *delay = (const pp_delay *)step;
    const delay_history *now = (const delay_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    if (now->ring.held != 1 || in->frames != 1 || pp_input_of(step, pulses, 1)->frames != 1) {
        follow_partner(step, history, scratch, pulses);
        return;
    }
    assert(now->called == 0);
    delay->exchange(out->buffer, pp_ring_at(&delay->ring, history, 0, NULL), in->data,
                    step->frame_bytes, (size_t)step->history_layout.bytes);
    out->data = out->buffer;
    out->frames = 1;
}

void pp_delay_plan_for_band(pp_delay *delay, pp_isa isa) {
    delay->exchange = PP_TABLE_FOR(pp_shuffle_kernels, isa)->exchange;
    delay->step.process = follow_partner_in_place;
}

/* Called by a clock */

static int64_t count_ticks(const pp_step *step, const int64_t *arrived, bool ended) {
    const pp_delay *delay = (const pp_delay *)step;
    const int64_t elapsed = pp_max(arrived[step->inputs[1]] - delay->lookahead, 0);
    const int64_t frames = arrived[step->inputs[0]];
    return ended ? frames : pp_min(frames, pp_ceil_div(elapsed, delay->stride));
}

static void follow_clock(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    delay_history *now = (delay_history *)history;
    const int64_t stride = ((const pp_delay *)step)->stride;
    const size_t elapsed = pp_input_of(step, pulses, 1)->frames;
    const size_t ticks = pp_strides_ended(elapsed, (uint64_t)now->wait, stride);
    (void)scratch;
    now->wait += (int64_t)ticks * stride - (int64_t)elapsed;
    release(step, history, pulses, ticks);
}

static void drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                  size_t frames) {
    const pp_ring *ring = &((const pp_delay *)step)->ring;
    (void)scratch;
    pp_ring_copy(ring, history, pp_output_end(step, pulses), frames);
    pp_ring_drop(ring, history, frames);
}

void pp_delay_plan_for_clock(pp_delay *delay, int64_t lead, int64_t block) {
    static const pp_step_kind kind = {
        .count = count_ticks, .reset = reset, .drain = drain, .lends_input = true};
    delay->step.kind = &kind;
    delay->step.process = follow_clock;
    plan(delay, lead, block);
}
