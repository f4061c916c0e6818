#include "pool/pairwise.h"

enum {
    MOST_SPREAD_ROW_BYTES = PP_SPREAD_BYTES / 16,
    LEAST_SPREAD_ROWS = 17,
    FULL_ROUND_BYTES = 192, /* enough vectors to hide an operation's latency */
    STREAMED_ROWS = 16      /* wide rows that the cache can read side by side */
};

/* A round doubles until it is several whole vectors. In a short block it stays smaller, as its
 * lanes would cost more to combine at the end than they save. */
static unsigned spread_bits_for(size_t rows, size_t row_bytes) {
    if (row_bytes > MOST_SPREAD_ROW_BYTES || rows < LEAST_SPREAD_ROWS) return 0;
    unsigned bits = 0;
    for (size_t bytes = row_bytes; 2 * bytes <= PP_SPREAD_BYTES; bytes *= 2, bits++) {
        if (bytes >= FULL_ROUND_BYTES && bytes % PP_ALIGNMENT == 0) break;
        if (rows >> (bits + 1) < (2 * bytes <= PP_ALIGNMENT ? 1U : 8U)) break;
    }
    return bits;
}

pp_pairwise pp_pairwise_plan(pp_state_layout *layout, const pp_accumulator *accumulator,
                             int64_t rows, size_t row_bytes, bool whole_rows) {
    pp_pairwise pairwise = {.row_bytes = row_bytes,
                            .spread_bits =
                                whole_rows ? spread_bits_for((size_t)rows, row_bytes) : 0,
                            .leaf_bits = accumulator->order_matters ? PP_SERIAL_BITS : 31};
    /* The stack holds the leaf under way, above a partial result for each 1 in its binary number.
     */
    int64_t depth = 1;
    while (INT64_C(1) << depth <= ((rows - 1) >> pairwise.spread_bits >> pairwise.leaf_bits) + 1)
        depth++;
    depth += pairwise.spread_bits > 0;
    pairwise.lanes = pp_reserve(layout, depth, row_bytes << pairwise.spread_bits);
    pairwise.bytes = (size_t)depth * row_bytes << pairwise.spread_bits;
    return pairwise;
}

void pp_pairwise_blocks(const pp_pairwise *pairwise, const pp_accumulator *accumulator,
                        char *memory, char *dst, const char *src, const pp_direct_rows *blocks) {
    const bool streams = pairwise->row_bytes <= PP_SPREAD_BYTES || blocks->taps <= STREAMED_ROWS;
    if (!streams || (blocks->taps - 1) >> pairwise->spread_bits >> pairwise->leaf_bits) {
        const pp_piece piece = {.frames = blocks->taps, .bytes = pairwise->row_bytes};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)blocks->rows; i++) {
            pp_pairwise_add(pairwise, accumulator, memory, dst + i * blocks->dst_step,
                            src + i * blocks->src_step, piece, 0, blocks->taps);
        }
        return;
    }
    size_t spread = (size_t)1 << pairwise->spread_bits;
    while (spread > blocks->taps)
        spread /= 2;
    if (spread > 1) {
        accumulator->kernels->spread(dst, src, blocks, spread);
    } else {
        accumulator->kernels->direct(dst, NULL, src, blocks);
    }
}

