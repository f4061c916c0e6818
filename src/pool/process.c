#include "pool/process.h"

#include "core/copy.h"
#include "pool/chunk.h"
#include "pool/divisors.h"

enum {
    MOST_PACKED_WINDOWS = 32,
    MOST_CHUNK_FRAMES = 1 << 30 /* so that counts within a chunk fit in 32 bits */
};

static int64_t count(const pp_step *step, const int64_t *arrived, bool ended) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    const int64_t length = pp_min(arrived[step->inputs[0]], PP_MAX_LENGTH);
    if (pool->extent == PP_TIME_GLOBAL) return ended && length > 0;
    return ended ? pp_window_count(&pool->pad.window, length)
                 : pp_window_complete(&pool->pad.window, length);
}

static void reset(const pp_step *step, char *history) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    pp_pool_history *now = (pp_pool_history *)history;
    memset(history, 0, pool->lanes);
    now->position.wait = (size_t)pp_pulse_pad_wait(&pool->pad);
    now->length = INT64_MAX;
    now->base_index = PP_FIRST_BASE_INDEX;
    pp_doubling_rewind(&pool->time.sliding.doubling, &pool->accumulator, history);
    pp_accumulator_fill(&pool->accumulator, history + pool->lanes,
                        (size_t)step->history_layout.bytes - pool->lanes);
    if (PP_WITH_FRAME_POOLS && pool->division.frame_divisor == 0)
        pp_pool_fill_divisors(pool, history);
}

/* Chunks, and the pool's place in time */

/* A chunk with no frames yet, whose results go after the `made` that the pulse has. */
PP_HOT pp_pool_chunk chunk_at(const pp_pool_step *pool, char *history, char *scratch,
                              const pp_pulse *out, size_t made, bool has_full_windows) {
    const pp_division *division = &pool->division;
    const bool divides = division->kernel && !(division->time_scale && has_full_windows);
    return (pp_pool_chunk){.pool = pool,
                           .history = history,
                           .scratch = scratch,
                           .position = ((const pp_pool_history *)history)->position,
                           .has_full_windows = has_full_windows,
                           .divides = divides,
                           .finishes = divides || pool->finishes_full_windows,
                           .out = out->buffer + made * pool->step.frame_bytes,
                           .indices = pp_pool_has_indices(pool)
                                          ? (int64_t *)out[1].buffer + made * pool->out_cells
                                          : NULL};
}

PP_HOT void set_frames(pp_pool_chunk *chunk, size_t frames) {
    chunk->frames = frames;
    chunk->results = pp_strides_ended(frames, chunk->position.wait, chunk->pool->pad.window.stride);
}

PP_HOT void move_past(const pp_pool_chunk *chunk) {
    pp_time_position *position = &((pp_pool_history *)chunk->history)->position;
    position->arrived += (int64_t)chunk->frames;
    position->wait = chunk->position.wait +
                     chunk->results * (size_t)chunk->pool->pad.window.stride - chunk->frames;
}

static size_t skip_frames(char *history, size_t frames) {
    pp_time_position *position = &((pp_pool_history *)history)->position;
    position->arrived += (int64_t)frames;
    position->wait -= frames;
    return frames;
}

/* Skips those of `offered` frames that lie in a gap, and says how many that was. */
PP_HOT size_t skip_gap(const pp_pool_step *pool, char *history, size_t offered) {
    const size_t wait = ((const pp_pool_history *)history)->position.wait;
    const size_t span = (size_t)pool->pad.window.span;
    return pool->gap && wait >= span ? skip_frames(history, pp_min_size(offered, wait + 1 - span))
                                     : 0;
}

/* The time axis is not told of gaps, so a chunk stops short of the next one. */
PP_HOT size_t before_gap(const pp_pool_chunk *chunk, size_t frames) {
    return chunk->pool->gap ? pp_min_size(frames, chunk->position.wait + 1) : frames;
}

/* Any pool, at any point of a stream */

/* Copies the whole windows that start at `in` without their gaps, so that they are one chunk.
 * Says false if `offered` frames do not hold several. */
static bool run_packed(pp_pool_chunk *chunk, const char *in, size_t offered) {
    const pp_pool_step *pool = chunk->pool;
    const size_t span = (size_t)pool->pad.window.span;
    const size_t stride = (size_t)pool->pad.window.stride;
    if (chunk->position.wait + 1 != span || offered < span || offered - span < stride) return false;
    const size_t bytes = pool->in_frame_bytes;
    char *packed = chunk->scratch + pool->packed;
    chunk->results = pp_min_size((offered - span) / stride + 1, pool->packed_windows);
    chunk->frames = chunk->results * span;
    pp_copy_rows(packed, (ptrdiff_t)(span * bytes), in, (ptrdiff_t)(stride * bytes), chunk->results,
                 span * bytes);
    pp_chunk_run(chunk, packed);
    chunk->frames = (chunk->results - 1) * stride + span;
    return true;
}

