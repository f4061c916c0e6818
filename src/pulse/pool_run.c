/** Runs a pool: cuts its input into tiles, and takes each through the parts in pool_stage.h. */
#include <string.h>

#include "pool/indices.h"
#include "pulse/pool_stage.h"

/* So that counts within a chunk of frames fit in 32 bits, where division is quick. */
enum { MOST_CHUNK_FRAMES = 1 << 30 };

/* The position in time is the first thing in the state. */
static pp_time_position *position_in(char *state) {
    return (pp_time_position *)state;
}

void pp_pool_stage_reset(const pp_wire *wire, char *state) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    const pp_time_method *method = pool->time.method;
    *position_in(state) = (pp_time_position){0, (size_t)pp_pulse_pad_wait(&pool->pad)};
    if (method && method->reset) method->reset(&pool->time, state);
    if (!PP_WITH_FRAME_POOLS) return;
    for (int i = 0; i < pool->pass_count; i++)
        pp_frame_axis_reset(&pool->passes[i].axis, &pool->lanes, state);
    if (pool->frame_divisor == 0) pp_pool_fill_divisors(pool, state);
}

/* Frames that go through together, and the windows that end in them. */
typedef struct pool_chunk {
    const pp_pool_stage *pool;
    char *state;
    pp_time_position position;
    size_t frames, results;
    int64_t first_window, input_total;
    bool has_full_windows; /* no padding in time lowers their divisors */
    bool divides;          /* in finish, rather than on the time axis or not at all */
    bool finishes;
    char *out;
    int64_t *indices;
} pool_chunk;

/* Where a part writes: the output if it is the `last`, or else the buffer it is not reading. */
PP_HOT char *target(const pool_chunk *chunk, const char *src, bool last, size_t out_cell) {
    if (last) return chunk->out + out_cell * chunk->pool->lanes.cell_bytes;
    char *first = chunk->state + chunk->pool->tiling.buffers[0];
    return src == first ? chunk->state + chunk->pool->tiling.buffers[1] : first;
}

PP_HOT void divide(const pool_chunk *chunk, char *dst, const char *sums, size_t out_cell,
                   size_t cells) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t lane_bytes = pool->lanes.bytes;
    if (chunk->has_full_windows && pool->frame_divisor) {
        pool->divide(dst, sums, chunk->results * cells, pool->full_divisor, NULL);
        return;
    }
    const char *divisors =
        pool->frame_divisor ? NULL : chunk->state + pool->divisors + out_cell * lane_bytes;
    for (size_t i = 0; i < chunk->results; i++) {
        int64_t count = pool->full_divisor;
        if (!chunk->has_full_windows) {
            count = pp_pulse_pad_divisor(&pool->pad, chunk->first_window + (int64_t)i,
                                         chunk->input_total);
            if (pool->frame_divisor > 1) count = pp_times(count, pool->frame_divisor);
        }
        pool->divide(dst + i * cells * pool->mean_bytes, sums + i * cells * lane_bytes, cells,
                     count, divisors);
    }
}

PP_HOT void finish(const pool_chunk *chunk, const char *src, size_t out_cell, size_t cells) {
    const pp_pool_stage *pool = chunk->pool;
    if (PP_WITH_INDICES && pool->wire.has_indices) {
        pp_indices_finish(target(chunk, src, true, out_cell),
                          chunk->indices ? chunk->indices + out_cell : NULL, (const pp_ranked *)src,
                          chunk->results * cells, pool->wire.facts.dtype, pool->is_min);
        return;
    }
    if (chunk->divides) {
        char *dst = target(chunk, src, pool->finish_count == 0, out_cell);
        divide(chunk, dst, src, out_cell, cells);
        src = dst;
    }
    for (int i = 0; i < pool->finish_count; i++) {
        char *dst = target(chunk, src, i + 1 == pool->finish_count, out_cell);
        pool->finishes[i].run(dst, src, chunk->results * cells, &pool->finishes[i].number);
        src = dst;
    }
}

/* Takes lanes through time and finish: `cells` of each frame, from `out_cell` on. */
PP_HOT void run_time(const pool_chunk *chunk, const char *src, size_t out_cell, size_t cells) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t lane_bytes = pool->lanes.bytes;
    if (pool->time.method) {
        const pp_time_call call = {target(chunk, src, chunk->results && !chunk->finishes, out_cell),
                                   src,
                                   {chunk->frames, out_cell * lane_bytes, cells * lane_bytes},
                                   chunk->position,
                                   chunk->results,
                                   pool->time_scales && !chunk->divides ? &pool->scale : NULL};
        pool->time.method->run(&pool->time, chunk->state, &call);
        src = call.dst;
    } else if (!chunk->finishes && src != target(chunk, src, true, out_cell)) {
        memcpy(target(chunk, src, true, out_cell), src, chunk->frames * cells * lane_bytes);
    }
    if (chunk->results && chunk->finishes) finish(chunk, src, out_cell, cells);
}