/* Each lane is a block of its own. Those that the last, partial round reaches are one longer. */
static void add_narrow(const pp_pairwise *pairwise, const pp_accumulator *accumulator, char *memory,
                       char *dst, const char *src, size_t at, size_t end, size_t length) {
    const unsigned bits = pairwise->spread_bits;
    const size_t spread = (size_t)1 << bits;
    const size_t row = pairwise->row_bytes;
    const size_t longer = length & (spread - 1);
    const size_t rounds = length >> bits;
    char *results = memory + pairwise->lanes;
    while (at < end) {
        const size_t lane = at & (spread - 1);
        const size_t round = at >> bits;
        /* In the last whole round some lanes end and others do not. */
        const size_t alike = longer && round + 1 >= rounds && lane < longer ? longer : spread;
        const size_t width = pp_min_size(alike - lane, end - at);
        const size_t count =
            width < spread ? 1 : pp_min_size(end >> bits, rounds - (longer > 0)) - round;
        const pp_pairwise_rows rows = {.bytes = width * row,
                                       .row_bytes = row << bits,
                                       .at = round,
                                       .count = count,
                                       .length = rounds + (lane < longer),
                                       .leaf_bits = pairwise->leaf_bits};
        accumulator->kernels->pairwise(results + lane * row, src, results + (spread + lane) * row,
                                       &rows);
        at += count * width;
        src += count * width * row;
    }
    if (end == length)
        accumulator->kernels->spread(
            dst, results, &(pp_direct_rows){.row_bytes = row, .taps = spread, .rows = 1}, spread);
}

void pp_pairwise_add(const pp_pairwise *pairwise, const pp_accumulator *accumulator, char *memory,
                     char *dst, const char *src, pp_piece piece, size_t at, size_t length) {
    const size_t end = at + piece.frames;
    if (pairwise->spread_bits) {
        add_narrow(pairwise, accumulator, memory, dst, src, at, end, length);
        return;
    }
    char *stack = memory + pairwise->lanes + piece.offset;
    if (length <= STREAMED_ROWS) { /* a single leaf, as is usual in video */
        const pp_direct_rows rows = {.row_bytes = piece.bytes,
                                     .taps = piece.frames,
                                     .tap_step = (ptrdiff_t)pairwise->row_bytes,
                                     .rows = 1};
        accumulator->kernels->direct(end == length ? dst : stack, at ? stack : NULL, src, &rows);
        return;
    }
    const size_t most = pairwise->row_bytes > PP_SPREAD_BYTES ? STREAMED_ROWS : piece.frames;
    pp_pairwise_rows rows = {.bytes = piece.bytes,
                             .row_bytes = pairwise->row_bytes,
                             .length = length,
                             .leaf_bits = pairwise->leaf_bits};
    for (rows.at = at; rows.at < end; rows.at += rows.count) {
        rows.count = pp_min_size(end - rows.at, most);
        accumulator->kernels->pairwise(dst, src + (rows.at - at) * pairwise->row_bytes, stack,
                                       &rows);
    }
}

/* Combines the stack of some lanes into its bottom entry, and fills the rest with the identity. Any
 * later round can take that for its own stack. */
static void collapse_stack(const pp_pairwise *pairwise, const pp_accumulator *accumulator,
                           char *stack, const char *end, size_t bytes, size_t rounds) {
    const size_t step = pairwise->row_bytes << pairwise->spread_bits;
    const bool in_leaf = rounds & (((size_t)1 << pairwise->leaf_bits) - 1);
    const size_t live = pp_pairwise_depth(rounds, pairwise->leaf_bits) + in_leaf;
    if (live > 1) {
        const pp_direct_rows downwards = {
            .row_bytes = bytes, .taps = live, .tap_step = -(ptrdiff_t)step, .rows = 1};
        accumulator->kernels->direct(stack, NULL, stack + (live - 1) * step, &downwards);
    }
    for (size_t at = live ? step : 0; at < (size_t)(end - stack); at += step)
        pp_accumulator_fill(accumulator, stack + at, bytes);
}

void pp_pairwise_skip(const pp_pairwise *pairwise, const pp_accumulator *accumulator, char *memory,
                      size_t at) {
    const size_t step = pairwise->row_bytes << pairwise->spread_bits;
    const size_t ahead = (at & (((size_t)1 << pairwise->spread_bits) - 1)) * pairwise->row_bytes;
    const size_t rounds = at >> pairwise->spread_bits;
    char *stack = memory + pairwise->lanes + (pairwise->spread_bits ? step : 0);
    const char *end = memory + pairwise->lanes + pairwise->bytes;
    if (ahead) collapse_stack(pairwise, accumulator, stack, end, ahead, rounds + 1);
    collapse_stack(pairwise, accumulator, stack + ahead, end, step - ahead, rounds);
}
