#include "pulse/call.h"

#include "pulse/counts.h"
#include "pulse/in_place.h"

static int inputs_of(const pp_stream *stream) {
    return PP_WITH_PORTS ? stream->plan->info.input_count : 1;
}

static bool open_outlets(const pp_host_call *call) {
    for (int i = 0; i < pp_outlets_in(call); i++) {
        pp_outlet *outlet = &call->out[i];
        if (!pp_outlet_of(call, i) || outlet->room == 0) continue;
        if (!pp_view_is_writable(&outlet->view, outlet->room)) return false;
        outlet->is_direct = pp_view_is_direct(&outlet->view);
    }
    return true;
}

static bool open_inlets(const pp_stream *stream, const pp_host_call *call) {
    for (int i = 0; call->frames && i < inputs_of(stream); i++) {
        if (!pp_view_is_valid(&call->in[i].view)) return false;
        call->in[i].is_staged = !pp_view_is_direct(&call->in[i].view);
    }
    return true;
}

/* Stages the inputs that `written` frames of an output lie on. False if that cannot save them. */
static bool protect_inputs(pp_stream *stream, const pp_host_call *call, int output,
                           size_t written) {
    const bool stays_behind = pp_stays_behind_input(stream->plan, output);
    for (int i = 0; i < inputs_of(stream); i++) {
        const pp_sharing sharing =
            pp_sharing_of(&call->in[i].view, call->frames, &call->out[output].view,
                          pp_max_size(written, 1), stays_behind);
        if (sharing == PP_OVERWRITING) return false;
        call->in[i].is_staged |= sharing == PP_SHARED;
    }
    return true;
}

/* A steady stream gives a frame for each frame at most, which mostly spares the exact count. */
static pp_status check_outlet(pp_stream *stream, const pp_host_call *call, int output) {
    const size_t frames = call->frames, room = call->out[output].room;
    const bool fits = stream->progress.is_steady &&
                      (output == 0 ? pp_surely_fits(stream, frames, room) : frames <= room);
    if (fits && (room == 0 || protect_inputs(stream, call, output, pp_min_size(frames, room))))
        return PP_OK;
    const int64_t count = pp_push_count_of(stream, output, frames);
    if (room && !protect_inputs(stream, call, output, pp_at_most(room, count)))
        return PP_ERROR_ARGUMENT;
    return (uint64_t)count > room ? PP_ERROR_ROOM : PP_OK;
}

pp_status pp_call_push(pp_stream *stream, pp_host_call *call) {
    const pp_plan *plan = stream->plan;
    const pp_progress *now = &stream->progress;
    const bool is_later_pass = PP_WITH_PASSES && now->pass > 0;
    if (!open_outlets(call) || !open_inlets(stream, call)) return PP_ERROR_ARGUMENT;
    if (now->ended) return PP_ERROR_ENDED;
    if (call->frames > (uint64_t)((is_later_pass ? now->length : plan->most_input) - now->arrived))
        return plan->limits_length || is_later_pass ? PP_ERROR_LENGTH : PP_ERROR_LIMIT;
    if (!pp_is_last_pass(stream)) call->output_count = 0;
    for (int i = 0; call->frames && i < pp_outlets_in(call); i++) {
        const pp_status status = pp_outlet_of(call, i) ? check_outlet(stream, call, i) : PP_OK;
        if (status != PP_OK) return status;
    }
    pp_deliver_push(stream, call);
    return PP_OK;
}

pp_status pp_call_flush(pp_stream *stream, const pp_host_call *call) {
    if (!open_outlets(call)) return PP_ERROR_ARGUMENT;
    if (!pp_is_last_pass(stream)) return PP_ERROR_PASSES;
    if (!pp_may_end_here(stream)) return PP_ERROR_LENGTH;
    for (int i = 0; i < pp_outlets_in(call); i++) {
        const pp_outlet *outlet = pp_outlet_of(call, i);
        if (outlet && outlet->room == 0 && pp_flush_count_of(stream, i) > 0) return PP_ERROR_ROOM;
    }
    pp_deliver_flush(stream, call);
    return PP_OK;
}
