/** Takes a chunk of frames through the parts in step.h. It is inline, so that each kind of pool in
 *  process.c pays only for the parts that it has. */
#ifndef PP_POOL_CHUNK_H
#define PP_POOL_CHUNK_H

#include <string.h>

#include "pool/indices.h"

/** Frames that go through together, and the windows that end in them. */
typedef struct pp_pool_chunk {
    const pp_pool_step *pool;
    char *history, *scratch;
    pp_time_position position;
    size_t frames, results;
    bool has_full_windows; /**< no padding in time lowers their divisors */
    bool divides;          /**< in finish, rather than on the time axis or not at all */
    bool finishes;
    char *out;
    size_t first_out_cell; /**< of the frame, which lies at `out` */
    int64_t *indices;
} pp_pool_chunk;

/** Any chunk, in as many tiles as it takes. */
void pp_chunk_run(const pp_pool_chunk *chunk, const char *frames);

/** Windows `first` up to `end` of the first axis of one frame, which has one line. `rows` starts
 *  with the first row that they read. */
void pp_chunk_run_windows(const pp_pool_chunk *chunk, const char *rows, size_t first, size_t end);

/** As pp_chunk_run, for a chunk of the padding after the end. */
void pp_chunk_run_padding(const pp_pool_chunk *chunk);

/** Divides results whose divisors differ from each other, or from cell to cell. It takes a copy,
 *  so that its callers can keep their chunk in registers. */
void pp_chunk_divide_each(pp_pool_chunk chunk, char *dst, const char *sums, size_t out_cell,
                          size_t cells);

/* Where a part writes: the output if it is the `last`, or else the buffer it is not reading. */
PP_HOT char *pp_chunk_target(const pp_pool_chunk *chunk, const char *src, bool last,
                             size_t out_cell) {
    if (last) return chunk->out + (out_cell - chunk->first_out_cell) * chunk->pool->out_cell_bytes;
    return src == chunk->scratch ? chunk->scratch + chunk->pool->tiling.buffer_bytes
                                 : chunk->scratch;
}

/* `cells` at `src`, which are those of the chunk's input from `in_cell` on. */
PP_HOT const char *pp_chunk_lift(const pp_pool_chunk *chunk, const char *src, size_t in_cell,
                                 size_t cells) {
    const pp_pool_step *pool = chunk->pool;
    if (pp_pool_has_indices(pool)) {
        const uint64_t place = pp_pool_place_of(pool, chunk->history, chunk->position.arrived);
        pool->indexing.kernels->pack(chunk->scratch, src, cells, place + in_cell);
        return chunk->scratch;
    }
    for (int i = 0; i < pool->lift_count; i++) {
        char *dst = pp_chunk_target(chunk, src, false, 0);
        pool->lifts[i].run(dst, src, cells, &pool->lifts[i].number);
        src = dst;
    }
    return src;
}

/* `lines` lines of the first axis, each shaped as `line`. */
PP_HOT const char *pp_chunk_pool_frame_axes(const pp_pool_chunk *chunk, const char *src,
                                            const pp_line *line, size_t lines, size_t out_cell) {
    const pp_pool_step *pool = chunk->pool;
    const bool ends_here = !pool->time.run && !chunk->finishes;
    for (int i = 0; i < pool->axis_count; i++) {
        const pp_frame_axis *axis = &pool->axes[i];
        if (i) {
            lines *= line->windows * axis->lines;
            line = &axis->line;
        }
        char *dst = pp_chunk_target(chunk, src, ends_here && i + 1 == pool->axis_count, out_cell);
        axis->run(axis, chunk->scratch, dst, src, line, lines);
        src = dst;
    }
    return src;
}

PP_HOT void pp_chunk_finish(const pp_pool_chunk *chunk, const char *src, size_t out_cell,
                            size_t cells) {
    const pp_pool_step *pool = chunk->pool;
    if (pp_pool_has_indices(pool)) {
        pp_pool_unpack(pool, chunk->history, pp_chunk_target(chunk, src, true, out_cell),
                       chunk->indices + out_cell, src, chunk->results, out_cell, cells);
        return;
    }
    if (chunk->divides) {
        const pp_division *division = &pool->division;
        char *dst = pp_chunk_target(chunk, src, pool->finish_count == 0, out_cell);
        if (chunk->has_full_windows && division->frame_divisor) {
            division->kernel(dst, src, chunk->results * cells, division->full_divisor, NULL);
        } else {
            pp_chunk_divide_each(*chunk, dst, src, out_cell, cells);
        }
        src = dst;
    }
    for (int i = 0; i < pool->finish_count; i++) {
        char *dst = pp_chunk_target(chunk, src, i + 1 == pool->finish_count, out_cell);
        pool->finishes[i].run(dst, src, chunk->results * cells, &pool->finishes[i].number);
        src = dst;
    }
}

/* Takes lanes through time and finish: `cells` of each frame, from `out_cell` on. */
PP_HOT void pp_chunk_pool_time(const pp_pool_chunk *chunk, const char *src, size_t out_cell,
                               size_t cells) {
    const pp_pool_step *pool = chunk->pool;
    const size_t lane_bytes = pool->accumulator.bytes;
    if (pool->time.run) {
        const pp_time_call call = {
            .dst = pp_chunk_target(chunk, src, chunk->results && !chunk->finishes, out_cell),
            .src = src,
            .piece = {.frames = chunk->frames,
                      .offset = out_cell * lane_bytes,
                      .bytes = cells * lane_bytes},
            .position = chunk->position,
            .results = chunk->results,
            .scale = chunk->divides ? NULL : pool->division.time_scale,
            .history = chunk->history,
            .scratch = chunk->scratch};
        pool->time.run(&pool->time, &call);
        src = call.dst;
    } else if (!chunk->finishes && src != pp_chunk_target(chunk, src, true, out_cell)) {
        memcpy(pp_chunk_target(chunk, src, true, out_cell), src,
               chunk->frames * cells * lane_bytes);
    }
    if (chunk->results && chunk->finishes) pp_chunk_finish(chunk, src, out_cell, cells);
}

/* A tile of whole lines, from line `first` of each frame on, through every part. */
PP_HOT void pp_chunk_run_lines(const pp_pool_chunk *chunk, const char *frames, size_t first,
                               size_t lines) {
    const pp_pool_step *pool = chunk->pool;
    const pp_tiling *tiling = &pool->tiling;
    const size_t out_line_cells = tiling->line_windows * tiling->window_cells;
    const size_t all_lines = chunk->frames * lines;
    const size_t in_cell = first * tiling->line_cells;
    const char *src = pp_chunk_lift(chunk, frames + in_cell * pool->accumulator.cell_bytes, in_cell,
                                    all_lines * tiling->line_cells);
    if (pp_pool_has_frame_axes(pool)) {
        src = pp_chunk_pool_frame_axes(chunk, src, &pool->axes[0].line, all_lines,
                                       first * out_line_cells);
    }
    pp_chunk_pool_time(chunk, src, first * out_line_cells, lines * out_line_cells);
}

#endif
