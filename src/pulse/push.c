/** Push and flush: checks a caller's buffers, and hands the runner dense, aligned ones. */
#include "core/transpose.h"
#include "pulse/flow.h"
#include "pulse/transfer.h"

/* The buffers of one call. A view that is not used has no data. */
typedef struct host_call {
    pp_view in, out[2];
    size_t frames, room;
} host_call;

static pp_view view_of(const pp_plan *plan, pp_layout layout, const void *data,
                       const ptrdiff_t *strides, const pp_facts *facts, size_t misalignment) {
    return (pp_view){layout, (char *)data, strides, facts, misalignment + 1, plan->info.isa};
}

/* Whether the first frame that would not fit is sure not to be due. Unlike a count, this takes no
 * division and no walk over the stages. */
PP_INLINE bool surely_fits(pp_stream *stream, size_t frames, size_t room) {
    const pp_plan *plan = stream->plan;
    const pp_timing *timing = &plan->output->timing;
    const int64_t unfit =
        pp_port_of(stream, plan->output)->produced + (int64_t)pp_at_most(room, INT32_MAX);
    return unfit >= timing->early && unfit < plan->safe_frames &&
           unfit * timing->stride + timing->lookahead >= stream->input.produced + (int64_t)frames;
}

/* Checks a push, and for a clocked plan lowers `room` to what is due. */
PP_INLINE pp_status admit(pp_stream *stream, size_t frames, size_t *room) {
    const pp_plan *plan = stream->plan;
    if (stream->ended) return PP_ERROR_ENDED;
    if (frames > (uint64_t)(plan->most_input - stream->input.produced)) {
        return plan->info.needs_length ? PP_ERROR_LENGTH : PP_ERROR_LIMIT;
    }
    /* In a flow the stages keep to the clock by themselves. */
    if (stream->flows && frames <= *room) return PP_OK;
    if ((stream->flows || !plan->info.clocked) && surely_fits(stream, frames, *room)) return PP_OK;
    const int64_t due = pp_stream_push_count(stream, frames);
    if ((uint64_t)due > *room) return PP_ERROR_ROOM;
    *room = (size_t)due;
    return PP_OK;
}

/* Runs on what has been offered at `in`, writing up to `room` frames from frame `first` on. */
static size_t deliver(pp_stream *stream, const host_call *call, const char *in, size_t first,
                      size_t room) {
    const pp_plan *plan = stream->plan;
    const pp_view *values = &call->out[0];
    const pp_view *indices = call->out[1].data ? &call->out[1] : NULL;
    if (room && pp_view_is_direct(values) && (!indices || pp_view_is_direct(indices))) {
        const size_t cells = first * (size_t)values->facts->frame_cells;
        return pp_runner_run(stream, in, pp_view_start(values) + cells * values->cell_bytes,
                             indices ? (int64_t *)pp_view_start(indices) + cells : NULL, room);
    }
    char *staged_values = (char *)stream + plan->out_staging.offset;
    int64_t *staged_indices = indices ? (int64_t *)((char *)stream + plan->index_staging) : NULL;
    size_t made = 0;
    size_t count;
    do {
        count = pp_runner_run(stream, in, staged_values, staged_indices,
                              pp_min_size(room - made, plan->out_staging.frames));
        pp_view_write(values, first + made, count, staged_values);
        if (indices) pp_view_write(indices, first + made, count, (const char *)staged_indices);
        made += count;
    } while (count == plan->out_staging.frames && made < room);
    return made;
}

/* Likewise for `frames` new frames of a stream that flows. */
static size_t deliver_flow(pp_stream *stream, const host_call *call, const char *in, size_t frames,
                           size_t first) {
    const pp_plan *plan = stream->plan;
    const pp_view *values = &call->out[0];
    if (call->room && pp_view_is_direct(values)) {
        return pp_flow(stream, in, frames,
                       pp_view_start(values) + first * values->facts->frame_bytes);
    }
    char *staged = (char *)stream + plan->out_staging.offset;
    const int64_t block = pp_times((int64_t)plan->out_staging.frames, plan->info.output.stride);
    size_t made = 0;
    for (size_t fed = 0, count; fed < frames; fed += count) {
        count = pp_at_most(frames - fed, block);
        const size_t results =
            pp_flow(stream, in + fed * plan->info.input.frame_bytes, count, staged);
        pp_view_write(values, first + made, results, staged);
        made += results;
    }
    return made;
}

