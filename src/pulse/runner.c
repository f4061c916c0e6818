#include "pulse/runner.h"

#include <string.h>

#include "core/compiler.h"

void pp_runner_reset(pp_stream *stream) {
    stream->zeros = 0;
    stream->backlog = 0;
    stream->ended = stream->flows = false;
    for (const pp_wire *wire = stream->plan->input; wire; wire = wire->next) {
        *pp_port_of(stream, wire) = (pp_port){.total = PP_OPEN_ENDED};
        if (wire->ops && wire->ops->reset) wire->ops->reset(wire, (char *)stream + wire->state);
    }
}

int64_t pp_runner_count(pp_stream *stream, int64_t arrived, bool ended) {
    /* Even constant padding waits for the first input. */
    if (arrived == 0 && !ended) return 0;
    stream->input.queried = arrived;
    for (const pp_wire *stage = stream->plan->input->next; stage; stage = stage->next) {
        const int64_t counts[2] = {pp_port_of(stream, stage->inputs[0])->queried,
                                   stage->inputs[1] ? pp_port_of(stream, stage->inputs[1])->queried
                                                    : 0};
        pp_port_of(stream, stage)->queried = stage->ops->ready(stage, counts, ended);
    }
    return pp_port_of(stream, stream->plan->output)->queried;
}

void pp_runner_end(pp_stream *stream) {
    pp_runner_count(stream, stream->input.produced, true);
    for (const pp_wire *wire = stream->plan->input; wire; wire = wire->next) {
        pp_port *port = pp_port_of(stream, wire);
        port->total = port->queried;
        for (int side = 0; stream->flows && side < 2 && wire->inputs[side]; side++) {
            port->consumed[side] = pp_port_of(stream, wire->inputs[side])->produced;
        }
    }
    stream->flows = false;
    stream->input.filled = 0;
    stream->ended = true;
}

/* The caller's side of a run. */
typedef struct run_ends {
    const char *in;
    char *out;
    int64_t *indices;
    size_t room;
} run_ends;

PP_INLINE pp_offer offer_from(pp_stream *stream, const pp_wire *source, int64_t consumed,
                              const char *in) {
    const pp_port *port = pp_port_of(stream, source);
    const size_t count = (size_t)(port->produced - consumed);
    const char *buffer = pp_block_of(stream, source, in);
    return (pp_offer){buffer + (port->filled - count) * source->facts.frame_bytes, count};
}

PP_INLINE size_t settle(pp_stream *stream, const pp_wire *stage, int side, size_t taken) {
    pp_port_of(stream, stage)->consumed[side] += (int64_t)taken;
    pp_port_of(stream, stage->inputs[side])->unread -= taken;
    return taken;
}

static void advance(run_ends *ends, const pp_facts *output, size_t frames) {
    ends->out += frames * output->frame_bytes;
    if (ends->indices) ends->indices += frames * (size_t)output->frame_cells;
    ends->room -= frames;
}

/* Gives every stage one turn. Says whether another sweep could do more. */
PP_INLINE bool sweep(pp_stream *stream, run_ends *ends) {
    char *base = (char *)stream;
    size_t moved = 0;
    pp_turn turn;
    turn.params = (const double *)(base + stream->plan->params);
    bool owes = false;
    for (const pp_wire *stage = stream->plan->input->next; stage; stage = stage->next) {
        pp_port *port = pp_port_of(stream, stage);
        const pp_wire *other = stage->inputs[1];
        turn.in[0] = offer_from(stream, stage->inputs[0], port->consumed[0], ends->in);
        if (other) turn.in[1] = offer_from(stream, other, port->consumed[1], ends->in);
        const size_t offered[2] = {turn.in[0].count, other ? turn.in[1].count : 0};
        if (stage->next) {
            turn.out = base + stage->buffer;
            turn.indices = stage->indices ? (int64_t *)(base + stage->indices->buffer) : NULL;
            turn.room = port->unread ? 0 : stage->capacity;
        } else {
            turn.out = ends->out;
            turn.indices = ends->indices;
            turn.room = ends->room;
        }
        turn.room = pp_at_most(turn.room, port->total - port->produced);
        turn.port = port;
        turn.input_total = pp_port_of(stream, stage->inputs[0])->total;
        turn.owes = false;

        const size_t made = stage->ops->run(stage, base + stage->state, &turn);
        size_t taken = settle(stream, stage, 0, offered[0] - turn.in[0].count);
        if (other) taken += settle(stream, stage, 1, offered[1] - turn.in[1].count);
        if (made) {
            port->produced += (int64_t)made;
            port->filled = made;
            port->unread = made * stage->readers;
        }
        if (!stage->next) advance(ends, &stage->facts, made);
        stream->backlog += made * stage->readers - taken;
        moved |= made | taken;
        owes |= turn.owes;
    }
    return moved && (stream->ended ? ends->room > 0 : stream->backlog || owes);
}

static void write_zeros(pp_stream *stream, run_ends *ends) {
    const pp_plan_info *info = &stream->plan->info;
    const size_t frames = pp_at_most(ends->room, info->delay - stream->zeros);
    memset(ends->out, 0, frames * info->output.frame_bytes);
    if (ends->indices)
        memset(ends->indices, 0xff, frames * (size_t)info->output.frame_cells * sizeof(int64_t));
    stream->zeros += (int64_t)frames;
    advance(ends, &info->output, frames);
}

size_t pp_runner_run(pp_stream *stream, const char *in, char *out, int64_t *indices, size_t room) {
    const pp_plan_info *info = &stream->plan->info;
    run_ends ends = {in, out, indices, room};
    if (info->clocked && stream->zeros < info->delay) write_zeros(stream, &ends);
    while (sweep(stream, &ends)) {
    }
    return room - ends.room;
}
