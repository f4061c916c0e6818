/** Takes a chunk of frames through the parts in pool_stage.h, and keeps the pool's place in time.
 *  It is inline, so that each flow pays only for the parts that it has. */
#ifndef PP_PULSE_POOL_CHUNK_H
#define PP_PULSE_POOL_CHUNK_H

#include <string.h>

#include "pool/argmax.h"
#include "pulse/pool_stage.h"

/* So that counts within a chunk of frames fit in 32 bits, where division is quick. */
enum { MOST_CHUNK_FRAMES = 1 << 30 };

/* The position in time is the first thing in the state. */
PP_INLINE pp_time_position *position_in(char *state) {
    return (pp_time_position *)state;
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
    if (last) return chunk->out + out_cell * chunk->pool->out_cell_bytes;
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
        const size_t count = chunk->results * cells;
        const size_t cell_bytes = pool->lanes.cell_bytes;
        const pp_argmax_kernels *argmax = pp_argmax_kernels_for(
            pool->wire.facts.dtype, pool->is_min, pool->lanes.op, pool->lanes.isa);
        char *values = target(chunk, src, true, out_cell);
        int64_t unwanted;
        if (chunk->indices) argmax->unpack(values, chunk->indices + out_cell, src, count, 0);
        for (size_t i = 0; !chunk->indices && i < count; i++)
            argmax->unpack(values + i * cell_bytes, &unwanted, src + i * pool->lanes.bytes, 1, 0);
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
                                   chunk->divides ? NULL : pool->time_scale};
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
        pp_argmax_kernels_for(input->dtype, pool->is_min, pool->lanes.op, pool->lanes.isa)
            ->pack(dst, src, cells, first);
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

/** Any chunk, in as many tiles as it takes. */
void pp_pool_run_frames(const pool_chunk *chunk, const char *frames);

/** Likewise for a chunk of the padding after the end. */
void pp_pool_run_padding(const pool_chunk *chunk);

PP_INLINE bool only_pools_time(const pp_pool_stage *pool) {
    return !pool->lift_count && !pool->pass_count && !pool->wire.has_indices;
}

PP_INLINE void choose_finish(pool_chunk *chunk) {
    const pp_pool_stage *pool = chunk->pool;
    chunk->divides = pool->divide && !(pool->time_scale && chunk->has_full_windows);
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

#endif