static bool has_valid_outputs(const host_call *call) {
    return call->room == 0 ||
           (pp_view_is_writable(&call->out[0], call->room) &&
            (!call->out[1].facts || pp_view_is_writable(&call->out[1], call->room)));
}

static pp_status push(pp_stream *stream, host_call *call, size_t *produced) {
    const pp_plan *plan = stream->plan;
    if (!has_valid_outputs(call) || (call->frames && !pp_view_is_valid(&call->in)))
        return PP_ERROR_ARGUMENT;
    const bool in_place =
        call->frames && call->room && pp_view_start(&call->in) == pp_view_start(&call->out[0]);
    if (in_place && !plan->allows_in_place) return PP_ERROR_ARGUMENT;
    const pp_status status = admit(stream, call->frames, &call->room);
    if (status != PP_OK || call->frames == 0) return status;

    /* In place, a block is copied before its results overwrite it: the clock keeps them behind. */
    const bool direct = !in_place && pp_view_is_direct(&call->in);
    char *in = direct ? pp_view_start(&call->in) : (char *)stream + plan->in_staging.offset;
    for (size_t fed = 0, count; fed < call->frames; fed += count) {
        count = direct ? call->frames : pp_min_size(call->frames - fed, plan->in_staging.frames);
        if (!direct) pp_view_read(&call->in, fed, count, in);
        if (stream->flows) {
            *produced += deliver_flow(stream, call, in, count, *produced);
            continue;
        }
        const size_t room = plan->info.clocked ? (size_t)pp_stream_push_count(stream, count)
                                               : call->room - *produced;
        pp_runner_offer(stream, count);
        *produced += deliver(stream, call, in, *produced, room);
        pp_flow_try_start(stream);
    }
    return PP_OK;
}

static pp_status flush(pp_stream *stream, const host_call *call, size_t *produced) {
    const pp_plan *plan = stream->plan;
    if (!has_valid_outputs(call)) return PP_ERROR_ARGUMENT;
    if (plan->info.needs_length && stream->input.produced != plan->most_input)
        return PP_ERROR_LENGTH;
    const int64_t left = pp_stream_flush_count(stream);
    if (left > 0 && call->room == 0) return PP_ERROR_ROOM;
    if (!stream->ended) pp_runner_end(stream);
    const char *no_input = (char *)stream + plan->in_staging.offset;
    if (left > 0) *produced = deliver(stream, call, no_input, 0, pp_at_most(call->room, left));
    return PP_OK;
}

static host_call dense_call(const pp_plan *plan, const void *in, size_t frames, void *out,
                            size_t room) {
    return (host_call){
        view_of(plan, PP_DENSE, in, NULL, &plan->info.input, plan->in_misalignment),
        {view_of(plan, PP_DENSE, out, NULL, &plan->info.output, plan->out_misalignment)},
        frames,
        room};
}

static PP_NOINLINE pp_status push_dense(pp_stream *stream, const void *in, size_t frames, void *out,
                                        size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    host_call call = dense_call(stream->plan, in, frames, out, room);
    return push(stream, &call, produced);
}

/* Whether a push can go straight into the flow, as far as its counts go. */
PP_INLINE bool counts_are_routine(pp_stream *stream, size_t frames, size_t room) {
    return stream->flows &&
           (uint64_t)frames - 1 < (uint64_t)(stream->plan->most_input - stream->input.produced) &&
           (frames <= room || surely_fits(stream, frames, room));
}

PP_INLINE bool is_routine(pp_stream *stream, const void *in, size_t frames, void *out,
                          size_t room) {
    const pp_plan *plan = stream->plan;
    return in && out && in != out && !((uintptr_t)in & plan->in_misalignment) &&
           !((uintptr_t)out & plan->out_misalignment) && counts_are_routine(stream, frames, room);
}

