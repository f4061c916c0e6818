/** Cuts a chunk into the tiles that pool_tiling.c chose. */
#include "pulse/pool_chunk.h"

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

void pp_pool_run_frames(const pool_chunk *chunk, const char *frames) {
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

void pp_pool_run_padding(const pool_chunk *chunk) {
    const pp_pool_stage *pool = chunk->pool;
    const size_t frame_cells = (size_t)pool->wire.facts.frame_cells;
    const size_t most_cells = pool->tiling.buffer_bytes / pool->lanes.bytes;
    char *padding = chunk->state + pool->tiling.buffers[0];
    for (size_t first = 0; first < frame_cells; first += most_cells) {
        const size_t cells = pp_min_size(most_cells, frame_cells - first);
        pp_accumulator_fill(&pool->lanes, padding, chunk->frames * cells * pool->lanes.bytes);
        run_time(chunk, padding, first, cells);
    }
}
