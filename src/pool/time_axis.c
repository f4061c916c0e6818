/** Chooses the method for time, and holds the general one: a ladder, then a pick for the stride. */
#include "pool/time_axis.h"

#include "core/copy.h"

/* A stride of narrow frames that is no longer than this costs less to slide over than to collapse.
 */
enum { NARROW_BYTES = 16, SHORT_STRIDE_BYTES = 64 };

static void reset_ladder(const pp_time_axis *axis, char *state) {
    pp_ladder_reset(&axis->ladder, axis->lanes, state);
}

static void climb(const pp_time_axis *axis, char *state, char *dst, const char *src, size_t bytes,
                  const pp_scale *scale) {
    axis->lanes->kernels->ladder(dst, src, bytes, &axis->ladder, state, scale);
}

/* At a stride of 1 the windows that are wanted are the piece's last ones. */
static void run_ladder(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const size_t dropped = (call->piece.frames - call->results) * call->piece.bytes;
    if (dropped) climb(axis, state, NULL, call->src, dropped, NULL);
    climb(axis, state, call->dst, call->src + dropped, call->results * call->piece.bytes,
          call->scale);
}

static void pick(const pp_time_axis *axis, char *dst, const char *src, size_t count, size_t bytes) {
    const size_t step = count > 1 ? (size_t)axis->window.stride * bytes : 0;
    pp_copy_rows(dst, (ptrdiff_t)bytes, src, (ptrdiff_t)step, count, bytes);
}

static void run_pick(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const size_t bytes = call->piece.bytes;
    (void)state;
    if (call->results)
        pick(axis, call->dst, call->src + call->position.wait * bytes, call->results, bytes);
}

static void run_ladder_and_pick(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    if (call->piece.frames == 1 || call->results == 0) {
        run_ladder(axis, state, call);
        return;
    }
    const size_t bytes = axis->frame_bytes;
    const size_t stride = (size_t)axis->window.stride;
    char *scratch = state + axis->scratch;
    char *dst = call->dst;
    size_t next = call->position.wait;
    for (size_t at = 0; at < call->piece.frames; at += axis->scratch_frames) {
        const size_t end = pp_min_size(at + axis->scratch_frames, call->piece.frames);
        climb(axis, state, next < end ? scratch : NULL, call->src + at * bytes, (end - at) * bytes,
              call->scale);
        if (next >= end) continue;
        const size_t count = (uint32_t)(end - next - 1) / (uint32_t)stride + 1;
        pick(axis, dst, scratch + (next - at) * bytes, count, bytes);
        dst += count * bytes;
        next += count * stride;
    }
}

void pp_time_axis_plan(pp_time_axis *axis, const pp_time_needs *needs) {
    static const pp_time_method ladder = {"ladder", true, reset_ladder, run_ladder};
    static const pp_time_method picked = {"ladder, pick", true, reset_ladder, run_ladder_and_pick};
    static const pp_time_method pick_only = {"pick", false, NULL, run_pick};
    const pp_window *window = &axis->window;
    const int64_t frame_bytes = (int64_t)axis->frame_bytes;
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
    axis->method = window->stride > 1 ? &picked : &ladder;
    axis->ladder = pp_ladder_plan(needs->rungs, needs->layout, axis->lanes, window->kernel,
                                  pp_times(window->dilation, frame_bytes));
    if (window->stride > 1) {
        axis->scratch_frames = (size_t)needs->tile_frames;
        axis->scratch = pp_reserve(needs->layout, needs->tile_frames, axis->frame_bytes);
    }
}