pp_status pp_stream_push(pp_stream *stream, const void *in, size_t frames, void *out, size_t room,
                         size_t *produced) {
    if (!stream || !produced || !is_routine(stream, in, frames, out, room))
        return push_dense(stream, in, frames, out, room, produced);
    *produced = pp_flow(stream, in, frames, out);
    return PP_OK;
}

pp_status pp_stream_flush(pp_stream *stream, void *out, size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced) return PP_ERROR_ARGUMENT;
    const host_call call = dense_call(stream->plan, NULL, 0, out, room);
    return flush(stream, &call, produced);
}

static bool set_outputs(const pp_plan *plan, host_call *call, const pp_out_buffer *outputs,
                        int count) {
    if (!outputs || count < 1 || count > 1 + plan->info.has_indices) return false;
    for (int i = 0; i < count; i++) {
        if (outputs[i].reserved[0] | outputs[i].reserved[1]) return false;
        call->out[i] =
            view_of(plan, outputs[i].layout, outputs[i].data, outputs[i].strides,
                    &plan->info.output, i ? sizeof(int64_t) - 1 : plan->out_misalignment);
    }
    return true;
}

PP_INLINE bool has_planes(const void *pointers, const ptrdiff_t *strides, size_t channels) {
    if (!pointers || (strides[0] | strides[1])) return false;
    for (size_t channel = 0; channel < channels; channel++) {
        if (!pp_plane_pointer(pointers, channel)) return false;
    }
    return true;
}

/* A plug-in's push: a block of planes in and out, in a stream that flows. */
PP_INLINE bool is_routine_for_planes(pp_stream *stream, const pp_in_buffer *in, size_t frames,
                                     const pp_out_buffer *out, size_t room) {
    const pp_plan *plan = stream->plan;
    return frames <= plan->planar_frames && in->layout == PP_PLANAR && out->layout == PP_PLANAR &&
           !(out->reserved[0] | out->reserved[1]) && counts_are_routine(stream, frames, room) &&
           has_planes(in->data, in->strides, (size_t)plan->info.input.frame_cells) &&
           has_planes(out->data, out->strides, (size_t)plan->info.output.frame_cells) &&
           (plan->allows_in_place ||
            pp_plane_pointer(in->data, 0) != pp_plane_pointer(out->data, 0));
}

static size_t flow_planes(pp_stream *stream, const void *in, size_t frames, const void *out) {
    const pp_plan *plan = stream->plan;
    char *staged_in = (char *)stream + plan->in_staging.offset;
    char *staged_out = (char *)stream + plan->out_staging.offset;
    pp_planes planes = {in,
                        NULL,
                        0,
                        (size_t)plan->info.input.frame_cells,
                        plan->in_misalignment + 1,
                        0,
                        frames,
                        plan->info.isa};
    pp_interleave(staged_in, &planes);
    planes.pointers = out;
    planes.channels = (size_t)plan->info.output.frame_cells;
    planes.cell_bytes = plan->out_misalignment + 1;
    planes.cells = pp_flow(stream, staged_in, frames, staged_out);
    if (planes.cells) pp_deinterleave(&planes, staged_out);
    return planes.cells;
}

pp_status pp_stream_push_buffers(pp_stream *stream, const pp_in_buffer *inputs, int input_count,
                                 size_t frames, const pp_out_buffer *outputs, int output_count,
                                 size_t room, size_t *produced) {
    if (produced) *produced = 0;
    if (!stream || !produced || !inputs || input_count != 1) return PP_ERROR_ARGUMENT;
    if (inputs->reserved[0] | inputs->reserved[1]) return PP_ERROR_ARGUMENT;
    if (PP_SHORTCUTS && outputs && output_count == 1 &&
        is_routine_for_planes(stream, inputs, frames, outputs, room)) {
        *produced = flow_planes(stream, inputs->data, frames, outputs->data);
        return PP_OK;
    }
    const pp_plan *plan = stream->plan;
    host_call call = {.in = view_of(plan, inputs->layout, inputs->data, inputs->strides,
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
    host_call call = {.room = room};
    return set_outputs(stream->plan, &call, outputs, output_count) ? flush(stream, &call, produced)
                                                                   : PP_ERROR_ARGUMENT;
}
