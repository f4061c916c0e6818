/** Chooses how much of a pool's input goes through its parts at once. */
#include "pulse/pool_stage.h"

/* Two buffers of this size and the history in use should stay in the first-level cache. */
enum { TILE_BYTES = 12288 };

/* The most cells that one window of the first pass comes to, after any pass. */
static int64_t widest_window_cells(const pp_pool_stage *pool) {
    int64_t widest = 1;
    int64_t rows = 1;
    for (int i = 0; PP_WITH_FRAME_POOLS && i < pool->pass_count; i++) {
        const pp_frame_pass *pass = &pool->passes[i];
        if (i)
            rows = pp_times(rows, pp_times((int64_t)pass->lines, (int64_t)pass->axis.line.windows));
        widest =
            pp_max(widest, pp_times(rows, (int64_t)(pass->axis.row_bytes / pool->lanes.bytes)));
    }
    return widest;
}

/* Whether a frame is split rests on the spec alone, as the time axis may order its sums by it. */
void pp_pool_plan_tiling(const pp_builder *builder, pp_pool_stage *pool) {
    static const pp_line one_cell = {{1, 1, 1, 1, 0, 0, false}, 1, 1, 0, 1, 0, 0};
    const pp_wire *source = pool->wire.inputs[0];
    const bool has_passes = PP_WITH_FRAME_POOLS && pool->pass_count;
    const pp_line *line = has_passes ? &pool->passes[0].axis.line : &one_cell;
    const pp_window *window = &line->window;
    const int64_t lane_bytes = (int64_t)pool->lanes.bytes;
    const int64_t lines = has_passes ? (int64_t)pool->passes[0].lines : source->facts.frame_cells;
    const int64_t windows = (int64_t)line->windows;
    const int64_t row_cells = source->facts.frame_cells / lines / (int64_t)line->length;
    pp_tiling *tiling = &pool->tiling;
    *tiling = (pp_tiling){.frame_lines = (size_t)lines,
                          .line_cells = (size_t)row_cells * line->length,
                          .row_cells = (size_t)row_cells,
                          .line_windows = line->windows,
                          .window_cells = (size_t)(pool->wire.facts.frame_cells / lines / windows)};

    const int64_t window_bytes = pp_times(widest_window_cells(pool), lane_bytes);
    const int64_t lifted_row_bytes =
        pool->lift_count || pool->wire.has_indices ? row_cells * lane_bytes : 0;
    const int64_t line_bytes =
        pp_max(pp_times(windows, window_bytes), lifted_row_bytes * (int64_t)line->length);
    const int64_t frame_bytes = pp_times(lines, line_bytes);
    int64_t bytes = 0;
    if (frame_bytes <= TILE_BYTES) {
        tiling->frames = (size_t)pp_builder_block(builder, source, frame_bytes, TILE_BYTES);
        tiling->lines = tiling->frames * (size_t)lines;
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->frames * frame_bytes;
    } else if (line_bytes <= TILE_BYTES) {
        tiling->lines = (size_t)(TILE_BYTES / line_bytes);
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->lines * line_bytes;
    } else if (has_passes) {
        /* Rows that two bands share are lifted, or climb, twice: keep them to a quarter. */
        const bool repeats = lifted_row_bytes || pool->passes[0].axis.method == PP_AXIS_DOUBLING;
        const int64_t least = repeats ? 4 * (window->span - window->stride) / window->stride : 1;
        const int64_t fitting =
            TILE_BYTES /
            pp_max(pp_max(window_bytes, pp_times(lifted_row_bytes, window->stride)), 1);
        const int64_t band = pp_min(pp_max(pp_max(fitting, least), 1), windows);
        const int64_t rows =
            pp_min((band - 1) * window->stride + window->span, (int64_t)line->length);
        tiling->windows = (size_t)band;
        bytes = pp_max(pp_times(band, window_bytes), rows * lifted_row_bytes);
    }
    tiling->buffer_bytes = (size_t)bytes;
    for (int i = 0; i < 2; i++)
        tiling->buffers[i] = pp_reserve(&pool->wire.layout, bytes, 1);
}
