/** A long window over wide rows, at a cost that hardly grows with it (van Herk; Gil and Werman).
 *
 *  Rows are cut into blocks. A window is a suffix of one block, some whole ones, and a prefix of
 *  the newest. Each row that arrives turns one row of the block before into a suffix, in place, so
 *  no block is paid for at once. Doubling over the blocks' totals gives the whole ones, which are
 *  the window's middle. Nothing is subtracted, and blocks are short enough for the error bound. */
#include "pool/doubling.h"
#include "pool/sliding.h"

enum {
    HALF_VECTOR_BYTES = PP_ALIGNMENT / 2,
    HUGE_ROW_BLOCKS = 6, /* in a window at least, so that the ring is not much longer than it */
    MOST_BLOCK_ROWS = 128,
    LONG_ROW_BYTES = 1024,
    LONG_ROWS_AT_ONCE = 4 /* each row at work is four streams for the cache to follow */
};

typedef struct position {
    size_t block;  /* the ring's row at which the newest block starts */
    size_t phase;  /* the row in that block */
    size_t offset; /* the byte in that row */
    size_t newer;  /* the offset of the newer one of the two middles */
} position;

/* A window has one of two numbers of whole blocks, so there are two middles. They take turns: the
 * newer one gains the total of the block that has ended, and becomes the longer one. */
static void end_block(const pp_sliding *sliding, char *history, position *now) {
    const pp_van_herk *plan = &sliding->van_herk;
    const char *total = history + plan->prefix;
    char *longer = history + plan->middles + now->newer;
    if (plan->longer_rows)
        pp_accumulator_combine(sliding->accumulator, longer, longer, total, plan->row_bytes);
    now->newer ^= plan->ring_step;
    sliding->accumulator->kernels->doubling(history + plan->middles + now->newer, total,
                                            plan->row_bytes, &sliding->doubling, history, NULL);
    now->phase = 0;
    now->block =
        now->block + plan->block_rows == plan->ring_rows ? 0 : now->block + plan->block_rows;
}

/* How many whole rows of `bytes` can go together: they share a block and a middle. */
static size_t rows_alike(const pp_van_herk *plan, size_t phase, size_t bytes) {
    size_t rows = (phase < plan->longer_rows ? plan->longer_rows : plan->block_rows) - phase;
    if (plan->row_bytes > LONG_ROW_BYTES) rows = pp_min_size(rows, LONG_ROWS_AT_ONCE);
    return rows * plan->row_bytes <= bytes ? rows : bytes / plan->row_bytes;
}

static void slide(char *dst, const char *src, size_t bytes, const void *whole_plan, char *history,
                  const pp_scale *scale) {
    const pp_sliding *sliding = whole_plan;
    const pp_van_herk *plan = &sliding->van_herk;
    position *now = (position *)(history + plan->position);
    const size_t row = plan->row_bytes;
    for (size_t at = 0; at < bytes;) {
        const size_t width = pp_min_size(row - now->offset, bytes - at);
        const size_t newest = now->block + now->phase;
        const size_t oldest =
            newest - plan->oldest_age + (newest < plan->oldest_age ? plan->ring_rows : 0);
        const size_t suffix = (now->block ? now->block : plan->ring_rows) - 1 - now->phase;
        const size_t middle = now->newer ^ (now->phase < plan->longer_rows ? plan->ring_step : 0);
        char *ring = history + plan->ring + now->offset;
        const pp_van_herk_rows rows = {
            .bytes = width,
            .row_bytes = row,
            .ring_step = plan->ring_step,
            .count = width < row ? 1 : rows_alike(plan, now->phase, bytes - at),
            .newest = ring + newest * plan->ring_step,
            .suffix = ring + suffix * plan->ring_step,
            .oldest = ring + oldest * plan->ring_step,
            .middle = history + plan->middles + middle + now->offset,
            .prefix = history + plan->prefix + now->offset,
            .padding = now->phase ? NULL : &sliding->accumulator->identity};
        plan->kernel(dst ? dst + at : NULL, src + at, &rows, scale);
        at += rows.count * width;
        now->offset += width;
        if (now->offset < row) break;
        now->offset = 0;
        now->phase += rows.count;
        if (now->phase == plan->block_rows) end_block(sliding, history, now);
    }
}

/* A vector that a narrow row fills beats half of a wider one. Part of a vector of planes is slower
 * than its lanes one by one. */
static pp_van_herk_kernel *kernel_for(const pp_accumulator *accumulator, int64_t row_bytes) {
    if (accumulator->id == PP_MOMENTS && row_bytes < (int64_t)accumulator->kernels->vector_bytes)
        return pp_accumulator_kernels_for(PP_MOMENTS, PP_ISA_C)->van_herk;
    const bool too_wide = accumulator->isa == PP_ISA_AVX512 && row_bytes <= HALF_VECTOR_BYTES;
    return pp_accumulator_kernels_for(accumulator->id, too_wide ? PP_ISA_AVX2 : accumulator->isa)
        ->van_herk;
}

void pp_plan_van_herk(pp_sliding *sliding, const pp_sliding_needs *needs, pp_time_memory *memory) {
    const pp_accumulator *accumulator = sliding->accumulator;
    const int64_t taps = needs->taps, row_bytes = needs->row_bytes;
    /* A row takes whole vectors in the ring, so that no load waits for a store beside it. */
    const int64_t step = row_bytes <= HALF_VECTOR_BYTES ? HALF_VECTOR_BYTES : pp_align(row_bytes);
    const int64_t least_blocks =
        pp_times(row_bytes, memory->bands) > PP_VAN_HERK_HUGE_BYTES ? HUGE_ROW_BLOCKS : 2;
    const int64_t serial_rows = needs->is_only_axis ? 2 * PP_SERIAL_TERMS : PP_SERIAL_TERMS;
    const int64_t block = pp_min((taps - 1) / least_blocks,
                                 accumulator->order_matters ? serial_rows : MOST_BLOCK_ROWS);
    const int64_t ring_rows = pp_ceil_div(taps, block) * block;
    const int64_t whole_blocks = (taps - 1) / block - 1;
    pp_van_herk *plan = &sliding->van_herk;
    *plan = (pp_van_herk){.kernel = kernel_for(accumulator, row_bytes),
                          .row_bytes = (size_t)row_bytes,
                          .ring_step = (size_t)step,
                          .block_rows = (size_t)block,
                          .ring_rows = (size_t)ring_rows,
                          .oldest_age = (size_t)taps - 1,
                          .longer_rows = (size_t)((taps - 1) % block),
                          .position = pp_take_counters(memory, sizeof(position))};
    plan->prefix = pp_reserve(memory->lanes, row_bytes, 1);
    plan->middles = pp_reserve(memory->lanes, step, 2);
    plan->ring = pp_reserve(memory->lanes, pp_times(ring_rows, step), 1);
    pp_plan_doubling(sliding, &(pp_sliding_needs){.taps = whole_blocks, .row_bytes = row_bytes},
                     memory);
    sliding->kernel = slide;
    sliding->plan = sliding;
}
