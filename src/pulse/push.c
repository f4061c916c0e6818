/** Push and flush on the main input and output. The usual pushes go straight to the loop. */
#include "pulse/call.h"

static bool has_side_inputs(const pp_stream *stream) {
    return PP_WITH_PORTS && stream->plan->info.input_count > 1;
}

/* `in` is NULL for a flush. The indices have the values' room, and so their count. */
static pp_status make_call(pp_stream *stream, pp_inlet *in, size_t frames, pp_outlet *out,
                           int output_count, size_t *produced) {
    if (has_side_inputs(stream)) return PP_ERROR_PORTS;
    pp_host_call call = {.in = in, .out = out, .output_count = output_count, .frames = frames};
    const pp_status status = in ? pp_call_push(stream, &call) : pp_call_flush(stream, &call);
    *produced = out->written;
    return status;
}

/* Dense buffers */

static pp_outlet dense_outlet(const pp_plan *plan, void *out, size_t room) {
    return (pp_outlet){.view = pp_view_of(plan, &plan->info.output, PP_DENSE, out, NULL),
                       .room = room};
}

static PP_NOINLINE pp_status push_dense(pp_stream *stream, const void *in, size_t frames, void *out,
                                        size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    const pp_plan *plan = stream->plan;
    pp_inlet inlet = {.view = pp_view_of(plan, &plan->info.input, PP_DENSE, in, NULL)};
    pp_outlet outlet = dense_outlet(plan, out, room);
    return make_call(stream, &inlet, frames, &outlet, 1, produced);
}

/* Whether a push is one steady cycle that cannot fail, as far as its counts go. */
PP_INLINE bool counts_are_routine(const pp_stream *stream, size_t frames, size_t most_frames,
                                  size_t room) {
    return stream->progress.is_steady && frames - 1 < most_frames &&
           stream->progress.arrived + (int64_t)frames <= stream->plan->most_input &&
           pp_surely_fits(stream, frames, room);
}

PP_INLINE bool are_apart(const void *in, size_t in_bytes, const void *out, size_t out_bytes) {
    return (uintptr_t)out - (uintptr_t)in >= in_bytes &&
           (uintptr_t)in - (uintptr_t)out >= out_bytes;
}

PP_INLINE bool is_routine(const pp_stream *stream, const void *in, size_t frames, void *out,
                          size_t room) {
    const pp_plan *plan = stream->plan;
    if (((uintptr_t)in & plan->in_misalignment) | ((uintptr_t)out & plan->out_misalignment))
        return false;
    return in && out && counts_are_routine(stream, frames, plan->routine_frames, room) &&
           are_apart(in, frames * plan->info.input.frame_bytes, out,
                     pp_min_size(frames, room) * plan->info.output.frame_bytes);
}

PP_HOT size_t run_routine_cycle(pp_stream *stream, const char *in, size_t frames, char *out) {
    const size_t count = pp_run_cycle(stream, in, frames, out, NULL);
    stream->progress.given += (int64_t)count;
    return count;
}

pp_status pp_stream_push(pp_stream *stream, const void *in, size_t frames, void *out, size_t room,
                         size_t *produced) {
    if (!stream || !produced || !is_routine(stream, in, frames, out, room))
        return push_dense(stream, in, frames, out, room, produced);
    *produced = run_routine_cycle(stream, in, frames, out);
    return PP_OK;
}

pp_status pp_stream_flush(pp_stream *stream, void *out, size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    pp_outlet outlet = dense_outlet(stream->plan, out, room);
    return make_call(stream, NULL, 0, &outlet, 1, produced);
}

/* Any layout */

static bool set_outlets(const pp_plan *plan, pp_outlet *outlets, const pp_out_buffer *outputs,
                        int count, size_t room) {
    bool valid = outputs && count >= 1 && count <= 1 + plan->info.has_indices;
    for (int i = 0; valid && i < count; i++)
        valid = pp_set_outlet(&outlets[i], plan, i, &outputs[i], room);
    return valid;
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
    char *staged_out = (char *)stream + plan->graph.outputs[0].staging;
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
    planes.cells = run_routine_cycle(stream, staged_in, frames, staged_out);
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
    const pp_plan_info *info = &stream->plan->info;
    const bool has_indices =
        output_count == 2 && info->has_indices &&
        is_plainly_dense(out[1].layout, out[1].strides, out[1].reserved) && out[1].data &&
        (uintptr_t)out[1].data % sizeof(int64_t) == 0 &&
        are_apart(in->data, frames * info->input.frame_bytes, out[1].data,
                  pp_min_size(frames, room) * (size_t)info->output.frame_cells * sizeof(int64_t));
    return (output_count == 1 || has_indices) &&
           is_plainly_dense(in->layout, in->strides, in->reserved) &&
           is_plainly_dense(out->layout, out->strides, out->reserved) &&
           is_routine(stream, in->data, frames, out->data, room);
}

static PP_NOINLINE size_t run_buffers(pp_stream *stream, const void *in, size_t frames,
                                      const pp_out_buffer *out, int output_count) {
    if (output_count == 2) pp_lend_buffer(stream, 1, out[1].data);
    const size_t count = run_routine_cycle(stream, in, frames, out->data);
    if (output_count == 2) pp_collect_output(stream, 1);
    return count;
}

pp_status pp_stream_push_buffers(pp_stream *stream, const pp_in_buffer *inputs, int input_count,
                                 size_t frames, const pp_out_buffer *outputs, int output_count,
                                 size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced || !inputs) return PP_ERROR_ARGUMENT;
    if (input_count != 1) return has_side_inputs(stream) ? PP_ERROR_PORTS : PP_ERROR_ARGUMENT;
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
    pp_inlet inlet;
    pp_outlet outlets[2];
    pp_set_inlet(&inlet, stream->plan, &stream->plan->info.input, inputs);
    if (!set_outlets(stream->plan, outlets, outputs, output_count, room)) return PP_ERROR_ARGUMENT;
    return make_call(stream, &inlet, frames, outlets, output_count, produced);
}

pp_status pp_stream_flush_buffers(pp_stream *stream, const pp_out_buffer *outputs, int output_count,
                                  size_t room, size_t *produced) {
    pp_outlet outlets[2];
    if (produced) *produced = 0;
    if (!stream || !produced || !set_outlets(stream->plan, outlets, outputs, output_count, room))
        return PP_ERROR_ARGUMENT;
    return make_call(stream, NULL, 0, outlets, output_count, produced);
}
