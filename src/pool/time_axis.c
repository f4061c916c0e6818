/** The general way to pool time: a sliding window, and then decimation. */
#include "pool/time_axis.h"

#include <string.h>

/* The bytes of the source that give `bytes` of lanes. */
static size_t cell_bytes_in(const pp_time_axis *axis, size_t bytes) {
    const pp_accumulator *accumulator = axis->accumulator;
    return axis->sliding.reads_cells ? bytes / accumulator->bytes * accumulator->cell_bytes : bytes;
}

/* Slides over frames in which no window that is wanted ends. Returns where they end in `src`. */
static const char *slide_past(const pp_time_axis *axis, const pp_time_call *call, const char *src,
                              size_t bytes) {
    const pp_sliding *sliding = &axis->sliding;
    if (!sliding->needs_dst) pp_slide(sliding, call->history, NULL, src, bytes, NULL);
    for (size_t at = 0; sliding->needs_dst && at < bytes; at += axis->frame_bytes) {
        pp_slide(sliding, call->history, call->scratch + axis->scratch, src + at, axis->frame_bytes,
                 NULL);
    }
    return src + cell_bytes_in(axis, bytes);
}

/* At a stride of 1 the windows that are wanted are the piece's last ones. */
static void slide(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t dropped = (call->piece.frames - call->results) * call->piece.bytes;
    const char *src = dropped ? slide_past(axis, call, call->src, dropped) : call->src;
    pp_slide(&axis->sliding, call->history, call->dst, src, call->results * call->piece.bytes,
             call->scale);
}

/* With a stride on wide frames, it is quickest to slide up to each window that is wanted. */
static void slide_to_each(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t bytes = call->piece.bytes;
    const char *src = call->src;
    size_t left = call->piece.frames, wait = call->position.wait;
    for (size_t i = 0; i < call->results;
         i++, left -= wait + 1, wait = (size_t)axis->window.stride - 1) {
        src = slide_past(axis, call, src, wait * bytes);
        pp_slide(&axis->sliding, call->history, call->dst + i * bytes, src, bytes, call->scale);
        src += cell_bytes_in(axis, bytes);
    }
    slide_past(axis, call, src, left * bytes);
}

static void decimate(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t bytes = call->piece.bytes;
    if (call->results == 1) {
        memcpy(call->dst, call->src + call->position.wait * bytes, bytes);
    } else if (call->results) {
        pp_shuffle_rows(&axis->decimate, call->dst, call->src + call->position.wait * bytes,
                        call->results);
    }
}

static void slide_and_decimate(const pp_time_axis *axis, const pp_time_call *call) {
    if (call->piece.frames == 1 || call->results == 0) {
        slide(axis, call);
        return;
    }
    const size_t bytes = axis->frame_bytes;
    const size_t stride = (size_t)axis->window.stride;
    char *every_window = call->scratch + axis->scratch;
    char *dst = call->dst;
    size_t next = call->position.wait;
    for (size_t at = 0; at < call->piece.frames; at += axis->scratch_frames) {
        const size_t end = pp_min_size(at + axis->scratch_frames, call->piece.frames);
        pp_slide(&axis->sliding, call->history,
                 next < end || axis->sliding.needs_dst ? every_window : NULL,
                 call->src + at * bytes, (end - at) * bytes, call->scale);
        if (next >= end) continue;
        const size_t count = (uint32_t)(end - next - 1) / (uint32_t)stride + 1;
        pp_shuffle_rows(&axis->decimate, dst, every_window + (next - at) * bytes, count);
        dst += count * bytes;
        next += count * stride;
    }
}

void pp_plan_decimation(pp_time_axis *axis, const pp_time_needs *needs) {
    const int64_t stride_bytes = pp_times(axis->window.stride, (int64_t)axis->frame_bytes);
    (void)needs;
    axis->run = decimate;
    axis->decimate =
        pp_shuffle_decimate(axis->frame_bytes, (size_t)stride_bytes, axis->accumulator->isa);
}

void pp_plan_sliding_windows(pp_time_axis *axis, const pp_time_needs *needs) {
    const pp_window *window = &axis->window;
    const pp_sliding_needs sliding = {.taps = window->kernel,
                                      .row_bytes =
                                          pp_times(window->dilation, (int64_t)axis->frame_bytes),
                                      .is_only_axis = needs->is_only_axis};
    needs->plan_sliding(&axis->sliding, &sliding, needs->memory);
    pp_plan_decimation(axis, needs);
    const bool reads_cells = (PP_WITH_I32_LANES || PP_WITH_U32) && axis->sliding.reads_cells;
    axis->run = window->stride == 1 ? slide : reads_cells ? slide_to_each : slide_and_decimate;
    axis->scales = true;
    const int64_t frames = window->stride > 1 ? needs->tile_frames : axis->sliding.needs_dst;
    axis->scratch_frames = (size_t)frames;
    axis->scratch = pp_reserve(needs->memory->scratch, frames, axis->frame_bytes);
}