/* Runs as many of `offered` frames as one chunk can take. */
PP_HOT void run_chunk(pp_pool_chunk *chunk, const char *in, size_t offered) {
    const pp_pool_step *pool = chunk->pool;
    if (PP_SHORTCUTS && pool->packed_windows && run_packed(chunk, in, offered)) return;
    const bool is_summed = PP_WITH_FRAME_POOLS && offered >= pool->summed_frames &&
                           chunk->position.wait + 1 == pool->summed_frames;
    const size_t frames = is_summed ? pool->summed_frames
                                    : before_gap(chunk, pp_min_size(offered, pool->chunk_frames));
    /* The one window of a global pool ends only in the drain. */
    if (pool->extent == PP_TIME_GLOBAL) chunk->position.wait = frames;
    if (pp_pool_has_indices(pool))
        pp_pool_make_places(pool, chunk->history, chunk->scratch, frames);
    set_frames(chunk, frames);
    pp_chunk_run(chunk, in);
}

static PP_NOINLINE void process_any(const pp_step *step, char *history, char *scratch,
                                    pp_pulse *pulses) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    pp_pool_history *now = (pp_pool_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    size_t made = 0;
    for (size_t fed = skip_gap(pool, history, in->frames); fed < in->frames;
         fed += skip_gap(pool, history, in->frames - fed)) {
        pp_pool_chunk chunk = chunk_at(pool, history, scratch, out, made,
                                       now->is_steady || pool->pad.first_full == 0);
        run_chunk(&chunk, in->data + fed * pool->in_frame_bytes, in->frames - fed);
        move_past(&chunk);
        made += chunk.results;
        fed += chunk.frames;
        if (now->is_steady) continue;
        now->is_steady = pp_window_complete(&pool->pad.window, now->position.arrived) >=
                         pp_max(pool->pad.first_full, 1);
    }
    out->frames = made;
    if (pp_pool_has_indices(pool)) out[1].frames = made;
}

/* Feeds padding until `frames` more windows have ended. */
static void drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                  size_t frames) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    pp_pool_history *now = (pp_pool_history *)history;
    const pp_pulse *out = pp_output_of(step, pulses);
    now->length = pp_min(now->length, now->position.arrived);
    for (size_t made = 0; made < frames;) {
        skip_gap(pool, history, SIZE_MAX);
        if (pool->time.skip) skip_frames(history, pool->time.skip(&pool->time, history));
        pp_pool_chunk chunk = chunk_at(pool, history, scratch, out, out->frames + made, false);
        const int64_t to_last_window =
            pp_plus((int64_t)chunk.position.wait + 1,
                    pp_times((int64_t)(frames - made - 1), pool->pad.window.stride));
        const size_t tile_frames = pool->tiling.frames ? pool->tiling.frames : 1;
        set_frames(&chunk, before_gap(&chunk, pp_at_most(tile_frames, to_last_window)));
        pp_chunk_run_padding(&chunk);
        move_past(&chunk);
        made += chunk.results;
    }
}

/* Quicker ways through the usual pools, once they are steady */

PP_INLINE bool is_one_steady_chunk(const pp_pool_step *pool, const char *history, size_t frames) {
    return ((const pp_pool_history *)history)->is_steady && frames - 1 < pool->chunk_frames;
}

/* The usual pulse is a single tile of whole frames, and needs none of the loops above. */
static PP_NOINLINE void process_tile(const pp_step *step, char *history, char *scratch,
                                     pp_pulse *pulses) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    if (!is_one_steady_chunk(pool, history, in->frames)) {
        process_any(step, history, scratch, pulses);
        return;
    }
    if (pp_pool_has_indices(pool)) pp_pool_make_places(pool, history, scratch, in->frames);
    pp_pool_chunk chunk = chunk_at(pool, history, scratch, out, 0, true);
    set_frames(&chunk, in->frames);
    move_past(&chunk);
    out->frames = chunk.results;
    if (pp_pool_has_indices(pool)) out[1].frames = chunk.results;
    pp_chunk_run_lines(&chunk, in->data, 0, pool->tiling.frame_lines);
}

/* A pool in time alone is one call of its method, unless it has results to finish. */
static void process_time(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    pp_time_position *position = &((pp_pool_history *)history)->position;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t frames = in->frames;
    if (!is_one_steady_chunk(pool, history, frames) ||
        (pool->finishes_full_windows && frames > position->wait)) {
        process_tile(step, history, scratch, pulses);
        return;
    }
    const pp_time_call call = {
        .dst = out->buffer,
        .src = in->data,
        .piece = {.frames = frames, .bytes = pool->time.frame_bytes},
        .position = *position,
        .results = pp_strides_ended(frames, position->wait, pool->pad.window.stride),
        .scale = pool->division.time_scale,
        .history = history,
        .scratch = scratch};
    position->arrived += (int64_t)frames;
    position->wait += call.results * (size_t)pool->pad.window.stride - frames;
    out->frames = call.results;
    pool->time.run(&pool->time, &call);
}