/* `cells` of the chunk's input, from `in_cell` on. */
PP_HOT const char *lift(const pool_chunk *chunk, const char *frames, size_t in_cell, size_t cells) {
    const pp_pool_stage *pool = chunk->pool;
    const pp_facts *input = &pool->wire.inputs[0]->facts;
    const char *src = frames + in_cell * pool->lanes.cell_bytes;
    if (PP_WITH_INDICES && pool->wire.has_indices) {
        char *dst = target(chunk, src, false, 0);
        const uint64_t first =
            (uint64_t)chunk->position.arrived * (uint64_t)input->frame_cells + in_cell;
        pp_indices_lift((pp_ranked *)dst, src, cells, input->dtype, pool->is_min, first);
        return dst;
    }
    for (int i = 0; i < pool->lift_count; i++) {
        char *dst = target(chunk, src, false, 0);
        pool->lifts[i].run(dst, src, cells, &pool->lifts[i].number);
        src = dst;
    }
    return src;
}

/* `lines` lines of the first pass, each shaped as `line`. */
PP_HOT const char *run_passes(const pool_chunk *chunk, const char *src, const pp_line *line,
                              size_t lines, size_t out_cell) {
    const pp_pool_stage *pool = chunk->pool;
    const bool ends_here = !pool->time.method && !chunk->finishes;
    for (int i = 0; i < pool->pass_count; i++) {
        const pp_frame_pass *pass = &pool->passes[i];
        if (i) {
            lines *= line->windows * pass->lines;
            line = &pass->axis.line;
        }
        char *dst = target(chunk, src, ends_here && i + 1 == pool->pass_count, out_cell);
        pp_frame_axis_run(&pass->axis, &pool->lanes, chunk->state, dst, src, line, lines);
        src = dst;
    }
    return src;
}

PP_HOT void run_lines(const pool_chunk *chunk, const char *frames, size_t first, size_t lines) {
    const pp_pool_stage *pool = chunk->pool;
    const pp_tiling *tiling = &pool->tiling;
    const size_t out_line_cells = tiling->line_windows * tiling->window_cells;
    const size_t all_lines = chunk->frames * lines;
    const char *src =
        lift(chunk, frames, first * tiling->line_cells, all_lines * tiling->line_cells);
    if (PP_WITH_FRAME_POOLS && pool->pass_count)
        src = run_passes(chunk, src, &pool->passes[0].axis.line, all_lines, first * out_line_cells);
    run_time(chunk, src, first * out_line_cells, lines * out_line_cells);
}

/* Only a band's first step reads the frame, so memory would idle through the rest of them. */
static void prefetch_next(const pp_pool_stage *pool, const char *line, const pp_line *band,
                          size_t row) {
    const pp_frame_axis *axis = &pool->passes[0].axis;
    const size_t row_bytes = pool->tiling.row_cells * pool->lanes.cell_bytes;
    const size_t from = row + band->length;
    const size_t to =
        pp_min_size(from + band->windows * (size_t)band->window.stride, axis->line.length);
    if (pp_frame_axis_lifts(axis)) return;
    for (size_t at = from * row_bytes; at < to * row_bytes; at += PP_ALIGNMENT)
        PP_PREFETCH(line + at);
}

/* More than one frame is a whole window in time, which the first pass sums as it lifts. */
static void run_bands(const pool_chunk *chunk, const char *frame, size_t line) {
    const pp_pool_stage *pool = chunk->pool;
    const pp_tiling *tiling = &pool->tiling;
    const size_t line_cell = line * tiling->line_cells;
    for (size_t first = 0; first < tiling->line_windows; first += tiling->windows) {
        size_t row;
        pp_line band = pp_frame_axis_band(&pool->passes[0].axis, first, tiling->windows, &row);
        band.more_frames = chunk->frames - 1;
        band.frame_bytes = pool->wire.inputs[0]->facts.frame_bytes;
        const size_t out_cell = (line * tiling->line_windows + first) * tiling->window_cells;
        const char *src = lift(chunk, frame, line_cell + row * tiling->row_cells,
                               band.length * tiling->row_cells);
        prefetch_next(pool, frame + line_cell * pool->lanes.cell_bytes, &band, row);
        src = run_passes(chunk, src, &band, 1, out_cell);
        if (band.more_frames) {
            finish(chunk, src, out_cell, band.windows * tiling->window_cells);
        } else {
            run_time(chunk, src, out_cell, band.windows * tiling->window_cells);
        }
    }
}

