#include "pulse/deliver.h"

#include <assert.h>

#include "pulse/drain.h"

/* One call's outputs, and where a pass writes each of them. */
typedef struct delivery {
    pp_stream *stream;
    pp_host_call *call;
    bool is_direct; /* to the caller's buffers, rather than to the staging */
} delivery;

static delivery delivery_for(pp_stream *stream, pp_host_call *call) {
    bool is_direct = call->room > 0;
    for (int i = 0; is_direct && i < call->output_count; i++)
        is_direct = pp_view_is_direct(&call->out[i]);
    return (delivery){.stream = stream, .call = call, .is_direct = is_direct};
}

static size_t frame_bytes_of(const pp_stream *stream, int output) {
    return stream->plan->graph.outputs[output]->facts->frame_bytes;
}

static char *staging_of(pp_stream *stream, int output) {
    return (char *)stream + stream->plan->out_staging[output];
}

static size_t staging_frames(const pp_plan *plan) {
    return (size_t)pp_frames_in_block(plan->graph.outputs[0], plan->staged_frames);
}

static char *target_of(const delivery *to, int output) {
    if (!to->is_direct) return staging_of(to->stream, output);
    return pp_view_start(&to->call->out[output]) +
           to->call->written * frame_bytes_of(to->stream, output);
}

/* Hands over `count` frames that were written to the targets, from frame `first` there on. */
static void hand_over(const delivery *to, size_t first, size_t count) {
    pp_host_call *call = to->call;
    assert(count <= call->room - call->written);
    for (int i = 0; !to->is_direct && i < call->output_count; i++) {
        pp_view_write(&call->out[i], call->written, count,
                      staging_of(to->stream, i) + first * frame_bytes_of(to->stream, i));
    }
    call->written += count;
}

/* A clocked plan starts with frames of 0, whose indices are -1. Gives those that are `due` by now.
 */
static void give_zeros(const delivery *to, int64_t due) {
    pp_progress *now = &to->stream->progress;
    while (now->zeros < due) {
        const size_t count = pp_at_most(staging_frames(to->stream->plan), due - now->zeros);
        for (int i = 0; i < to->call->output_count; i++)
            memset(target_of(to, i), i ? 0xff : 0, count * frame_bytes_of(to->stream, i));
        hand_over(to, 0, count);
        now->zeros += (int64_t)count;
    }
}

/* Returns the frames that it wrote to the targets. */
static size_t run_pass(const delivery *to, const char *in, size_t frames) {
    pp_stream *stream = to->stream;
    const bool wants_indices = PP_WITH_INDICES && to->call->output_count > 1;
    if (wants_indices) pp_lend_for_indices(stream, target_of(to, 1));
    const size_t count = pp_run_pass(stream, in, frames, target_of(to, 0),
                                     stream->progress.is_steady ? NULL : pp_drain_step);
    if (wants_indices) pp_collect_indices(stream);
    return count;
}

static void give_pass(const delivery *to, const char *in, size_t frames) {
    const size_t count = run_pass(to, in, frames);
    hand_over(to, 0, count);
    to->stream->progress.given += (int64_t)count;
}

/* A block at the start of a stream, with the zeros and the padding that it sets off. */
static void give_opening_block(const delivery *to, const char *in, size_t frames) {
    pp_stream *stream = to->stream;
    const pp_plan *plan = stream->plan;
    pp_progress *now = &stream->progress;
    const int64_t delay = plan->info.clocked ? plan->info.delay : 0;
    give_zeros(to, pp_min(delay, (now->arrived + (int64_t)frames) / plan->info.output.stride));
    while (now->arrived == 0 && pp_choose_front_drain(stream))
        give_pass(to, in, 0);
    pp_choose_no_drain(stream, frames);
    give_pass(to, in, frames);
    while (pp_choose_front_drain(stream))
        give_pass(to, in, 0);
    now->is_steady = now->arrived > plan->settled && now->zeros == delay;
}

void pp_deliver_push(pp_stream *stream, pp_host_call *call) {
    const pp_plan *plan = stream->plan;
    const delivery to = delivery_for(stream, call);
    /* In place, a block is copied before its results overwrite it: the clock keeps them behind. */
    const bool is_staged = call->in_place || !pp_view_is_direct(&call->in);
    char *staging = (char *)stream + plan->in_staging.offset;
    for (size_t fed = 0, count; fed < call->frames; fed += count) {
        const bool is_steady = stream->progress.is_steady;
        count = pp_min_size(call->frames - fed,
                            is_steady && to.is_direct ? plan->block_frames : plan->staged_frames);
        const char *in = staging;
        if (is_staged) {
            count = pp_min_size(count, plan->in_staging.frames);
            pp_view_read(&call->in, fed, count, staging);
        } else {
            in = pp_view_start(&call->in) + fed * plan->info.input.frame_bytes;
        }
        (is_steady ? give_pass : give_opening_block)(&to, in, count);
    }
}

void pp_deliver_flush(pp_stream *stream, pp_host_call *call) {
    const pp_plan *plan = stream->plan;
    pp_progress *now = &stream->progress;
    if (!now->ended) pp_accounts_end(stream);
    delivery to = delivery_for(stream, call);
    if (plan->info.clocked)
        give_zeros(&to,
                   now->zeros + (int64_t)pp_at_most(call->room, plan->info.delay - now->zeros));

    while (call->written < call->room) {
        /* A pass cannot stop half way, so what may not fit waits in the staging. */
        const size_t room = call->room - call->written;
        const bool fits = now->unsent == 0 && room >= staging_frames(plan);
        const delivery next = {.stream = stream, .call = call, .is_direct = to.is_direct && fits};
        if (now->unsent == 0) {
            const bool owes = pp_choose_front_drain(stream) || pp_choose_tail_drain(stream);
            assert(owes);
            if (!owes) return;
            now->unsent = run_pass(&next, (char *)stream + plan->in_staging.offset, 0);
            now->sent = 0;
        }
        const size_t count = pp_min_size(now->unsent, room);
        hand_over(&next, now->sent, count);
        now->sent += count;
        now->unsent -= count;
        now->given += (int64_t)count;
    }
}
