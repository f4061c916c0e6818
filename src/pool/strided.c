/** A strided window in time, at about one operation a frame however long it is.
 *
 *  Time is cut into strides, and each window starts with one. A window is `count` whole strides
 *  and the first `rest` frames of the next: its head. Strides and heads are collapsed pairwise as
 *  they arrive, and a window slides over the strides' totals. With a head, that window's newest
 *  result is carried until the head is complete.
 *
 *      | stride | stride |head|            k=5 s=2 has count 2 and rest 1 */
#include <string.h>

#include "pool/time_axis.h"

/* The phase is how many frames of the current stride have arrived. A counter starts at 0, so this
 * one holds the phase less `first_phase`, and may wrap. */
static size_t *phase_counter(const pp_time_axis *axis, char *history) {
    return (size_t *)(history + axis->strided.phase);
}

static void slide_over_totals(const pp_time_axis *axis, char *history, char *totals, size_t bytes) {
    if (axis->strided.count > 1) pp_slide(&axis->sliding, history, totals, totals, bytes, NULL);
}

/* `count` whole strides, in each of which a window ends. */
static void run_strides(const pp_time_axis *axis, const pp_time_call *call, char *dst,
                        const char *src, size_t count) {
    const pp_accumulator *accumulator = axis->accumulator;
    const size_t bytes = axis->frame_bytes;
    const size_t stride = (size_t)axis->window.stride;
    char *totals = axis->strided.rest ? call->scratch + axis->scratch : dst;
    pp_direct_rows blocks = {.row_bytes = bytes,
                             .taps = stride,
                             .tap_step = (ptrdiff_t)bytes,
                             .rows = count,
                             .src_step = (ptrdiff_t)(stride * bytes),
                             .dst_step = (ptrdiff_t)bytes};
    if (axis->strided.count) {
        pp_pairwise_blocks(&axis->strided.whole, accumulator, call->history, totals, src, &blocks);
        slide_over_totals(axis, call->history, totals, count * bytes);
    }
    if (axis->strided.rest == 0) return;
    blocks.taps = axis->strided.rest;
    pp_pairwise_blocks(&axis->strided.head, accumulator, call->history, dst, src, &blocks);
    if (axis->strided.count == 0) return;
    char *carried = call->history + axis->strided.carried;
    pp_accumulator_combine(accumulator, dst, carried, dst, bytes);
    pp_accumulator_combine(accumulator, dst + bytes, totals, dst + bytes, (count - 1) * bytes);
    memcpy(carried, totals + (count - 1) * bytes, bytes);
}

/* Frames from `phase` on in a stride whose window is wanted. */
static void add_to_head(const pp_time_axis *axis, char *history, char *dst, const char *src,
                        pp_piece piece, size_t phase) {
    const size_t rest = axis->strided.rest;
    const char *head = src;
    piece.frames = pp_min_size(piece.frames, rest - phase);
    if (rest > 1 || axis->strided.count == 0) {
        pp_pairwise_add(&axis->strided.head, axis->accumulator, history, dst, src, piece, phase,
                        rest);
        head = dst;
    }
    if (phase + piece.frames == rest && axis->strided.count) {
        const char *carried = history + axis->strided.carried + piece.offset;
        pp_accumulator_combine(axis->accumulator, dst, carried, head, piece.bytes);
    }
}

/* Frames from `phase` on, up to the stride's end at most. A window ends `wait` frames on. */
static void run_part(const pp_time_axis *axis, char *history, char *dst, const char *src,
                     pp_piece piece, size_t phase, size_t wait) {
    const size_t stride = (size_t)axis->window.stride;
    const size_t rest = axis->strided.rest;
    if (phase + wait + 1 == rest) add_to_head(axis, history, dst, src, piece, phase);
    if (axis->strided.count == 0) return;
    const bool is_result = rest == 0 && wait < piece.frames;
    char *total = is_result ? dst : history + axis->strided.carried + piece.offset;
    pp_pairwise_add(&axis->strided.whole, axis->accumulator, history, total, src, piece, phase,
                    stride);
    if (phase + piece.frames == stride) slide_over_totals(axis, history, total, piece.bytes);
}

static void run(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t stride = (size_t)axis->window.stride;
    const size_t bytes = call->piece.bytes;
    size_t *counter = phase_counter(axis, call->history);
    size_t phase = *counter + axis->strided.first_phase;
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
            run_strides(axis, call, dst, src, ended);
        } else {
            const pp_piece part = {.frames = frames, .offset = call->piece.offset, .bytes = bytes};
            run_part(axis, call->history, dst, src, part, phase, wait);
            phase = phase + frames == stride ? 0 : phase + frames;
        }
        wait = wait + ended * stride - frames;
        results -= ended;
        left -= frames;
        dst += ended * bytes;
        src += frames * bytes;
    }
    const bool ends_frame = call->piece.offset + bytes == axis->frame_bytes;
    if (ends_frame) *counter = phase - axis->strided.first_phase;
}

/* A stride can be far longer than the history that it needs, and so can the padding that ends it.
 */
static size_t skip(const pp_time_axis *axis, char *history) {
    enum { LEAST_SKIPPED = 16 };
    const size_t phase = *phase_counter(axis, history) + axis->strided.first_phase;
    const size_t stride = (size_t)axis->window.stride;
    const bool in_head = phase < axis->strided.rest;
    size_t to =
        axis->strided.count ? pp_pairwise_skip_limit(&axis->strided.whole, stride) : stride - 1;
    if (in_head)
        to = pp_min_size(to, pp_pairwise_skip_limit(&axis->strided.head, axis->strided.rest));
    if (to < phase + LEAST_SKIPPED) return 0;
    if (in_head) pp_pairwise_skip(&axis->strided.head, axis->accumulator, history, phase);
    if (axis->strided.count)
        pp_pairwise_skip(&axis->strided.whole, axis->accumulator, history, phase);
    *phase_counter(axis, history) += to - phase;
    return to - phase;
}

void pp_plan_strided(pp_time_axis *axis, const pp_time_needs *needs) {
    const int64_t stride = axis->window.stride;
    const int64_t count = axis->window.kernel / stride;
    const int64_t rest = axis->window.kernel % stride;
    const size_t bytes = axis->frame_bytes;
    const bool whole_frames = needs->tile_frames > 0;
    pp_time_memory *memory = needs->memory;
    axis->run = run;
    axis->skip = skip;
    axis->strided.count = (size_t)count;
    axis->strided.rest = (size_t)rest;
    axis->strided.first_phase = (size_t)(axis->window.before % stride);
    axis->strided.phase = pp_take_counters(memory, sizeof(size_t));
    axis->scratch_frames = SIZE_MAX;
    if (rest) {
        axis->strided.head =
            pp_pairwise_plan(memory->lanes, axis->accumulator, rest, bytes, whole_frames);
    }
    if (count) {
        axis->strided.whole =
            pp_pairwise_plan(memory->lanes, axis->accumulator, stride, bytes, whole_frames);
        axis->strided.carried = pp_reserve(memory->lanes, 1, bytes);
    }
    if (count > 1) {
        needs->plan_sliding(&axis->sliding,
                            &(pp_sliding_needs){.taps = count, .row_bytes = (int64_t)bytes},
                            memory);
    }
    if (count && rest) {
        const int64_t frames = pp_ceil_div(needs->tile_frames, stride);
        axis->scratch_frames = (size_t)frames;
        axis->scratch = pp_reserve(memory->scratch, frames, bytes);
    }
}
