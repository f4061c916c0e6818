#include "pool/sliding.h"

#include <string.h>

typedef struct running_position {
    size_t in_row, in_ring;
} running_position;

static pp_running_sum plan_running(pp_state_layout *layout, const pp_accumulator *lanes,
                                   const pp_sliding_needs *needs) {
    const int64_t row_cells = needs->row_bytes / (int64_t)lanes->bytes;
    const int64_t ring_cells = pp_times(row_cells, needs->taps);
    pp_running_sum running = {.row_cells = (size_t)row_cells, .ring_cells = (size_t)ring_cells};
    running.position = pp_reserve(layout, 1, sizeof(running_position));
    running.sums = pp_reserve(layout, row_cells, lanes->bytes);
    running.ring = pp_reserve(layout, ring_cells, lanes->cell_bytes);
    return running;
}

/* Narrow rows take a running sum a cell at a time. That still wins on a pulse of a few cells,
 * which would climb each level of a doubling as one vector that is mostly empty. */
static bool running_is_cheaper(const pp_accumulator *lanes, const pp_sliding_needs *needs) {
    enum { BLOCK_COST = 3, LIFT_COST = 8, LEVEL_COST = 4 }; /* in cells */
    if (!needs->has_cells || !lanes->widening.running) return false;
    const int64_t row_cells = needs->row_bytes / (int64_t)lanes->bytes;
    const int64_t row_cost = BLOCK_COST * (row_cells / 8) + row_cells % 8;
    return row_cells >= PP_WIDENING_CELLS ||
           (needs->whole_rows &&
            needs->whole_rows * row_cost <=
                LIFT_COST + LEVEL_COST * (int64_t)pp_doubling_levels(needs->taps));
}

/* A doubling takes each byte up every level. The scan has a cost for each row and each block, which
 * is given here in such bytes. On rows that outgrow the cache, it must save several levels to make
 * up for its traffic. */
static bool scan_is_cheaper(const pp_sliding_needs *needs) {
    enum { WIDE_BYTES = 512, ROW_COST = 192, SHORT_BLOCK_COST = 512 };
    const int64_t taps = needs->taps, bytes = needs->row_bytes;
    if (bytes > PP_VAN_HERK_LARGE_BYTES) return taps > 64;
    if (bytes >= WIDE_BYTES) return taps > 8;
    const int64_t cost = pp_align(bytes) + ROW_COST + (taps <= 24 ? SHORT_BLOCK_COST : 0);
    return taps > 16 && cost < (int64_t)pp_doubling_levels(taps) * bytes;
}

static bool suits_short_window(const pp_accumulator_kernels *kernels,
                               const pp_sliding_needs *needs) {
    return needs->whole_rows && needs->taps <= PP_SHORT_WINDOW_TAPS &&
           kernels->short_windows[needs->taps] &&
           needs->row_bytes >= (int64_t)kernels->vector_bytes;
}

static void plan_short_window(pp_sliding *sliding, pp_state_layout *layout,
                              const pp_sliding_needs *needs) {
    const pp_accumulator_kernels *kernels = sliding->lanes->kernels;
    const size_t bytes = (size_t)(pp_align(needs->row_bytes) * (needs->taps - 1));
    sliding->method = PP_SLIDE_SHORT_WINDOW;
    sliding->steps.kernel = kernels->short_windows[needs->taps];
    sliding->steps.shape =
        (pp_short_window){(size_t)needs->row_bytes, pp_reserve(layout, 1, bytes)};
    sliding->steps.history_bytes = bytes;
    sliding->steps.unwanted = pp_reserve(layout, needs->row_bytes, 1);
}

pp_sliding pp_sliding_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                           const pp_sliding_needs *needs) {
    pp_sliding sliding = {.lanes = lanes};
    if (PP_WITH_I32_LANES && running_is_cheaper(lanes, needs)) {
        sliding.method = PP_SLIDE_RUNNING;
        sliding.running = plan_running(layout, lanes, needs);
    } else if (scan_is_cheaper(needs)) {
        sliding.method = PP_SLIDE_SCAN;
        sliding.scan = pp_van_herk_plan(levels, layout, lanes, needs->taps, needs->row_bytes,
                                        needs->is_only_axis ? 32 : 16);
    } else if (PP_SHORTCUTS && suits_short_window(lanes->kernels, needs)) {
        plan_short_window(&sliding, layout, needs);
    } else {
        sliding.doubling = pp_doubling_plan(levels, layout, lanes, needs->taps, needs->row_bytes);
    }
    return sliding;
}

void pp_sliding_reset(const pp_sliding *sliding, char *state) {
    const pp_running_sum *running = &sliding->running;
    if (sliding->method == PP_SLIDE_DOUBLING) {
        pp_doubling_reset(&sliding->doubling, sliding->lanes, state);
    } else if (PP_SHORTCUTS && sliding->method == PP_SLIDE_SHORT_WINDOW) {
        pp_accumulator_fill(sliding->lanes, state + sliding->steps.shape.history,
                            sliding->steps.history_bytes);
    } else if (sliding->method == PP_SLIDE_SCAN) {
        pp_van_herk_reset(&sliding->scan, sliding->lanes, state);
    } else {
        memset(state + running->position, 0,
               running->ring + running->ring_cells * sliding->lanes->cell_bytes -
                   running->position);
    }
}

const char *pp_sliding_name(const pp_sliding *sliding) {
    static const char *const names[] = {"doubling", "short window", "scan", "running sum"};
    return names[sliding->method];
}

void pp_slide_unwanted_steps(const pp_sliding *sliding, char *state, const char *src,
                             size_t bytes) {
    const pp_short_window *shape = &sliding->steps.shape;
    for (size_t at = 0; at < bytes; at += shape->row_bytes)
        sliding->steps.kernel(state + sliding->steps.unwanted, src + at, shape->row_bytes, shape,
                              state, NULL);
}

void pp_slide_running(const pp_sliding *sliding, char *state, char *dst, const char *src,
                      size_t bytes) {
    const pp_running_sum *running = &sliding->running;
    const size_t lane_bytes = sliding->lanes->bytes;
    const size_t cell_bytes = sliding->lanes->cell_bytes;
    const size_t end =
        lane_bytes == sizeof(int16_t) ? bytes / sizeof(int16_t) : bytes / sizeof(int32_t);
    running_position *now = (running_position *)(state + running->position);
    for (size_t at = 0; at < end;) {
        const size_t cells = pp_min_size(running->row_cells - now->in_row, end - at);
        const size_t most = pp_min_size(end - at, running->ring_cells - now->in_ring);
        const size_t rows = cells == running->row_cells && most > cells ? most / cells : 1;
        sliding->lanes->widening.running(dst ? dst + at * lane_bytes : NULL, src + at * cell_bytes,
                                         state + running->sums + now->in_row * lane_bytes,
                                         state + running->ring + now->in_ring * cell_bytes, cells,
                                         rows);
        now->in_row = now->in_row + cells == running->row_cells ? 0 : now->in_row + cells;
        now->in_ring += rows * cells;
        if (now->in_ring == running->ring_cells) now->in_ring = 0;
        at += rows * cells;
    }
}