PP_HOT void run_frames(const pool_chunk *chunk, const char *frames) {
    const pp_tiling *tiling = &chunk->pool->tiling;
    if (tiling->frames) {
        run_lines(chunk, frames, 0, tiling->frame_lines);
    } else if (tiling->lines) {
        for (size_t first = 0; first < tiling->frame_lines; first += tiling->lines) {
            run_lines(chunk, frames, first,
                      pp_min_size(tiling->lines, tiling->frame_lines - first));
        }
    } else if (PP_WITH_FRAME_POOLS) {
        for (size_t line = 0; line < tiling->frame_lines; line++)
            run_bands(chunk, frames, line);
    }
}

static void run_padding(const pool_chunk *chunk) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t frame_cells = (size_t)pool->wire.facts.frame_cells;
    const size_t most_cells = pool->tiling.buffer_bytes / pool->lanes.bytes;
    char *padding = chunk->state + pool->tiling.buffers[0];
    for (size_t first = 0; first < frame_cells; first += most_cells) {
        const size_t cells = pp_min_size(most_cells, frame_cells - first);
        pp_lanes_fill(&pool->lanes, padding, chunk->frames * cells * pool->lanes.bytes);
        run_time(chunk, padding, first, cells);
    }
}

static bool only_pools_time(const pp_pool_stage *pool) {
    return !pool->lift_count && !pool->pass_count && !pool->wire.has_indices;
}

PP_INLINE void choose_finish(pool_chunk *chunk) {
    const pp_pool_stage *pool = chunk->pool;
    chunk->divides = pool->divide && !(pool->time_scales && chunk->has_full_windows);
    chunk->finishes = chunk->divides || pool->finish_count || pool->wire.has_indices;
}

PP_INLINE void count_results(pool_chunk *chunk) {
    const uint32_t stride = (uint32_t)chunk->pool->pad.window.stride;
    const size_t wait = chunk->position.wait;
    const uint32_t beyond = (uint32_t)(chunk->frames > wait ? chunk->frames - wait : 0);
    chunk->results = stride == 1        ? beyond
                     : beyond <= stride ? beyond > 0
                                        : (beyond - 1) / stride + 1;
}

PP_INLINE void move_past(const pool_chunk *chunk) {
    pp_time_position *position = position_in(chunk->state);
    position->arrived += (int64_t)chunk->frames;
    position->wait += chunk->results * (size_t)chunk->pool->pad.window.stride - chunk->frames;
}

PP_INLINE size_t pass_over(char *state, size_t frames) {
    position_in(state)->arrived += (int64_t)frames;
    position_in(state)->wait -= frames;
    return frames;
}

/* Passes over those of `offered` frames that lie in a gap, and says how many that was. */
PP_INLINE size_t skip_gap(const pp_pool_stage *pool, char *state, size_t offered) {
    const size_t wait = position_in(state)->wait;
    const size_t span = (size_t)pool->pad.window.span;
    return pool->gap && wait >= span ? pass_over(state, pp_min_size(offered, wait + 1 - span)) : 0;
}

/* The time axis is not told of gaps, so a chunk stops short of the next one. */
PP_INLINE size_t before_gap(const pool_chunk *chunk, size_t frames) {
    return chunk->pool->gap ? pp_min_size(frames, chunk->position.wait + 1) : frames;
}

/* Cuts the next chunk from `offered` frames, so that its results fit the room and the buffers. */
static void cut(pool_chunk *chunk, size_t offered, size_t room, bool is_padding) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t tile_frames = pool->tiling.frames;
    const bool reads_in_place = !is_padding && only_pools_time(pool);
    const size_t frames = pp_min_size(offered, !tile_frames     ? 1
                                               : reads_in_place ? MOST_CHUNK_FRAMES
                                                                : tile_frames);
    if (pool->reach == PP_REACH_WHOLE) chunk->position.wait = is_padding ? 0 : frames;
    chunk->has_full_windows = !is_padding && chunk->first_window >= pool->pad.first_full;
    choose_finish(chunk);
    room = pp_min_size(room, chunk->finishes && tile_frames ? tile_frames : frames);
    chunk->frames =
        pp_at_most(before_gap(chunk, frames),
                   (int64_t)chunk->position.wait + (int64_t)room * pool->pad.window.stride);
    count_results(chunk);
}

