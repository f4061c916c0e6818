/* Decimating and repeating rows. The size of a cell decides which permute a shuffle gets. */
#include "core/shuffle.h"

#include <string.h>

#include "kernels/harness.h"

struct shape {
    size_t row_bytes, src_step, repeats;
};

static void reference_shuffle(struct shape shape, char *dst, const char *src, size_t rows) {
    for (size_t i = 0; i < rows * shape.repeats; i++)
        memcpy(dst + i * shape.row_bytes, src + i / shape.repeats * shape.src_step,
               shape.row_bytes);
}

static bool try_shape(pp_isa isa, pp_dtype dtype, struct shape shape) {
    const size_t cell_bytes = pp_dtype_bytes(dtype), rows = draw_cells(150);
    const char *src = input(dtype, ((rows - 1) * shape.src_step + shape.row_bytes) / cell_bytes);
    char *dst = output(dtype, rows * shape.repeats * shape.row_bytes / cell_bytes);
    if (isa == REFERENCE) {
        CALL(reference_shuffle(shape, dst, src, rows));
        return true;
    }
    const pp_shuffle shuffle = shape.repeats > 1
                                   ? pp_shuffle_repeat(shape.row_bytes, shape.repeats, isa)
                                   : pp_shuffle_decimate(shape.row_bytes, shape.src_step, isa);
    CALL(pp_shuffle_rows(&shuffle, dst, src, rows));
    return true;
}

static size_t draw_row_bytes(pp_dtype dtype) {
    return draw(1, sometimes(20) ? 20 : 3, 1) * pp_dtype_bytes(dtype);
}

static bool try_decimate(pp_isa isa, const void *subject) {
    const pp_dtype dtype = *(const pp_dtype *)subject;
    struct shape shape = {.row_bytes = draw_row_bytes(dtype), .repeats = 1};
    shape.src_step = shape.row_bytes + draw(0, 12, 1) * pp_dtype_bytes(dtype);
    return try_shape(isa, dtype, shape);
}

static bool try_repeat(pp_isa isa, const void *subject) {
    const pp_dtype dtype = *(const pp_dtype *)subject;
    struct shape shape = {.row_bytes = draw_row_bytes(dtype)};
    shape.src_step = shape.row_bytes;
    shape.repeats = draw(2, 9, 2);
    return try_shape(isa, dtype, shape);
}

static bool try_exchange(pp_isa isa, const void *subject) {
    (void)subject;
    const size_t bytes = draw_cells(300);
    const char *in = input(PP_U8, bytes);
    char *kept = input(PP_U8, bytes), *out = output(PP_U8, bytes);
    CALL(PP_TABLE_FOR(pp_shuffle_kernels, isa)->exchange(out, kept, in, bytes, bytes));
    return true;
}

void check_shuffle(void) {
    check_against_c(try_exchange, NULL, "shuffle.exchange");
    static const pp_dtype dtypes[] = {PP_U8, PP_U16, PP_U32, PP_U64};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        const char *name = pp_dtype_name(dtypes[i]);
        check_against_reference(try_decimate, &dtypes[i], "shuffle.decimate.%s", name);
        check_against_reference(try_repeat, &dtypes[i], "shuffle.repeat.%s", name);
    }
}
