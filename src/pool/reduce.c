#include "pool/reduce.h"

#include <string.h>

enum {
    SERIAL_BITS = 4, /* 16 float additions in a row keep well inside the error bound */
    NARROW_BYTES = 32,
    LEAST_SPREAD_ROWS = 17
};

static size_t count_ones(size_t bits) {
    size_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

pp_reduce pp_reduce_plan(pp_state_layout *layout, const pp_lanes *lanes, int64_t rows,
                         size_t row_bytes, bool whole_rows) {
    pp_reduce reduce = {.row_bytes = row_bytes, .spread = 1, .leaf_bits = SERIAL_BITS};
    if (whole_rows && row_bytes <= NARROW_BYTES && rows >= LEAST_SPREAD_ROWS) {
        while (2 * reduce.spread * row_bytes <= PP_SPREAD_BYTES) {
            reduce.spread *= 2;
            reduce.leaf_bits++;
        }
        const int64_t leaf_rows = pp_min(rows, INT64_C(1) << reduce.leaf_bits);
        reduce.unfinished = pp_reserve(layout, leaf_rows, row_bytes);
        reduce.unfinished_bytes = (size_t)leaf_rows * row_bytes;
    } else if (!lanes->rounds) {
        reduce.leaf_bits = 31;
    }
    /* A leaf is built above one entry for each 1 in its number. */
    int64_t depth = 1;
    while (INT64_C(1) << depth <= ((rows - 1) >> reduce.leaf_bits) + 1)
        depth++;
    reduce.stack = pp_reserve(layout, depth, row_bytes);
    reduce.stack_bytes = (size_t)depth * row_bytes;
    return reduce;
}

void pp_reduce_reset(const pp_reduce *reduce, const pp_lanes *lanes, char *state) {
    pp_lanes_fill(lanes, state + reduce->stack, reduce->stack_bytes);
    pp_lanes_fill(lanes, state + reduce->unfinished, reduce->unfinished_bytes);
}

static void reduce_leaves(const pp_reduce *reduce, const pp_lanes *lanes, char *dst,
                          const char *src, const pp_fold *leaves) {
    size_t spread = reduce->spread;
    while (spread > leaves->taps)
        spread /= 2;
    if (spread > 1) {
        lanes->kernels->reduce(dst, src, leaves, spread);
    } else {
        lanes->kernels->fold(dst, NULL, src, leaves);
    }
}

void pp_reduce_blocks(const pp_reduce *reduce, const pp_lanes *lanes, char *state, char *dst,
                      const char *src, const pp_fold *blocks) {
    if (blocks->taps <= (size_t)1 << reduce->leaf_bits) {
        reduce_leaves(reduce, lanes, dst, src, blocks);
        return;
    }
    const pp_piece piece = {blocks->taps, 0, reduce->row_bytes};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)blocks->rows; i++) {
        pp_reduce_add(reduce, lanes, state, dst + i * blocks->dst_step, src + i * blocks->src_step,
                      piece, 0, blocks->taps);
    }
}

/* Adds `rows` to a leaf that has `done` already. If that `closes` it, its result goes to `dst`. */
static void grow_leaf(const pp_reduce *reduce, const pp_lanes *lanes, char *state, char *dst,
                      const char *partial, const char *src, pp_fold rows, size_t done,
                      bool closes) {
    if (reduce->spread == 1) {
        lanes->kernels->fold(dst, done ? partial : NULL, src, &rows);
        return;
    }
    if (done || !closes) {
        char *unfinished = state + reduce->unfinished;
        memcpy(unfinished + done * rows.row_bytes, src, rows.taps * rows.row_bytes);
        src = unfinished;
        rows.taps += done;
    }
    if (closes) reduce_leaves(reduce, lanes, dst, src, &rows);
}

void pp_reduce_add(const pp_reduce *reduce, const pp_lanes *lanes, char *state, char *dst,
                   const char *src, pp_piece piece, size_t at, size_t length) {
    const size_t leaf_rows = (size_t)1 << reduce->leaf_bits;
    const ptrdiff_t step = (ptrdiff_t)reduce->row_bytes;
    for (const size_t end = at + piece.frames; at < end;) {
        const size_t leaf = at >> reduce->leaf_bits;
        const size_t done = at & (leaf_rows - 1);
        const size_t count = pp_min_size(end - at, leaf_rows - done);
        at += count;
        const bool last = at == length;
        const bool closes = last || done + count == leaf_rows;

        const size_t below = count_ones(leaf);
        char *top = state + reduce->stack + below * reduce->row_bytes + piece.offset;
        pp_fold rows = {.row_bytes = piece.bytes, .taps = count, .tap_step = step, .rows = 1};
        grow_leaf(reduce, lanes, state, last && !below ? dst : top, top, src, rows, done, closes);
        src += count * reduce->row_bytes;

        /* As in adding 1 to the leaf's number: a carry joins the entries of its trailing 1s. */
        const size_t carries = !closes ? 0 : last ? below : count_ones(leaf & ~(leaf + 1));
        if (carries) {
            rows.taps = carries + 1;
            rows.tap_step = -step;
            lanes->kernels->fold(last ? dst : top - carries * reduce->row_bytes, NULL, top, &rows);
        }
    }
}
