/** Push and flush: checks a caller's arguments, and takes the usual pushes straight to the loop. */
#include "pulse/deliver.h"

static pp_view view_of(const pp_plan *plan, pp_layout layout, const void *data,
                       const ptrdiff_t *strides, const pp_facts *facts, size_t misalignment) {
    return (pp_view){.layout = layout,
                     .data = (char *)data,
                     .strides = strides,
                     .facts = facts,
                     .cell_bytes = misalignment + 1,
                     .isa = plan->info.isa};
}

/* In a steady stream: whether the first frame that would not fit is sure not to be due. Unlike a
 * count, this takes no division and no walk over the steps. */
PP_INLINE bool surely_fits(const pp_stream *stream, size_t frames, size_t room) {
    if (frames <= room) return true;
    const pp_plan *plan = stream->plan;
    const pp_timing *timing = &plan->graph.outputs[0]->timing;
    const int64_t unfit = stream->progress.given + (int64_t)pp_min_size(room, INT32_MAX);
    return unfit >= timing->early && unfit < plan->safe_frames &&
           unfit * timing->stride + timing->lookahead >= stream->progress.arrived + (int64_t)frames;
}

static bool has_valid_outputs(const pp_host_call *call) {
    bool valid = true;
    for (int i = 0; valid && call->room && i < call->output_count; i++)
        valid = pp_view_is_writable(&call->out[i], call->room);
    return valid;
}

static pp_status push(pp_stream *stream, pp_host_call *call, size_t *produced) {
    const pp_plan *plan = stream->plan;
    const pp_progress *now = &stream->progress;
    if (!has_valid_outputs(call) || (call->frames && !pp_view_is_valid(&call->in)))
        return PP_ERROR_ARGUMENT;
    call->in_place =
        call->frames && call->room && pp_view_start(&call->in) == pp_view_start(&call->out[0]);
    if (call->in_place && !plan->allows_in_place) return PP_ERROR_ARGUMENT;
    if (now->ended) return PP_ERROR_ENDED;
    if (call->frames > (uint64_t)(plan->most_input - now->arrived))
        return plan->limits_length ? PP_ERROR_LENGTH : PP_ERROR_LIMIT;
    if (!(now->is_steady && surely_fits(stream, call->frames, call->room)) &&
        (uint64_t)pp_stream_push_count(stream, call->frames) > call->room)
        return PP_ERROR_ROOM;
    if (call->frames) pp_deliver_push(stream, call);
    *produced = call->written;
    return PP_OK;
}

static pp_status flush(pp_stream *stream, pp_host_call *call, size_t *produced) {
    const pp_plan *plan = stream->plan;
    if (!has_valid_outputs(call)) return PP_ERROR_ARGUMENT;
    if (plan->info.needs_length && stream->progress.arrived != plan->most_input)
        return PP_ERROR_LENGTH;
    const int64_t left = pp_stream_flush_count(stream);
    if (left > 0 && call->room == 0) return PP_ERROR_ROOM;
    call->room = pp_at_most(call->room, left);
    pp_deliver_flush(stream, call);
    *produced = call->written;
    return PP_OK;
}

/* Dense buffers */

static pp_host_call dense_call(const pp_plan *plan, const void *in, size_t frames, void *out,
                               size_t room) {
    return (pp_host_call){
        .in = view_of(plan, PP_DENSE, in, NULL, &plan->info.input, plan->in_misalignment),
        .out = {view_of(plan, PP_DENSE, out, NULL, &plan->info.output, plan->out_misalignment)},
        .output_count = 1,
        .frames = frames,
        .room = room};
}

static PP_NOINLINE pp_status push_dense(pp_stream *stream, const void *in, size_t frames, void *out,
                                        size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    pp_host_call call = dense_call(stream->plan, in, frames, out, room);
    return push(stream, &call, produced);
}

/* Whether a push is one steady pass that cannot fail, as far as its counts go. */
PP_INLINE bool counts_are_routine(const pp_stream *stream, size_t frames, size_t most_frames,
                                  size_t room) {
    return stream->progress.is_steady && frames - 1 < most_frames &&
           stream->progress.arrived + (int64_t)frames <= stream->plan->most_input &&
           surely_fits(stream, frames, room);
}

PP_INLINE bool is_routine(const pp_stream *stream, const void *in, size_t frames, void *out,
                          size_t room) {
    const pp_plan *plan = stream->plan;
    if (((uintptr_t)in & plan->in_misalignment) | ((uintptr_t)out & plan->out_misalignment))
        return false;
    return in && out && in != out && counts_are_routine(stream, frames, plan->block_frames, room);
}

PP_HOT size_t run_routine_pass(pp_stream *stream, const char *in, size_t frames, char *out) {
    const size_t count = pp_run_pass(stream, in, frames, out, NULL);
    stream->progress.given += (int64_t)count;
    return count;
}

pp_status pp_stream_push(pp_stream *stream, const void *in, size_t frames, void *out, size_t room,
                         size_t *produced) {
    if (!stream || !produced || !is_routine(stream, in, frames, out, room))
        return push_dense(stream, in, frames, out, room, produced);
    *produced = run_routine_pass(stream, in, frames, out);
    return PP_OK;
}

pp_status pp_stream_flush(pp_stream *stream, void *out, size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    pp_host_call call = dense_call(stream->plan, NULL, 0, out, room);
    return flush(stream, &call, produced);
}

/* Any layout */

