/** The running sum: adds the newest row and subtracts the oldest. That is exact only in integers.
 *  Its ring holds the stream's own cells, which are smaller than their sums. */
#include "pool/sliding.h"

typedef struct running_position {
    size_t in_row, in_ring;
} running_position;

static void slide(char *dst, const char *src, size_t bytes, const void *whole_plan, char *history,
                  const pp_scale *scale) {
    const pp_sliding *sliding = whole_plan;
    const pp_running_sum *running = &sliding->running;
    const size_t lane_bytes = sliding->accumulator->bytes;
    const size_t cell_bytes = sliding->accumulator->cell_bytes;
    const size_t end = bytes >> running->lane_bits;
    running_position *now = (running_position *)(history + running->position);
    (void)scale;
    for (size_t at = 0; at < end;) {
        const size_t cells = pp_min_size(running->row_cells - now->in_row, end - at);
        const size_t most = pp_min_size(end - at, running->ring_cells - now->in_ring);
        const size_t rows = cells == running->row_cells && most > cells ? most / cells : 1;
        sliding->accumulator->widening.running(
            dst ? dst + at * lane_bytes : NULL, src + at * cell_bytes,
            history + running->sums + now->in_row * lane_bytes,
            history + running->ring + now->in_ring * cell_bytes, cells, rows);
        now->in_row = now->in_row + cells == running->row_cells ? 0 : now->in_row + cells;
        now->in_ring += rows * cells;
        if (now->in_ring == running->ring_cells) now->in_ring = 0;
        at += rows * cells;
    }
}

void pp_plan_running_sum(pp_sliding *sliding, const pp_sliding_needs *needs,
                         pp_time_memory *memory) {
    const pp_accumulator *accumulator = sliding->accumulator;
    const int64_t row_cells = needs->row_bytes / (int64_t)accumulator->bytes;
    const int64_t ring_cells = pp_times(row_cells, needs->taps);
    pp_running_sum *running = &sliding->running;
    sliding->kernel = slide;
    sliding->plan = sliding;
    sliding->reads_cells = true;
    while ((size_t)1 << running->lane_bits < accumulator->bytes)
        running->lane_bits++;
    running->row_cells = (size_t)row_cells;
    running->ring_cells = (size_t)ring_cells;
    running->position = pp_take_counters(memory, sizeof(running_position));
    running->sums = pp_reserve(memory->lanes, row_cells, accumulator->bytes);
    running->ring = pp_reserve(memory->lanes, ring_cells, accumulator->cell_bytes);
}
