/** A pool in the flow: a general step, and quicker ones for the usual kinds of pool. */
#include "core/copy.h"
#include "pulse/pool_chunk.h"

enum { MOST_PACKED_WINDOWS = 32 };

/* Packs the whole windows that start at `in` without their gaps, so that they are one chunk.
 * Returns the frames of `offered` that this took, or 0 if there are not several. */
static size_t run_packed(pool_chunk *chunk, const char *in, size_t offered) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t span = (size_t)pool->pad.window.span;
    const size_t stride = (size_t)pool->pad.window.stride;
    if (chunk->position.wait + 1 != span || offered < span || offered - span < stride) return 0;
    const size_t bytes = pool->wire.inputs[0]->facts.frame_bytes;
    char *packed = chunk->state + pool->packed;
    chunk->results = pp_min_size((offered - span) / stride + 1, pool->packed_windows);
    chunk->frames = chunk->results * span;
    pp_copy_rows(packed, (ptrdiff_t)(span * bytes), in, (ptrdiff_t)(stride * bytes), chunk->results,
                 span * bytes);
    pp_pool_run_frames(chunk, packed);
    return (chunk->results - 1) * stride + span;
}

static PP_NOINLINE size_t flow(const pp_wire *wire, char *state, char *out, const char *in,
                               size_t frames, const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    size_t made = 0;
    (void)extras;
    for (size_t fed = skip_gap(pool, state, frames); fed < frames;
         fed += skip_gap(pool, state, frames - fed)) {
        const char *next = in + fed * wire->inputs[0]->facts.frame_bytes;
        const size_t left = frames - fed;
        pool_chunk chunk = {.pool = pool,
                            .state = state,
                            .position = *position_in(state),
                            .has_full_windows = true,
                            .out = out + made * wire->facts.frame_bytes};
        choose_finish(&chunk);
        chunk.frames = PP_SHORTCUTS && pool->packed_windows ? run_packed(&chunk, next, left) : 0;
        if (chunk.frames == 0) {
            const bool is_summed = PP_WITH_FRAME_POOLS && left >= pool->summed_frames &&
                                   chunk.position.wait + 1 == pool->summed_frames;
            chunk.frames = is_summed ? pool->summed_frames
                                     : before_gap(&chunk, pp_min_size(left, pool->flow_frames));
            count_results(&chunk);
            pp_pool_run_frames(&chunk, next);
        }
        move_past(&chunk);
        made += chunk.results;
        fed += chunk.frames;
    }
    return made;
}

/* The usual push is a single chunk of whole frames, and needs none of the loops above. */
PP_INLINE size_t flow_tile(bool lifts_or_passes, const pp_wire *wire, char *state, char *out,
                           const char *in, size_t frames, const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    if (frames - 1 >= pool->flow_frames) return flow(wire, state, out, in, frames, extras);
    pool_chunk chunk = {.pool = pool,
                        .state = state,
                        .position = *position_in(state),
                        .frames = frames,
                        .has_full_windows = true,
                        .out = out};
    choose_finish(&chunk);
    count_results(&chunk);
    move_past(&chunk);
    if (lifts_or_passes) {
        run_lines(&chunk, in, 0, pool->tiling.frame_lines);
    } else {
        run_time(&chunk, in, 0, (size_t)wire->facts.frame_cells);
    }
    return chunk.results;
}

static size_t flow_all_parts(const pp_wire *wire, char *state, char *out, const char *in,
                             size_t frames, const pp_flow_extras *extras) {
    return flow_tile(true, wire, state, out, in, frames, extras);
}

static size_t flow_time(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                        const pp_flow_extras *extras) {
    return flow_tile(false, wire, state, out, in, frames, extras);
}

/* A plain pool along one axis of a small frame, such as the loudest channel, is one pass. */
static size_t flow_pass(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                        const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    const pp_frame_pass *pass = pool->passes;
    if (frames - 1 >= pool->flow_frames) return flow(wire, state, out, in, frames, extras);
    position_in(state)->arrived += (int64_t)frames;
    pp_frame_axis_run(&pass->axis, &pool->lanes, state, out, in, &pass->axis.line,
                      frames * pass->lines);
    return frames;
}

/* A plain sliding window in time is one call of a kernel, on frames of any size. */
static size_t flow_sliding(const pp_wire *wire, char *state, char *out, const char *in,
                           size_t frames, const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    (void)extras;
    position_in(state)->arrived += (int64_t)frames;
    pp_slide(&pool->time.sliding, state, out, in, frames * wire->facts.frame_bytes,
             pool->time_scale);
    return frames;
}

/* Likewise with no choice of method left to make, which is a tenth of a small push. */
static size_t flow_doubling(const pp_wire *wire, char *state, char *out, const char *in,
                            size_t frames, const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    (void)extras;
    position_in(state)->arrived += (int64_t)frames;
    pool->lanes.kernels->doubling(out, in, frames * wire->facts.frame_bytes,
                                  &pool->time.sliding.doubling, state, pool->time_scale);
    return frames;
}

static pp_flow_step *flow_for(const pp_pool_stage *pool) {
    const bool finishes = pool->finish_count || (pool->divide && !pool->time_scale);
    const bool slides =
        pool->reach == PP_REACH_WINDOW && pool->time.method && pool->pad.window.stride == 1;
    if (only_pools_time(pool) && slides && !finishes)
        return PP_SHORTCUTS && pool->time.sliding.method == PP_SLIDE_DOUBLING ? flow_doubling
                                                                              : flow_sliding;
    if (!PP_SHORTCUTS || pool->gap || !pool->tiling.frames) return flow;
    if (pool->pass_count == 1 && !pool->lift_count && !pool->time.method && !finishes)
        return flow_pass;
    return only_pools_time(pool) ? flow_time : flow_all_parts;
}

/* Windows in time that share no frame leave no history, and integers may be summed in any order. */
static bool can_sum_frames_first(const pp_pool_stage *pool) {
    const pp_window *time = &pool->time.window;
    return PP_WITH_FRAME_POOLS && pool->pass_count && !pool->tiling.lines &&
           pp_frame_axis_lifts(&pool->passes[0].axis) && pool->reach == PP_REACH_WINDOW &&
           time->kernel == time->stride && time->dilation == 1;
}

static void plan_packing(pp_pool_stage *pool) {
    const pp_window *time = &pool->pad.window;
    const int64_t windows = pp_min((int64_t)pool->tiling.frames / time->span, MOST_PACKED_WINDOWS);
    if (!pool->gap || windows < 2) return;
    pool->packed_windows = (size_t)windows;
    pool->packed = pp_reserve(&pool->wire.layout, windows * time->span,
                              pool->wire.inputs[0]->facts.frame_bytes);
}

void pp_pool_plan_flow(pp_pool_stage *pool) {
    if (pool->reach == PP_REACH_WHOLE || pool->wire.has_indices) return;
    const int64_t stride = pool->pad.window.stride;
    const int64_t tile_frames = (int64_t)pool->tiling.frames;
    pool->wire.flow = flow_for(pool);
    if (can_sum_frames_first(pool)) pool->summed_frames = (size_t)pool->time.window.kernel;
    if (PP_SHORTCUTS) plan_packing(pool);
    pool->wire.flows_from = pp_max(pool->pad.first_full, 1);
    /* Frames that are read where they lie need no tile; only their results do. */
    const int64_t frames = only_pools_time(pool) ? tile_frames * stride : tile_frames;
    pool->flow_frames = (size_t)pp_min(pp_max(frames, 1), MOST_CHUNK_FRAMES);
}
