#include "pool/tiling.h"

#include "pulse/lower.h"

/* The most cells that one window of the first axis comes to, after any axis. */
static int64_t widest_window_cells(const pp_pool_step *pool) {
    int64_t widest = 1;
    int64_t rows = 1;
    for (int i = 0; PP_WITH_FRAME_POOLS && i < pool->axis_count; i++) {
        const pp_frame_axis *axis = &pool->axes[i];
        if (i) rows = pp_times(rows, pp_times((int64_t)axis->lines, (int64_t)axis->line.windows));
        widest =
            pp_max(widest, pp_times(rows, (int64_t)(axis->row_bytes / pool->accumulator.bytes)));
    }
    return widest;
}

/* Whether a frame is split rests on the spec alone, as the time axis may order its sums by it. */
void pp_pool_plan_tiling(const pp_builder *builder, const pp_node *source, pp_pool_step *pool,
                         bool rereads_overlap) {
    static const pp_line one_cell = {.length = 1, .windows = 1};
    const bool has_axes = pp_pool_has_frame_axes(pool);
    const pp_line *line = has_axes ? &pool->axes[0].line : &one_cell;
    const pp_window *window = &line->window;
    const int64_t lane_bytes = (int64_t)pool->accumulator.bytes;
    const size_t lines = has_axes ? pool->axes[0].lines : pool->in_cells;
    const int64_t windows = (int64_t)line->windows;
    pp_tiling *tiling = &pool->tiling;
    *tiling = (pp_tiling){.frame_lines = lines,
                          .line_cells = pool->in_cells / lines,
                          .row_cells = pool->in_cells / lines / line->length,
                          .line_windows = line->windows,
                          .window_cells = pool->out_cells / lines / line->windows};

    const int64_t window_bytes = pp_times(widest_window_cells(pool), lane_bytes);
    const bool lifts = pool->lift_count || pp_pool_has_indices(pool);
    const int64_t lifted_row_bytes = lifts ? (int64_t)tiling->row_cells * lane_bytes : 0;
    const int64_t line_bytes =
        pp_max(pp_times(windows, window_bytes), lifted_row_bytes * (int64_t)line->length);
    const int64_t frame_bytes = pp_times((int64_t)lines, line_bytes);
    int64_t bytes = 0;
    if (frame_bytes <= PP_TILE_BYTES) {
        tiling->frames = (size_t)pp_usual_frames(builder, source, frame_bytes, PP_TILE_BYTES);
        tiling->lines = tiling->frames * lines;
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->frames * frame_bytes;
    } else if (line_bytes <= PP_TILE_BYTES) {
        tiling->lines = (size_t)(PP_TILE_BYTES / line_bytes);
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->lines * line_bytes;
    } else if (has_axes) {
        /* Where rows that two bands share are paid for twice, keep them to a quarter. */
        const int64_t least =
            lifts || rereads_overlap ? 4 * (window->span - window->stride) / window->stride : 1;
        const int64_t fitting =
            PP_TILE_BYTES / pp_max(window_bytes, pp_times(lifted_row_bytes, window->stride));
        const int64_t band = pp_min(pp_max(pp_max(fitting, least), 1), windows);
        const int64_t rows = pp_min(pp_rows_under(window, band), (int64_t)line->length);
        tiling->windows = (size_t)band;
        bytes = pp_max(pp_times(band, window_bytes), rows * lifted_row_bytes);
    }
    tiling->buffer_bytes = (size_t)pp_align(bytes);
    pp_reserve(&pool->step.scratch_layout, pp_align(bytes), 2);
}
