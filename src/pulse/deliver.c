#include "pulse/deliver.h"

#include <assert.h>

#include "pulse/counts.h"
#include "pulse/drain.h"

static int outputs_of(const pp_stream *stream) {
    return pp_output_count(&stream->plan->graph);
}

static const pp_node *node_of(const pp_stream *stream, int output) {
    return stream->plan->graph.outputs[output].node;
}

static char *staging_of(pp_stream *stream, int output) {
    return (char *)stream + stream->plan->graph.outputs[output].staging;
}

static size_t staging_frames(const pp_stream *stream, int output) {
    return (size_t)pp_frames_in_block(node_of(stream, output), stream->plan->staged_frames);
}

/* Where the next frames of an output are to be written. `outlet` is NULL if it is skipped. */
static char *target_of(pp_stream *stream, int output, const pp_outlet *outlet) {
    if (!outlet || !outlet->is_direct) return staging_of(stream, output);
    return pp_view_start(&outlet->view) + outlet->written * outlet->view.facts->frame_bytes;
}

/* Hands over `count` frames that were written to the target, from frame `first` there on. */
static void hand_over(pp_stream *stream, int output, pp_outlet *outlet, size_t first,
                      size_t count) {
    if (!outlet) return;
    assert(count <= outlet->room - outlet->written);
    if (!outlet->is_direct) {
        pp_view_write(&outlet->view, outlet->written, count,
                      staging_of(stream, output) + first * outlet->view.facts->frame_bytes);
    }
    outlet->written += count;
}

static bool is_indices(const pp_stream *stream, int output) {
    return PP_WITH_INDICES && output == 1 && stream->plan->info.has_indices;
}

/* A clocked plan starts with frames of 0, whose indices are -1. */
static void give_zeros(pp_stream *stream, int output, pp_outlet *outlet, int64_t zeros) {
    for (size_t count; outlet && zeros > 0; zeros -= (int64_t)count) {
        count = pp_at_most(staging_frames(stream, output), zeros);
        memset(target_of(stream, output, outlet), is_indices(stream, output) ? 0xff : 0,
               count * outlet->view.facts->frame_bytes);
        hand_over(stream, output, outlet, 0, count);
    }
}

/* Leaves the frames at their targets, and their counts in the outputs' pulses. */
static void run_cycle(pp_stream *stream, const pp_host_call *call, const char *in, size_t frames) {
    for (int i = 1; i < outputs_of(stream); i++)
        pp_lend_buffer(stream, i, target_of(stream, i, pp_outlet_of(call, i)));
    pp_run_cycle(stream, in, frames, target_of(stream, 0, pp_outlet_of(call, 0)),
                 stream->progress.is_steady ? NULL : pp_drain_step);
    for (int i = 1; i < outputs_of(stream); i++)
        pp_collect_output(stream, i);
}

static size_t frames_of_cycle(const pp_stream *stream, int output) {
    return stream->pulses[node_of(stream, output)->wire].frames;
}

/* Push */

static void give_cycle(pp_stream *stream, const pp_host_call *call, const char *in, size_t frames) {
    run_cycle(stream, call, in, frames);
    for (int i = 0; i < pp_outlets_in(call); i++)
        hand_over(stream, i, pp_outlet_of(call, i), 0, frames_of_cycle(stream, i));
    stream->progress.given += (int64_t)stream->values->frames;
}

/* A block at the start of a stream, with the zeros and the padding that it sets off. */
static void give_opening_block(pp_stream *stream, const pp_host_call *call, const char *in,
                               size_t frames) {
    const pp_plan *plan = stream->plan;
    pp_progress *now = &stream->progress;
    for (int i = 0; i < pp_outlets_in(call); i++) {
        give_zeros(stream, i, pp_outlet_of(call, i),
                   pp_zeros_due(plan, i, now->arrived + (int64_t)frames) -
                       pp_zeros_due(plan, i, now->arrived));
    }
    while (now->arrived == 0 && pp_choose_front_drain(stream))
        give_cycle(stream, call, in, 0);
    pp_choose_no_drain(stream, frames);
    give_cycle(stream, call, in, frames);
    while (pp_choose_front_drain(stream))
        give_cycle(stream, call, in, 0);
    now->is_steady = now->arrived > plan->settled;
}

/* Where the steps find `count` frames of an input, from frame `first` on. In place, a block is
 * copied before its results overwrite it. */
static const char *fetch(const pp_inlet *inlet, size_t first, size_t count, char *staging) {
    if (!inlet->is_staged)
        return pp_view_start(&inlet->view) + first * inlet->view.facts->frame_bytes;
    pp_view_read(&inlet->view, first, count, staging);
    return staging;
}

static void fetch_side_inputs(pp_stream *stream, const pp_inlet *inlet, size_t first,
                              size_t count) {
    for (const pp_port *port = stream->plan->first_port; (port = pp_input_from(port));
         port = port->next, inlet++) {
        if (!port->node->step) continue;
        pp_pulse *pulse = &stream->pulses[port->node->wire];
        pulse->data = fetch(inlet, first, count, pulse->buffer);
    }
}