static bool set_outputs(const pp_plan *plan, pp_host_call *call, const pp_out_buffer *outputs,
                        int count) {
    if (!outputs || count < 1 || count > 1 + plan->info.has_indices) return false;
    call->output_count = count;
    for (int i = 0; i < count; i++) {
        if (outputs[i].reserved[0] | outputs[i].reserved[1]) return false;
        call->out[i] =
            view_of(plan, outputs[i].layout, outputs[i].data, outputs[i].strides,
                    &plan->info.output, i ? sizeof(int64_t) - 1 : plan->out_misalignment);
    }
    return true;
}

PP_INLINE bool has_planes(const void *pointers, const ptrdiff_t *strides, int64_t channels) {
    return !(strides[0] | strides[1]) && pp_planes_are_there(pointers, (size_t)channels);
}

/* A plug-in's push: a block of planes in and out, in a steady stream. */
PP_INLINE bool is_routine_for_planes(const pp_stream *stream, const pp_in_buffer *in, size_t frames,
                                     const pp_out_buffer *out, size_t room) {
    const pp_plan *plan = stream->plan;
    return in->layout == PP_PLANAR && out->layout == PP_PLANAR &&
           !(out->reserved[0] | out->reserved[1]) &&
           counts_are_routine(stream, frames, plan->planar_frames, room) &&
           has_planes(in->data, in->strides, plan->info.input.frame_cells) &&
           has_planes(out->data, out->strides, plan->info.output.frame_cells) &&
           (plan->allows_in_place ||
            pp_plane_pointer(in->data, 0) != pp_plane_pointer(out->data, 0));
}

static PP_NOINLINE size_t run_planes(pp_stream *stream, const void *in, size_t frames,
                                     const void *out) {
    const pp_plan *plan = stream->plan;
    char *staged_in = (char *)stream + plan->in_staging.offset;
    char *staged_out = (char *)stream + plan->out_staging[0];
    /* Every field is named, as GCC would clear the rest with a string instruction that is slow. */
    pp_planes planes = {.pointers = in,
                        .base = NULL,
                        .step = 0,
                        .first = 0,
                        .channels = (size_t)plan->info.input.frame_cells,
                        .cell_bytes = plan->in_misalignment + 1,
                        .cells = frames,
                        .isa = plan->info.isa};
    pp_interleave(staged_in, &planes);
    planes.pointers = out;
    planes.channels = (size_t)plan->info.output.frame_cells;
    planes.cell_bytes = plan->out_misalignment + 1;
    planes.cells = run_routine_pass(stream, staged_in, frames, staged_out);
    if (planes.cells) pp_deinterleave(&planes, staged_out);
    return planes.cells;
}

PP_INLINE bool is_plainly_dense(pp_layout layout, const ptrdiff_t *strides,
                                const uint64_t *reserved) {
    return layout == PP_DENSE && !(strides[0] | strides[1]) && !(reserved[0] | reserved[1]);
}

/* Dense buffers again, now perhaps with one for the indices. */
PP_INLINE bool is_routine_for_buffers(const pp_stream *stream, const pp_in_buffer *in,
                                      size_t frames, const pp_out_buffer *out, int output_count,
                                      size_t room) {
    const bool has_indices = output_count == 2 && stream->plan->info.has_indices &&
                             is_plainly_dense(out[1].layout, out[1].strides, out[1].reserved) &&
                             out[1].data && (uintptr_t)out[1].data % sizeof(int64_t) == 0;
    return (output_count == 1 || has_indices) &&
           is_plainly_dense(in->layout, in->strides, in->reserved) &&
           is_plainly_dense(out->layout, out->strides, out->reserved) &&
           is_routine(stream, in->data, frames, out->data, room);
}

static PP_NOINLINE size_t run_buffers(pp_stream *stream, const void *in, size_t frames,
                                      const pp_out_buffer *out, int output_count) {
    if (output_count == 2) pp_lend_for_indices(stream, out[1].data);
    const size_t count = run_routine_pass(stream, in, frames, out->data);
    if (output_count == 2) pp_collect_indices(stream);
    return count;
}

pp_status pp_stream_push_buffers(pp_stream *stream, const pp_in_buffer *inputs, int input_count,
                                 size_t frames, const pp_out_buffer *outputs, int output_count,
                                 size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced || !inputs || input_count != 1) return PP_ERROR_ARGUMENT;
    if (inputs->reserved[0] | inputs->reserved[1]) return PP_ERROR_ARGUMENT;
    if (PP_SHORTCUTS && outputs && output_count == 1 &&
        is_routine_for_planes(stream, inputs, frames, outputs, room)) {
        *produced = run_planes(stream, inputs->data, frames, outputs->data);
        return PP_OK;
    }
    if (PP_SHORTCUTS && outputs &&
        is_routine_for_buffers(stream, inputs, frames, outputs, output_count, room)) {
        *produced = run_buffers(stream, inputs->data, frames, outputs, output_count);
        return PP_OK;
    }
    const pp_plan *plan = stream->plan;
    pp_host_call call = {.in = view_of(plan, inputs->layout, inputs->data, inputs->strides,
                                       &plan->info.input, plan->in_misalignment),
                         .frames = frames,
                         .room = room};
    return set_outputs(plan, &call, outputs, output_count) ? push(stream, &call, produced)
                                                           : PP_ERROR_ARGUMENT;
}

pp_status pp_stream_flush_buffers(pp_stream *stream, const pp_out_buffer *outputs, int output_count,
                                  size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    pp_host_call call = {.room = room};
    return set_outputs(stream->plan, &call, outputs, output_count) ? flush(stream, &call, produced)
                                                                   : PP_ERROR_ARGUMENT;
}
