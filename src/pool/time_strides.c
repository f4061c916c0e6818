/** A strided window in time, at about one operation a frame however long it is.
 *
 *  Time is cut into strides, and each window starts with one. A window is `count` whole strides
 *  and the first `rest` frames of the next: its head. Strides and heads are collapsed as they
 *  arrive, and a window slides over the strides' results. With a head, that window's newest result
 *  is carried until the head is complete. */
#include <string.h>

#include "pool/time_axis.h"

static void reset(const pp_time_axis *axis, char *state) {
    const pp_accumulator *lanes = axis->lanes;
    *(size_t *)(state + axis->strides.phase) = (size_t)(axis->window.before % axis->window.stride);
    if (axis->strides.rest) pp_pairwise_reset(&axis->strides.head, lanes, state);
    if (axis->strides.count) {
        pp_pairwise_reset(&axis->strides.whole, lanes, state);
        pp_sliding_reset(&axis->sliding, state);
        pp_accumulator_fill(lanes, state + axis->strides.carried, axis->frame_bytes);
    }
}

static void slide(const pp_time_axis *axis, char *state, char *totals, size_t bytes) {
    if (axis->strides.count > 1) pp_slide(&axis->sliding, state, totals, totals, bytes, NULL);
}

/* `count` whole strides, in each of which a window ends. */
static void run_strides(const pp_time_axis *axis, char *state, char *dst, const char *src,
                        size_t count) {
    const pp_accumulator *lanes = axis->lanes;
    const size_t bytes = axis->frame_bytes;
    const size_t stride = (size_t)axis->window.stride;
    char *totals = axis->strides.rest ? state + axis->scratch : dst;
    pp_direct_rows blocks = {
        bytes, stride, (ptrdiff_t)bytes, count, (ptrdiff_t)(stride * bytes), (ptrdiff_t)bytes};
    if (axis->strides.count) {
        pp_pairwise_blocks(&axis->strides.whole, lanes, state, totals, src, &blocks);
        slide(axis, state, totals, count * bytes);
    }
    if (axis->strides.rest == 0) return;
    blocks.taps = axis->strides.rest;
    pp_pairwise_blocks(&axis->strides.head, lanes, state, dst, src, &blocks);
    if (axis->strides.count == 0) return;
    char *carried = state + axis->strides.carried;
    pp_accumulator_combine(lanes, dst, carried, dst, bytes);
    pp_accumulator_combine(lanes, dst + bytes, totals, dst + bytes, (count - 1) * bytes);
    memcpy(carried, totals + (count - 1) * bytes, bytes);
}

/* Frames from `phase` on in a stride whose window is wanted. */
static void add_to_head(const pp_time_axis *axis, char *state, char *dst, const char *src,
                        pp_piece piece, size_t phase) {
    const size_t rest = axis->strides.rest;
    const char *head = src;
    piece.frames = pp_min_size(piece.frames, rest - phase);
    if (rest > 1 || axis->strides.count == 0) {
        pp_pairwise_add(&axis->strides.head, axis->lanes, state, dst, src, piece, phase, rest);
        head = dst;
    }
    if (phase + piece.frames == rest && axis->strides.count) {
        const char *carried = state + axis->strides.carried + piece.offset;
        pp_accumulator_combine(axis->lanes, dst, carried, head, piece.bytes);
    }
}

/* Frames from `phase` on, up to the stride's end at most. A window ends `wait` frames on. */
static void run_part(const pp_time_axis *axis, char *state, char *dst, const char *src,
                     pp_piece piece, size_t phase, size_t wait) {
    const size_t stride = (size_t)axis->window.stride;
    const size_t rest = axis->strides.rest;
    if (phase + wait + 1 == rest) add_to_head(axis, state, dst, src, piece, phase);
    if (axis->strides.count == 0) return;
    const bool is_result = rest == 0 && wait < piece.frames;
    char *total = is_result ? dst : state + axis->strides.carried + piece.offset;
    pp_pairwise_add(&axis->strides.whole, axis->lanes, state, total, src, piece, phase, stride);
    if (phase + piece.frames == stride) slide(axis, state, total, piece.bytes);
}

