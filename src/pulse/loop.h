/** The loop that runs every plan. A cycle takes one block of input through each step once, in
 *  order.
 *
 *  Between the two ends of a stream that is all there is to it, as no step gives more frames than a
 *  buffer holds. At the ends, padding and `k=all` owe frames that no input brings. There the same
 *  cycle also keeps accounts, and drains those steps a block at a time: drain.h says when. */
#ifndef PP_PULSE_LOOP_H
#define PP_PULSE_LOOP_H

#include <assert.h>
#include <string.h>

#include "core/compiler.h"
#include "pulse/plan.h"
#include "pulsepool/stream.h"

/** How far a stream has come. */
typedef struct pp_progress {
    int64_t arrived;
    int64_t given;  /**< the main output's results so far, until the flush */
    int64_t length; /**< of the first pass, once that is over */
    int pass;       /**< over the input, from 0: see summaries.h */
    bool ended;
    bool is_steady; /**< nothing is owed at the start any more, and no flush has begun */
} pp_progress;

/** What an output has yet to give, once the flush has begun. */
typedef struct pp_remainder {
    int64_t zeros, results;
    /** Results in the staging for which a flush had no room, and how many before them it had. */
    size_t unsent, sent;
} pp_remainder;

/** The head of a stream's memory. The plan has the offsets of the rest. */
struct pp_stream {
    const pp_plan *plan;
    pp_step *const *loop; /**< the plan's, for this pass */
    char *scratch;
    pp_pulse *values;              /**< the pulse of the plan's first output */
    void *heap_memory;             /**< what to free, if anything */
    pp_parallel_for *parallel_for; /**< with its `host`; NULL unless threads have been lent */
    void *host;
    pp_progress progress;
    pp_pulse pulses[];
};

/** Rows of a count for each wire. They are kept only while the stream is not steady. */
typedef enum pp_account_row {
    PP_GIVEN, /**< frames so far */
    PP_TOTAL, /**< what that will come to; INT64_MAX until the input has ended */
    PP_DUE,   /**< in a flush: when its next frame is due, in input frames */
    PP_ACCOUNT_ROWS
} pp_account_row;

static inline int64_t *pp_accounts(pp_stream *stream, pp_account_row row) {
    return (int64_t *)((char *)stream + stream->plan->accounts) + row * stream->plan->wire_count;
}

static inline pp_remainder *pp_remainders(pp_stream *stream) {
    return (pp_remainder *)((char *)stream + stream->plan->remainders);
}

static inline bool pp_is_last_pass(const pp_stream *stream) {
    return !PP_WITH_PASSES || stream->progress.pass == stream->plan->info.passes - 1;
}

static inline bool pp_sits_out(const pp_stream *stream, unsigned wire) {
    return PP_WITH_PASSES && stream->plan->wires[wire].node->sits_out >> stream->progress.pass & 1;
}

/** Scratch for one more such row. */
static inline int64_t *pp_tallies(pp_stream *stream) {
    return (int64_t *)((char *)stream + stream->plan->tallies);
}

static inline char *pp_history_of(pp_stream *stream, const pp_step *step) {
    return (char *)stream + step->history;
}

/** Makes sure that a pulse's frames are in its own buffer, where a step has lent other memory. */
PP_HOT void pp_pulse_gather(pp_pulse *pulse, size_t frame_bytes) {
    if (pulse->data == pulse->buffer) return;
    memcpy(pulse->buffer, pulse->data, pulse->frames * frame_bytes);
    pulse->data = pulse->buffer;
}

/** Makes the next cycle write a further output to `out`. Otherwise it goes to its staging. */
static inline void pp_lend_buffer(pp_stream *stream, int output, char *out) {
    pp_pulse *pulse = &stream->pulses[stream->plan->graph.outputs[output].node->wire];
    pulse->data = pulse->buffer = out;
}

/** After that cycle: leaves the frames there, and lets go of the buffer. Returns how many. */
static inline size_t pp_collect_output(pp_stream *stream, int output) {
    const pp_output *port = &stream->plan->graph.outputs[output];
    pp_pulse *pulse = &stream->pulses[port->node->wire];
    pp_pulse_gather(pulse, port->node->facts->frame_bytes);
    pp_lend_buffer(stream, output, (char *)stream + port->staging);
    return pulse->frames;
}

/** What a cycle does after each step, at the ends of a stream. */
typedef void pp_after_step(pp_stream *stream, const pp_step *step);

/** One cycle, over up to `block_frames` frames at `in`. The values go to `out`. `after` may be
 *  NULL. Returns the frames of output. */
PP_HOT size_t pp_run_cycle(pp_stream *stream, const char *in, size_t frames, char *out,
                           pp_after_step *after) {
    assert(frames <= stream->plan->block_frames);
    pp_pulse *values = stream->values;
    stream->pulses[0].data = in;
    stream->pulses[0].frames = frames;
    stream->progress.arrived += (int64_t)frames;
    values->data = values->buffer = out;
    pp_step *const *next = stream->loop;
    do {
        const pp_step *step = *next;
        step->process(step, pp_history_of(stream, step), stream->scratch, stream->pulses);
        if (after) after(stream, step);
    } while (*++next);
    pp_pulse_gather(values, stream->plan->info.output.frame_bytes);
    return values->frames;
}

#endif