void pp_deliver_push(pp_stream *stream, const pp_host_call *call) {
    const pp_plan *plan = stream->plan;
    const pp_outlet *main = pp_outlet_of(call, 0);
    for (size_t fed = 0, count; fed < call->frames; fed += count) {
        const bool is_steady = stream->progress.is_steady;
        const bool is_direct = is_steady && main && main->is_direct;
        count =
            pp_min_size(call->frames - fed, is_direct ? plan->block_frames : plan->staged_frames);
        if (call->in[0].is_staged) count = pp_min_size(count, plan->in_staging.frames);
        const char *in = fetch(&call->in[0], fed, count, (char *)stream + plan->in_staging.offset);
        fetch_side_inputs(stream, &call->in[1], fed, count);
        (is_steady ? give_cycle : give_opening_block)(stream, call, in, count);
    }
}

/* Flush */

/* No input comes any more, so no pulse may point at the caller's. */
static void end_input(pp_stream *stream) {
    for (const pp_port *port = stream->plan->first_port; (port = pp_input_from(port));
         port = port->next) {
        pp_pulse *pulse = &stream->pulses[port->node->wire];
        if (port->node->step) pulse->data = pulse->buffer;
    }
    pp_accounts_end(stream);
}

static void begin_flush(pp_stream *stream) {
    for (int i = 0; i < outputs_of(stream); i++) {
        const int64_t zeros =
            pp_zeros_of(stream->plan, i) - pp_zeros_due(stream->plan, i, stream->progress.arrived);
        const int64_t results = pp_flush_count_of(stream, i) - zeros;
        pp_remainders(stream)[i] = (pp_remainder){.zeros = zeros, .results = results};
    }
    end_input(stream);
}

static bool run_draining_cycle(pp_stream *stream, const pp_host_call *call) {
    if (!pp_choose_front_drain(stream) && !pp_choose_tail_drain(stream)) return false;
    run_cycle(stream, call, (char *)stream + stream->plan->in_staging.offset, 0);
    return true;
}

/* Gives what there is room for, of an output's zeros and of the results that wait. */
static void give_remainder(pp_stream *stream, int output, pp_outlet *outlet) {
    pp_remainder *rest = &pp_remainders(stream)[output];
    if (!outlet && is_indices(stream, output)) {
        /* They stay in step with the values, in case the next call wants them. */
        const pp_remainder *values = pp_remainders(stream);
        if (rest->zeros >= values->zeros && rest->results >= values->results) *rest = *values;
        return;
    }
    const int64_t zeros =
        outlet ? (int64_t)pp_at_most(outlet->room - outlet->written, rest->zeros) : rest->zeros;
    give_zeros(stream, output, outlet, zeros);
    rest->zeros -= zeros;
    const size_t count =
        pp_min_size(rest->unsent, outlet ? outlet->room - outlet->written : SIZE_MAX);
    hand_over(stream, output, outlet, rest->sent, count);
    rest->sent += count;
    rest->unsent -= count;
    rest->results -= (int64_t)count;
}

/* A cycle is of use if an output wants more, and possible once all the stagings are free. */
static bool needs_cycle(pp_stream *stream, const pp_host_call *call) {
    bool is_wanted = false;
    for (int i = 0; i < outputs_of(stream); i++) {
        const pp_remainder *rest = &pp_remainders(stream)[i];
        const pp_outlet *outlet = pp_outlet_of(call, i);
        if (rest->unsent || rest->zeros) return false;
        is_wanted |= outlet && rest->results && outlet->written < outlet->room;
    }
    return is_wanted;
}

void pp_deliver_flush(pp_stream *stream, const pp_host_call *call) {
    if (!stream->progress.ended) begin_flush(stream);
    for (int i = 0; i < pp_outlets_in(call); i++)
        call->out[i].is_direct &= pp_remainders(stream)[i].unsent == 0;
    for (;;) {
        for (int i = 0; i < outputs_of(stream); i++)
            give_remainder(stream, i, pp_outlet_of(call, i));
        if (!needs_cycle(stream, call)) return;
        /* A cycle cannot stop half way, so what may not fit waits in the staging. */
        for (int i = 0; i < pp_outlets_in(call); i++)
            call->out[i].is_direct &=
                call->out[i].room - call->out[i].written >= staging_frames(stream, i);
        const bool has_run = run_draining_cycle(stream, call);
        assert(has_run);
        if (!has_run) return;
        for (int i = 0; i < outputs_of(stream); i++) {
            pp_remainders(stream)[i].unsent = frames_of_cycle(stream, i);
            pp_remainders(stream)[i].sent = 0;
        }
    }
}

void pp_deliver_nothing(pp_stream *stream) {
    const pp_host_call call = {.output_count = 0};
    end_input(stream);
    while (run_draining_cycle(stream, &call)) {
    }
}