/* Feeds up to `offered` frames, or frames of padding if `frames` is NULL. Returns how many. */
static size_t feed(const pp_pool_stage *pool, char *state, const pp_turn *turn, const char *frames,
                   size_t offered, size_t *made) {
    const pp_facts *output = &pool->wire.facts;
    size_t fed = 0;
    while (fed < offered) {
        fed += skip_gap(pool, state, offered - fed);
        if (!frames && pool->time.method && pool->time.method->skip)
            fed += pass_over(state, pool->time.method->skip(&pool->time, state));
        pool_chunk chunk = {
            .pool = pool,
            .state = state,
            .position = *position_in(state),
            .first_window = turn->port->produced + (int64_t)*made,
            .input_total = turn->input_total,
            .out = turn->out + *made * output->frame_bytes,
            .indices = turn->indices ? turn->indices + *made * (size_t)output->frame_cells : NULL};
        cut(&chunk, offered - fed, turn->room - *made, !frames);
        if (chunk.frames == 0) break;
        if (frames) {
            run_frames(&chunk, frames + fed * pool->wire.inputs[0]->facts.frame_bytes);
        } else {
            run_padding(&chunk);
        }
        move_past(&chunk);
        fed += chunk.frames;
        *made += chunk.results;
    }
    return fed;
}

size_t pp_pool_stage_run(const pp_wire *wire, char *state, pp_turn *turn) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    size_t made = 0;
    const size_t taken = feed(pool, state, turn, turn->in[0].frames, turn->in[0].count, &made);
    pp_offer_take(&turn->in[0], taken, wire->inputs[0]->facts.frame_bytes);

    const int64_t length = turn->input_total;
    const int64_t padded = position_in(state)->arrived - length;
    if (padded >= 0) {
        const int64_t tail =
            pool->reach == PP_REACH_WHOLE ? length > 0 : pp_pulse_pad_tail(&pool->pad, length);
        if (made < turn->room) feed(pool, state, turn, NULL, (size_t)(tail - padded), &made);
    }
    return made;
}

static PP_NOINLINE size_t flow(const pp_wire *wire, char *state, char *out, const char *in,
                               size_t frames, const pp_flow_extras *extras) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    size_t made = 0;
    (void)extras;
    for (size_t fed = skip_gap(pool, state, frames); fed < frames;
         fed += skip_gap(pool, state, frames - fed)) {
        pool_chunk chunk = {.pool = pool,
                            .state = state,
                            .position = *position_in(state),
                            .has_full_windows = true,
                            .out = out + made * wire->facts.frame_bytes};
        chunk.frames = before_gap(&chunk, pp_min_size(frames - fed, pool->flow_frames));
        if (PP_WITH_FRAME_POOLS && chunk.position.wait + 1 == pool->summed_frames &&
            frames - fed >= pool->summed_frames)
            chunk.frames = pool->summed_frames;
        choose_finish(&chunk);
        count_results(&chunk);
        run_frames(&chunk, in + fed * wire->inputs[0]->facts.frame_bytes);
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
             pool->time_scales ? &pool->scale : NULL);
    return frames;
}

static pp_flow_step *flow_for(const pp_pool_stage *pool) {
    const bool finishes = pool->finish_count || (pool->divide && !pool->time_scales);
    const bool slides =
        pool->reach == PP_REACH_WINDOW && pool->time.method && pool->pad.window.stride == 1;
    if (only_pools_time(pool) && slides && !finishes) return flow_sliding;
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

void pp_pool_plan_flow(pp_pool_stage *pool) {
    if (pool->reach == PP_REACH_WHOLE || pool->wire.has_indices) return;
    const int64_t stride = pool->pad.window.stride;
    const int64_t tile_frames = (int64_t)pool->tiling.frames;
    pool->wire.flow = flow_for(pool);
    if (can_sum_frames_first(pool)) pool->summed_frames = (size_t)pool->time.window.kernel;
    pool->wire.flows_from = pp_max(pool->pad.first_full, 1);
    /* Frames that are read where they lie need no tile; only their results do. */
    const int64_t frames = only_pools_time(pool) ? tile_frames * stride : tile_frames;
    pool->flow_frames = (size_t)pp_min(pp_max(frames, 1), MOST_CHUNK_FRAMES);
}