/* A plain pool along one axis of a small frame, such as the loudest channel, is one call. */
static void process_frame_axis(const pp_step *step, char *history, char *scratch,
                               pp_pulse *pulses) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    const pp_frame_axis *axis = pool->axes;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    if (in->frames - 1 >= pool->chunk_frames) {
        process_any(step, history, scratch, pulses);
        return;
    }
    out->frames = in->frames;
    axis->run(axis, scratch, out->buffer, in->data, &axis->line, in->frames * axis->lines);
}

/* So is a plain sliding window in time, on frames of any size. */
static void process_sliding(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    pp_pool_history *now = (pp_pool_history *)history;
    if (!now->is_steady) {
        process_any(step, history, scratch, pulses);
        return;
    }
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t frames = in->frames;
    now->position.arrived += (int64_t)frames;
    out->frames = frames;
    pp_slide(&pool->time.sliding, history, out->buffer, in->data, frames * step->frame_bytes,
             pool->division.time_scale);
}

/* A pool with a window of rows and none in time needs nothing of its position. */
static void process_rows(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t first, size_t rows) {
    const pp_pool_step *pool = (const pp_pool_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    out->frames = in->frames;
    if (in->frames == 0) return;
    pp_pool_chunk chunk = chunk_at(pool, history, scratch, out, 0, true);
    chunk.frames = chunk.results = 1;
    chunk.first_out_cell = first * pool->tiling.window_cells;
    pp_chunk_run_windows(&chunk, in->data, first, first + rows);
}

/* Planning */

static pp_process *process_for(const pp_pool_step *pool) {
    const bool finishes = pool->finishes_full_windows;
    const bool slides = pool->time.sliding.kernel && pool->pad.window.stride == 1;
    if (pp_pool_starts_with_time(pool) && slides && !finishes) return process_sliding;
    if (!PP_SHORTCUTS || pool->gap || !pool->tiling.frames || pool->extent == PP_TIME_GLOBAL)
        return process_any;
    if (pool->axis_count == 1 && !pool->lift_count && !pool->time.run && !finishes)
        return process_frame_axis;
    return pp_pool_starts_with_time(pool) && pool->time.run ? process_time : process_tile;
}

/* Windows in time that share no frame leave no history, and integers may be summed in any order. */
static bool can_sum_frames_first(const pp_pool_step *pool) {
    const pp_window *time = &pool->time.window;
    return pp_pool_has_frame_axes(pool) && !pool->tiling.lines &&
           pool->axes[0].taps == PP_TAPS_WIDENING && pool->extent == PP_TIME_WINDOW &&
           time->kernel == time->stride && time->dilation == 1;
}

/* Packing would lose the cells' places, so a pool with indices does without. */
static void plan_packing(pp_pool_step *pool) {
    const int64_t span = pool->pad.window.span;
    const int64_t windows = pp_min((int64_t)pool->tiling.frames / span, MOST_PACKED_WINDOWS);
    if (!pool->gap || windows < 2 || pp_pool_has_indices(pool)) return;
    pool->packed_windows = (size_t)windows;
    pool->packed = pp_reserve(&pool->step.scratch_layout, windows * span, pool->in_frame_bytes);
}

void pp_pool_plan_process(pp_pool_step *pool) {
    static const pp_step_kind kind = {.count = count,
                                      .reset = reset,
                                      .drain = drain,
                                      .process_rows = PP_WITH_BANDS ? process_rows : NULL};
    pool->step.kind = &kind;
    pool->finishes_full_windows = pool->finish_count || pp_pool_has_indices(pool) ||
                                  (pool->division.kernel && !pool->division.time_scale);
    pool->step.process = process_for(pool);
    if (can_sum_frames_first(pool)) pool->summed_frames = (size_t)pool->time.window.kernel;
    if (PP_SHORTCUTS) plan_packing(pool);
    /* Frames that are read where they lie need no tile; only their results do. */
    const int64_t frames_per_result =
        pool->extent == PP_TIME_GLOBAL ? MOST_CHUNK_FRAMES : pool->pad.window.stride;
    const int64_t frames =
        (int64_t)pool->tiling.frames * (pp_pool_starts_with_time(pool) ? frames_per_result : 1);
    pool->chunk_frames = (size_t)pp_min(pp_max(frames, 1), MOST_CHUNK_FRAMES);
}
