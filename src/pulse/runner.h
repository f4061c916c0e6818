/** The runner moves frames through a stream's stages.
 *
 *  It sweeps over them in order. Each takes from its inputs' buffers, and has room for a new block
 *  in its own only once every reader has finished the last; so a stage that owes a great many
 *  frames just takes more sweeps. The first stages read the caller's frames where they lie, and
 *  the last one writes straight to the caller's buffer. */
#ifndef PP_PULSE_RUNNER_H
#define PP_PULSE_RUNNER_H

#include "pulse/plan.h"
#include "pulsepool/stream.h"

/** The head of the state. A port per wire follows it, and then what the plan lays out. */
struct pp_stream {
    const pp_plan *plan;
    void *heap_memory; /**< what to free, if anything; a copy leaves it alone */
    int64_t zeros;     /**< of the clocked mode, given so far */
    size_t backlog;    /**< frames that wait in buffers, summed over their readers */
    bool ended;
    bool flows; /**< as flow.h describes; never once it has ended */
    pp_port input;
};

static inline pp_port *pp_port_of(pp_stream *stream, const pp_wire *wire) {
    return (pp_port *)((char *)stream + wire->port);
}

/** Where a wire's latest block lies. The input has no buffer: its frames stay at `in`. */
static inline const char *pp_block_of(const pp_stream *stream, const pp_wire *wire,
                                      const char *in) {
    return wire->buffer ? (const char *)stream + wire->buffer : in;
}

/** Frames given to the caller so far. */
static inline int64_t pp_runner_given(pp_stream *stream) {
    return stream->zeros + pp_port_of(stream, stream->plan->output)->produced;
}

void pp_runner_reset(pp_stream *stream);

/** The frames that the output stage has given in all, once `arrived` have come in. */
int64_t pp_runner_count(pp_stream *stream, int64_t arrived, bool ended);

/** Ends the input, which fixes every wire's total. */
void pp_runner_end(pp_stream *stream);

/** Offers `frames` new frames. All earlier ones must have been taken. */
static inline void pp_runner_offer(pp_stream *stream, size_t frames) {
    stream->input.produced += (int64_t)frames;
    stream->input.filled = frames;
    stream->backlog += frames * stream->plan->input->readers;
}

/** Runs until nothing more can be done in `room`, and returns the frames written. `in` is where the
 *  frames of the latest offer are. `indices` may be NULL. */
size_t pp_runner_run(pp_stream *stream, const char *in, char *out, int64_t *indices, size_t room);

#endif
