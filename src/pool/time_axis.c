/** Chooses the method for time, and holds the general one: a sliding window, then a pick. */
#include "pool/time_axis.h"

#include <string.h>

/* A short stride of narrow frames costs less to slide over than to collapse. */
enum { NARROW_BYTES = 16, SHORT_STRIDE_BYTES = 64 };

static void reset_sliding(const pp_time_axis *axis, char *state) {
    pp_sliding_reset(&axis->sliding, state);
}

/* At a stride of 1 the windows that are wanted are the piece's last ones. */
static void run_sliding(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const pp_sliding *sliding = &axis->sliding;
    const char *src = call->src;
    const size_t dropped = (call->piece.frames - call->results) * call->piece.bytes;
    if (dropped) {
        pp_slide(sliding, state, NULL, src, dropped, NULL);
        src += pp_sliding_takes_cells(sliding)
                   ? dropped / axis->lanes->bytes * axis->lanes->cell_bytes
                   : dropped;
    }
    pp_slide(sliding, state, call->dst, src, call->results * call->piece.bytes, call->scale);
}

static void run_pick(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const size_t bytes = call->piece.bytes;
    (void)state;
    if (call->results == 1) {
        memcpy(call->dst, call->src + call->position.wait * bytes, bytes);
    } else if (call->results) {
        pp_shuffle_rows(&axis->pick, call->dst, call->src + call->position.wait * bytes,
                        call->results);
    }
}

static void run_sliding_and_pick(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    if (call->piece.frames == 1 || call->results == 0) {
        run_sliding(axis, state, call);
        return;
    }
    const size_t bytes = axis->frame_bytes;
    const size_t stride = (size_t)axis->window.stride;
    char *scratch = state + axis->scratch;
    char *dst = call->dst;
    size_t next = call->position.wait;
    for (size_t at = 0; at < call->piece.frames; at += axis->scratch_frames) {
        const size_t end = pp_min_size(at + axis->scratch_frames, call->piece.frames);
        pp_slide(&axis->sliding, state, next < end ? scratch : NULL, call->src + at * bytes,
                 (end - at) * bytes, call->scale);
        if (next >= end) continue;
        const size_t count = (uint32_t)(end - next - 1) / (uint32_t)stride + 1;
        pp_shuffle_rows(&axis->pick, dst, scratch + (next - at) * bytes, count);
        dst += count * bytes;
        next += count * stride;
    }
}

void pp_time_axis_plan(pp_time_axis *axis, const pp_time_needs *needs) {
    static const pp_time_method sliding = {NULL, true, reset_sliding, run_sliding, NULL};
    static const pp_time_method picked = {NULL, true, reset_sliding, run_sliding_and_pick, NULL};
    static const pp_time_method pick_only = {"pick", false, NULL, run_pick, NULL};
    const pp_window *window = &axis->window;
    const int64_t frame_bytes = (int64_t)axis->frame_bytes;
    axis->pick = pp_shuffle_decimate(
        axis->frame_bytes, (size_t)pp_times(window->stride, frame_bytes), axis->lanes->isa);
    if (window->kernel == 1) {
        axis->method = window->stride > 1 ? &pick_only : NULL;
        return;
    }
    const bool short_stride =
        frame_bytes <= NARROW_BYTES && window->stride * frame_bytes <= SHORT_STRIDE_BYTES;
    if (window->stride > 1 && window->dilation == 1 && !short_stride) {
        pp_time_strides_plan(axis, needs);
        return;
    }
    axis->method = window->stride > 1 ? &picked : &sliding;
    const pp_sliding_needs slide = {
        window->kernel, pp_times(window->dilation, frame_bytes), needs->is_only_axis,
        needs->is_only_axis && window->stride == 1,
        window->dilation == 1 && needs->tile_frames ? needs->pulse_frames : 0};
    axis->sliding = pp_sliding_plan(needs->levels, needs->layout, axis->lanes, &slide);
    if (window->stride > 1) {
        axis->scratch_frames = (size_t)needs->tile_frames;
        axis->scratch = pp_reserve(needs->layout, needs->tile_frames, axis->frame_bytes);
    }
}
