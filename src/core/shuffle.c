#include "core/shuffle.h"

#include "core/arithmetic.h"
#include "core/compiler.h"
#include "core/copy.h"

/* Leaves the shuffle without a kernel unless a permute can give two rows or more at once. */
static void set_order(pp_shuffle *shuffle, const pp_permute *permute) {
    const size_t out_row_bytes = shuffle->row_bytes * shuffle->repeats;
    const size_t read_bytes = 2 * permute->vector_bytes;
    if (shuffle->span_bytes > read_bytes || shuffle->src_step == 0 ||
        (shuffle->row_bytes | shuffle->src_step) % permute->unit_bytes)
        return;
    const size_t rows = pp_min_size(permute->vector_bytes / out_row_bytes,
                                    (read_bytes - shuffle->span_bytes) / shuffle->src_step + 1);
    if (rows * shuffle->repeats < 2) return;
    shuffle->vector_rows = rows;
    shuffle->kernel = shuffle->repeats > 1 ? permute->repeat : permute->kernel;
    for (size_t at = 0; at < rows * out_row_bytes; at += permute->unit_bytes) {
        const size_t from = at / out_row_bytes * shuffle->src_step + at % shuffle->row_bytes;
        shuffle->order[at] = (unsigned char)(from / permute->unit_bytes);
    }
}

static pp_shuffle plan(size_t row_bytes, size_t src_step, size_t repeats, pp_isa isa) {
    pp_shuffle shuffle = {
        .row_bytes = row_bytes, .src_step = src_step, .repeats = repeats, .span_bytes = row_bytes};
    const pp_permute *permute = PP_TABLE_FOR(pp_shuffle_kernels, isa)->permutes;
    while (permute->kernel && (row_bytes | src_step) % permute->unit_bytes)
        permute++;
    if (permute->kernel) set_order(&shuffle, permute);
    return shuffle;
}

pp_shuffle pp_shuffle_windows(size_t row_bytes, size_t src_step, size_t span_bytes,
                              const pp_permute *permute) {
    pp_shuffle shuffle = {
        .row_bytes = row_bytes, .src_step = src_step, .repeats = 1, .span_bytes = span_bytes};
    set_order(&shuffle, permute);
    return shuffle;
}

pp_shuffle pp_shuffle_decimate(size_t row_bytes, size_t src_step, pp_isa isa) {
    return plan(row_bytes, src_step, 1, isa);
}

pp_shuffle pp_shuffle_repeat(size_t row_bytes, size_t repeats, pp_isa isa) {
    return plan(row_bytes, row_bytes, repeats, isa);
}

/* Copies the rows that the kernel left, looping over repeats or over rows, whichever are fewer. */
static PP_NOINLINE void copy_rest(const pp_shuffle *shuffle, char *dst, const char *src,
                                  size_t done, size_t rows) {
    const size_t bytes = shuffle->row_bytes;
    const size_t dst_step = bytes * shuffle->repeats;
    dst += done * dst_step;
    src += done * shuffle->src_step;
    rows -= done;
    if (rows >= shuffle->repeats) {
        for (size_t i = 0; i < shuffle->repeats; i++) {
            pp_copy_rows(dst + i * bytes, (ptrdiff_t)dst_step, src, (ptrdiff_t)shuffle->src_step,
                         rows, bytes);
        }
    } else {
        for (size_t i = 0; i < rows; i++)
            pp_fill(dst + i * dst_step, dst_step, src + i * shuffle->src_step, bytes);
    }
}

void pp_shuffle_rows(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows) {
    const size_t done = shuffle->kernel && rows ? shuffle->kernel(shuffle, dst, src, rows) : 0;
    if (done < rows) copy_rest(shuffle, dst, src, done, rows);
}
