/** Cuts a chunk into the tiles that tiling.c chose. */
#include "pool/chunk.h"

void pp_chunk_divide_each(pp_pool_chunk chunk, char *dst, const char *sums, size_t out_cell,
                          size_t cells) {
    const pp_pool_step *pool = chunk.pool;
    const pp_division *division = &pool->division;
    const size_t lane_bytes = pool->accumulator.bytes;
    const char *divisors =
        division->frame_divisor ? NULL : chunk.history + division->divisors + out_cell * lane_bytes;
    const int64_t first_window =
        chunk.has_full_windows ? 0 : pp_window_complete(&pool->pad.window, chunk.position.arrived);
    for (size_t i = 0; i < chunk.results; i++) {
        int64_t count = division->full_divisor;
        if (!chunk.has_full_windows) {
            count = pp_pulse_pad_divisor(&pool->pad, first_window + (int64_t)i,
                                         ((const pp_pool_history *)chunk.history)->length);
            if (division->frame_divisor > 1) count = pp_times(count, division->frame_divisor);
        }
        division->kernel(dst + i * cells * division->mean_bytes, sums + i * cells * lane_bytes,
                         cells, count, divisors);
    }
}

/* A chunk of more than one frame is a whole window in time here, which the first axis sums. */
static void run_bands(const pp_pool_chunk *chunk, const char *rows, size_t line, size_t first,
                      size_t end) {
    const pp_pool_step *pool = chunk->pool;
    const pp_tiling *tiling = &pool->tiling;
    for (size_t first_row = SIZE_MAX; first < end; first += tiling->windows) {
        size_t row;
        pp_line band = pp_line_band(&pool->axes[0].line, first,
                                    pp_min_size(tiling->windows, end - first), &row);
        first_row = pp_min_size(first_row, row);
        band.more_frames = chunk->frames - 1;
        band.frame_bytes = pool->in_frame_bytes;
        const size_t out_cell = (line * tiling->line_windows + first) * tiling->window_cells;
        const char *src = pp_chunk_lift(
            chunk, rows + (row - first_row) * tiling->row_cells * pool->accumulator.cell_bytes,
            line * tiling->line_cells + row * tiling->row_cells, band.length * tiling->row_cells);
        src = pp_chunk_pool_frame_axes(chunk, src, &band, 1, out_cell);
        if (band.more_frames) {
            pp_chunk_finish(chunk, src, out_cell, band.windows * tiling->window_cells);
        } else {
            pp_chunk_pool_time(chunk, src, out_cell, band.windows * tiling->window_cells);
        }
    }
}

void pp_chunk_run(const pp_pool_chunk *chunk, const char *frames) {
    const pp_tiling *tiling = &chunk->pool->tiling;
    const size_t lines = tiling->frame_lines;
    if (tiling->lines) {
        for (size_t first = 0; first < lines; first += tiling->lines)
            pp_chunk_run_lines(chunk, frames, first, pp_min_size(tiling->lines, lines - first));
    } else if (PP_WITH_FRAME_POOLS) {
        for (size_t line = 0; line < lines; line++)
            run_bands(chunk,
                      frames + line * tiling->line_cells * chunk->pool->accumulator.cell_bytes,
                      line, 0, tiling->line_windows);
    }
}

void pp_chunk_run_windows(const pp_pool_chunk *chunk, const char *rows, size_t first, size_t end) {
    run_bands(chunk, rows, 0, first, end);
}

void pp_chunk_run_padding(const pp_pool_chunk *chunk) {
    const pp_pool_step *pool = chunk->pool;
    const size_t most_cells = pool->tiling.buffer_bytes / pool->accumulator.bytes;
    for (size_t first = 0; first < pool->out_cells; first += most_cells) {
        const size_t cells = pp_min_size(most_cells, pool->out_cells - first);
        pp_accumulator_fill(&pool->accumulator, chunk->scratch,
                            chunk->frames * cells * pool->accumulator.bytes);
        pp_chunk_pool_time(chunk, chunk->scratch, first, cells);
    }
}
