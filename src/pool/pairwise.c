#include "pool/pairwise.h"

enum {
    SERIAL_BITS = 4, /* 16 float additions in a row keep well inside the error bound */
    NARROW_BYTES = PP_SPREAD_BYTES / 16,
    LEAST_SPREAD_ROWS = 17,
    FULL_ROUND_BYTES = 192, /* enough vectors to hide an operation's latency */
    STREAMED_ROWS = 16      /* wide rows that the cache can read side by side */
};

/* Rounds grow until they are whole vectors, and several, but a short block gets few to collapse. */
static unsigned spread_bits_for(size_t rows, size_t row_bytes) {
    if (row_bytes > NARROW_BYTES || rows < LEAST_SPREAD_ROWS) return 0;
    unsigned bits = 0;
    for (size_t bytes = row_bytes; 2 * bytes <= PP_SPREAD_BYTES; bytes *= 2, bits++) {
        if (bytes >= FULL_ROUND_BYTES && bytes % PP_ALIGNMENT == 0) break;
        if (rows >> (bits + 1) < (2 * bytes <= PP_ALIGNMENT ? 1U : 8U)) break;
    }
    return bits;
}

pp_pairwise pp_pairwise_plan(pp_state_layout *layout, const pp_accumulator *lanes, int64_t rows,
                             size_t row_bytes, bool whole_rows) {
    pp_pairwise reduce = {.row_bytes = row_bytes,
                          .spread_bits = whole_rows ? spread_bits_for((size_t)rows, row_bytes) : 0,
                          .leaf_bits = lanes->rounds ? SERIAL_BITS : 31};
    /* A leaf is built above one entry for each 1 in its number. */
    int64_t depth = 1;
    while (INT64_C(1) << depth <= ((rows - 1) >> reduce.spread_bits >> reduce.leaf_bits) + 1)
        depth++;
    depth += reduce.spread_bits > 0;
    reduce.lanes = pp_reserve(layout, depth, row_bytes << reduce.spread_bits);
    reduce.state_bytes = (size_t)depth * row_bytes << reduce.spread_bits;
    return reduce;
}

void pp_pairwise_reset(const pp_pairwise *reduce, const pp_accumulator *lanes, char *state) {
    pp_accumulator_fill(lanes, state + reduce->lanes, reduce->state_bytes);
}

void pp_pairwise_blocks(const pp_pairwise *reduce, const pp_accumulator *lanes, char *state,
                        char *dst, const char *src, const pp_direct_rows *blocks) {
    const bool streams = reduce->row_bytes <= PP_SPREAD_BYTES || blocks->taps <= STREAMED_ROWS;
    if (!streams || (blocks->taps - 1) >> reduce->spread_bits >> reduce->leaf_bits) {
        const pp_piece piece = {blocks->taps, 0, reduce->row_bytes};
        for (ptrdiff_t i = 0; i < (ptrdiff_t)blocks->rows; i++) {
            pp_pairwise_add(reduce, lanes, state, dst + i * blocks->dst_step,
                            src + i * blocks->src_step, piece, 0, blocks->taps);
        }
        return;
    }
    size_t spread = (size_t)1 << reduce->spread_bits;
    while (spread > blocks->taps)
        spread /= 2;
    if (spread > 1) {
        lanes->kernels->spread(dst, src, blocks, spread);
    } else {
        lanes->kernels->direct(dst, NULL, src, blocks);
    }
}

/* Each lane is a block of its own. Those that the last, partial round reaches are one longer. */
static void add_narrow(const pp_pairwise *reduce, const pp_accumulator *lanes, char *state,
                       char *dst, const char *src, size_t at, size_t end, size_t length) {
    const unsigned bits = reduce->spread_bits;
    const size_t spread = (size_t)1 << bits;
    const size_t row = reduce->row_bytes;
    const size_t longer = length & (spread - 1);
    const size_t rounds = length >> bits;
    char *results = state + reduce->lanes;
    while (at < end) {
        const size_t lane = at & (spread - 1);
        const size_t round = at >> bits;
        /* In the last whole round some lanes end and others do not. */
        const size_t alike = longer && round + 1 >= rounds && lane < longer ? longer : spread;
        const size_t width = pp_min_size(alike - lane, end - at);
        const size_t count =
            width < spread ? 1 : pp_min_size(end >> bits, rounds - (longer > 0)) - round;
        const pp_pairwise_rows pile = {
            width * row, row << bits, round, count, rounds + (lane < longer), reduce->leaf_bits};
        lanes->kernels->pairwise(results + lane * row, src, results + (spread + lane) * row, &pile);
        at += count * width;
        src += count * width * row;
    }
    if (end == length)
        lanes->kernels->spread(
            dst, results, &(pp_direct_rows){.row_bytes = row, .taps = spread, .rows = 1}, spread);
}

void pp_pairwise_add(const pp_pairwise *reduce, const pp_accumulator *lanes, char *state, char *dst,
                     const char *src, pp_piece piece, size_t at, size_t length) {
    const size_t end = at + piece.frames;
    if (reduce->spread_bits) {
        add_narrow(reduce, lanes, state, dst, src, at, end, length);
        return;
    }
    char *stack = state + reduce->lanes + piece.offset;
    if (length <= STREAMED_ROWS) { /* a single leaf, as is usual in video */
        const pp_direct_rows rows = {
            piece.bytes, piece.frames, (ptrdiff_t)reduce->row_bytes, 1, 0, 0};
        lanes->kernels->direct(end == length ? dst : stack, at ? stack : NULL, src, &rows);
        return;
    }
    const size_t most = reduce->row_bytes > PP_SPREAD_BYTES ? STREAMED_ROWS : piece.frames;
    for (pp_pairwise_rows pile = {piece.bytes, reduce->row_bytes, at, 0, length, reduce->leaf_bits};
         pile.at < end; pile.at += pile.count) {
        pile.count = pp_min_size(end - pile.at, most);
        lanes->kernels->pairwise(dst, src + (pile.at - at) * reduce->row_bytes, stack, &pile);
    }
}

/* Joins the live entries of some lanes into the lowest, which every later round counts as live. */
static void settle_lanes(const pp_pairwise *reduce, const pp_accumulator *lanes, char *stack,
                         const char *end, size_t bytes, size_t rounds) {
    const size_t step = reduce->row_bytes << reduce->spread_bits;
    const bool in_leaf = rounds & (((size_t)1 << reduce->leaf_bits) - 1);
    const size_t live = pp_pairwise_depth(rounds, reduce->leaf_bits) + in_leaf;
    if (live > 1) {
        lanes->kernels->direct(stack, NULL, stack + (live - 1) * step,
                               &(pp_direct_rows){bytes, live, -(ptrdiff_t)step, 1, 0, 0});
    }
    for (size_t at = live ? step : 0; at < (size_t)(end - stack); at += step)
        pp_accumulator_fill(lanes, stack + at, bytes);
}

void pp_pairwise_skip(const pp_pairwise *reduce, const pp_accumulator *lanes, char *state,
                      size_t at) {
    const size_t step = reduce->row_bytes << reduce->spread_bits;
    const size_t ahead = (at & (((size_t)1 << reduce->spread_bits) - 1)) * reduce->row_bytes;
    const size_t rounds = at >> reduce->spread_bits;
    char *stack = state + reduce->lanes + (reduce->spread_bits ? step : 0);
    const char *end = state + reduce->lanes + reduce->state_bytes;
    if (ahead) settle_lanes(reduce, lanes, stack, end, ahead, rounds + 1);
    settle_lanes(reduce, lanes, stack + ahead, end, step - ahead, rounds);
}
