#include "pool/van_herk.h"

enum {
    NARROW_BYTES = 32,
    LEAST_BLOCKS = 6, /* in a window of large rows, so that the ring is not much longer than it */
    MOST_BLOCK_ROWS = 128,
    WIDE_BYTES = 1024,
    WIDE_ROWS_AT_ONCE = 4 /* each row at work is four streams for the cache to follow */
};

typedef struct scan_position {
    size_t block;  /* the ring's row at which the newest block starts */
    size_t phase;  /* the row in that block */
    size_t offset; /* the byte in that row */
    size_t newer;  /* the offset of the newer one of the two middles */
} scan_position;

/* What a row takes in the ring: whole vectors, so that no load waits for a store beside it. */
static int64_t ring_step_for(int64_t row_bytes) {
    return row_bytes <= NARROW_BYTES ? NARROW_BYTES : pp_align(row_bytes);
}

/* A vector that a narrow row fills beats half of a wider one. */
static pp_van_herk_kernel *kernel_for(const pp_accumulator *lanes, int64_t row_bytes) {
    const bool too_wide = lanes->isa == PP_ISA_AVX512 && row_bytes <= NARROW_BYTES;
    return (too_wide ? pp_accumulator_kernels_for(lanes->op, PP_ISA_AVX2) : lanes->kernels)
        ->van_herk;
}

pp_van_herk pp_van_herk_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                             int64_t taps, int64_t row_bytes, int64_t serial_rows) {
    const int64_t step = ring_step_for(row_bytes);
    const int64_t least_blocks = row_bytes > PP_VAN_HERK_LARGE_BYTES ? LEAST_BLOCKS : 2;
    const int64_t block =
        pp_min((taps - 1) / least_blocks, lanes->rounds ? serial_rows : MOST_BLOCK_ROWS);
    const int64_t ring_rows = pp_ceil_div(taps, block) * block;
    pp_van_herk scan = {.kernel = kernel_for(lanes, row_bytes),
                        .row_bytes = (size_t)row_bytes,
                        .ring_step = (size_t)step,
                        .block_rows = (size_t)block,
                        .ring_rows = (size_t)ring_rows,
                        .reach = (size_t)taps - 1,
                        .longer_rows = (size_t)((taps - 1) % block)};
    scan.position = pp_reserve(layout, 1, sizeof(scan_position));
    scan.prefix = pp_reserve(layout, row_bytes, 1);
    scan.middles = pp_reserve(layout, step, 2);
    scan.ring = pp_reserve(layout, pp_times(ring_rows, step), 1);
    scan.totals = pp_doubling_plan(levels, layout, lanes, (taps - 1) / block - 1, row_bytes);
    return scan;
}

void pp_van_herk_reset(const pp_van_herk *scan, const pp_accumulator *lanes, char *state) {
    *(scan_position *)(state + scan->position) = (scan_position){0};
    pp_accumulator_fill(lanes, state + scan->prefix,
                        scan->ring + scan->ring_rows * scan->ring_step - scan->prefix);
    pp_doubling_reset(&scan->totals, lanes, state);
}

/* The two middles take turns: one gains the block's total, and so reaches back further. */
static void end_block(const pp_van_herk *scan, const pp_accumulator *lanes, char *state,
                      scan_position *now) {
    const char *total = state + scan->prefix;
    char *longer = state + scan->middles + now->newer;
    if (scan->longer_rows) pp_accumulator_combine(lanes, longer, longer, total, scan->row_bytes);
    now->newer ^= scan->ring_step;
    lanes->kernels->doubling(state + scan->middles + now->newer, total, scan->row_bytes,
                             &scan->totals, state, NULL);
    now->phase = 0;
    now->block =
        now->block + scan->block_rows == scan->ring_rows ? 0 : now->block + scan->block_rows;
}

/* How many whole rows of `bytes` can go together: they share a block and a middle. */
static size_t rows_alike(const pp_van_herk *scan, size_t phase, size_t bytes) {
    size_t rows = (phase < scan->longer_rows ? scan->longer_rows : scan->block_rows) - phase;
    if (scan->row_bytes > WIDE_BYTES) rows = pp_min_size(rows, WIDE_ROWS_AT_ONCE);
    return rows * scan->row_bytes <= bytes ? rows : bytes / scan->row_bytes;
}

void pp_van_herk_run(const pp_van_herk *scan, const pp_accumulator *lanes, char *state, char *dst,
                     const char *src, size_t bytes, const pp_scale *scale) {
    scan_position *now = (scan_position *)(state + scan->position);
    const size_t row = scan->row_bytes;
    for (size_t at = 0; at < bytes;) {
        const size_t width = pp_min_size(row - now->offset, bytes - at);
        const size_t newest = now->block + now->phase;
        const size_t oldest = newest - scan->reach + (newest < scan->reach ? scan->ring_rows : 0);
        const size_t suffix = (now->block ? now->block : scan->ring_rows) - 1 - now->phase;
        const size_t middle = now->newer ^ (now->phase < scan->longer_rows ? scan->ring_step : 0);
        char *ring = state + scan->ring + now->offset;
        const pp_van_herk_rows rows = {width,
                                       row,
                                       scan->ring_step,
                                       width < row ? 1 : rows_alike(scan, now->phase, bytes - at),
                                       ring + newest * scan->ring_step,
                                       ring + suffix * scan->ring_step,
                                       ring + oldest * scan->ring_step,
                                       state + scan->middles + middle + now->offset,
                                       state + scan->prefix + now->offset,
                                       now->phase ? NULL : &lanes->padding};
        scan->kernel(dst ? dst + at : NULL, src + at, &rows, scale);
        at += rows.count * width;
        now->offset += width;
        if (now->offset < row) break;
        now->offset = 0;
        now->phase += rows.count;
        if (now->phase == scan->block_rows) end_block(scan, lanes, state, now);
    }
}