static void run(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const size_t stride = (size_t)axis->window.stride;
    const size_t bytes = call->piece.bytes;
    size_t *kept_phase = (size_t *)(state + axis->strides.phase);
    size_t phase = *kept_phase;
    size_t wait = call->position.wait;
    size_t results = call->results;
    char *dst = call->dst;
    const char *src = call->src;
    for (size_t left = call->piece.frames; left;) {
        size_t frames = pp_min_size(left, stride - phase);
        size_t ended = wait < frames;
        if (frames == stride && ended && left - stride >= stride) {
            ended = pp_min_size(results, axis->scratch_frames);
            ended -= ended * stride > left;
            frames = ended * stride;
            run_strides(axis, state, dst, src, ended);
        } else {
            const pp_piece part = {frames, call->piece.offset, bytes};
            run_part(axis, state, dst, src, part, phase, wait);
            phase = phase + frames == stride ? 0 : phase + frames;
        }
        wait = wait + ended * stride - frames;
        results -= ended;
        left -= frames;
        dst += ended * bytes;
        src += frames * bytes;
    }
    if (call->piece.offset + bytes == axis->frame_bytes) *kept_phase = phase;
}

/* A stride can be far longer than the state that it needs, and so can the padding that ends it. */
static size_t skip(const pp_time_axis *axis, char *state) {
    enum { LEAST_SKIPPED = 16 };
    size_t *phase = (size_t *)(state + axis->strides.phase);
    const size_t stride = (size_t)axis->window.stride;
    const bool in_head = *phase < axis->strides.rest;
    size_t to =
        axis->strides.count ? pp_pairwise_skip_limit(&axis->strides.whole, stride) : stride - 1;
    if (in_head)
        to = pp_min_size(to, pp_pairwise_skip_limit(&axis->strides.head, axis->strides.rest));
    if (to < *phase + LEAST_SKIPPED) return 0;
    if (in_head) pp_pairwise_skip(&axis->strides.head, axis->lanes, state, *phase);
    if (axis->strides.count) pp_pairwise_skip(&axis->strides.whole, axis->lanes, state, *phase);
    const size_t skipped = to - *phase;
    *phase = to;
    return skipped;
}

void pp_time_strides_plan(pp_time_axis *axis, const pp_time_needs *needs) {
    static const pp_time_method method = {"reduce", false, reset, run, skip};
    const int64_t stride = axis->window.stride;
    const int64_t count = axis->window.kernel / stride;
    const int64_t rest = axis->window.kernel % stride;
    const size_t bytes = axis->frame_bytes;
    const bool whole_frames = needs->tile_frames > 0;
    pp_state_layout *layout = needs->layout;
    axis->method = &method;
    axis->strides.count = (size_t)count;
    axis->strides.rest = (size_t)rest;
    axis->strides.phase = pp_reserve(layout, 1, sizeof(size_t));
    axis->scratch_frames = SIZE_MAX;
    if (rest) axis->strides.head = pp_pairwise_plan(layout, axis->lanes, rest, bytes, whole_frames);
    if (count) {
        axis->strides.whole = pp_pairwise_plan(layout, axis->lanes, stride, bytes, whole_frames);
        axis->strides.carried = pp_reserve(layout, 1, bytes);
        axis->sliding =
            pp_sliding_plan(needs->levels, layout, axis->lanes,
                            &(pp_sliding_needs){.taps = count, .row_bytes = (int64_t)bytes});
    }
    if (count && rest) {
        const int64_t frames = pp_ceil_div(needs->tile_frames, stride);
        axis->scratch_frames = (size_t)frames;
        axis->scratch = pp_reserve(layout, frames, bytes);
    }
}
