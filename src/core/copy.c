#include "core/copy.h"

#include <string.h>

#include "core/arithmetic.h"
#include "core/compiler.h"

/* Two moves of a constant size cover any row up to twice that size, with no call per row. */
PP_INLINE void copy_short_rows(char *dst, ptrdiff_t dst_step, const char *src, ptrdiff_t src_step,
                               ptrdiff_t rows, size_t row_bytes, size_t move_bytes) {
    const size_t rest = row_bytes - move_bytes;
    if (rest == 0) {
        for (ptrdiff_t row = 0; row < rows; row++) {
            memcpy(dst + row * dst_step, src + row * src_step, move_bytes);
        }
        return;
    }
    for (ptrdiff_t row = 0; row < rows; row++) {
        memcpy(dst + row * dst_step, src + row * src_step, move_bytes);
        memcpy(dst + row * dst_step + rest, src + row * src_step + rest, move_bytes);
    }
}

void pp_copy_rows(void *dst, ptrdiff_t dst_step, const void *src, ptrdiff_t src_step, size_t rows,
                  size_t row_bytes) {
    const ptrdiff_t count = (ptrdiff_t)rows;
    if (dst_step == (ptrdiff_t)row_bytes && src_step == dst_step) {
        memcpy(dst, src, rows * row_bytes);
    } else if (row_bytes > 32) {
        copy_short_rows(dst, dst_step, src, src_step, count, row_bytes, row_bytes);
    } else if (row_bytes >= 16) {
        copy_short_rows(dst, dst_step, src, src_step, count, row_bytes, 16);
    } else if (row_bytes >= 8) {
        copy_short_rows(dst, dst_step, src, src_step, count, row_bytes, 8);
    } else if (row_bytes >= 4) {
        copy_short_rows(dst, dst_step, src, src_step, count, row_bytes, 4);
    } else if (row_bytes >= 2) {
        copy_short_rows(dst, dst_step, src, src_step, count, row_bytes, 2);
    } else if (row_bytes == 1) {
        copy_short_rows(dst, dst_step, src, src_step, count, 1, 1);
    }
}

void pp_copy_shape_wrap(pp_copy_shape *shape, size_t count, ptrdiff_t dst_step,
                        ptrdiff_t src_step) {
    if (count == 1) return;
    const int inner = shape->axes - 1;
    if (inner < 0 && dst_step == (ptrdiff_t)shape->row_bytes && src_step == dst_step) {
        shape->row_bytes *= count;
    } else if (inner >= 0 &&
               dst_step == (ptrdiff_t)shape->axis[inner].count * shape->axis[inner].dst_step &&
               src_step == (ptrdiff_t)shape->axis[inner].count * shape->axis[inner].src_step) {
        shape->axis[inner].count *= count;
    } else {
        shape->axis[shape->axes].count = count;
        shape->axis[shape->axes].dst_step = dst_step;
        shape->axis[shape->axes++].src_step = src_step;
    }
}

/* Walks the axes up to `axis`, except `along`, which pp_copy_rows takes. */
static void copy_axes(char *dst, const char *src, const pp_copy_shape *shape, int axis, int along) {
    if (axis == along) axis--;
    if (axis < 0) {
        pp_copy_rows(dst, shape->axis[along].dst_step, src, shape->axis[along].src_step,
                     shape->axis[along].count, shape->row_bytes);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)shape->axis[axis].count; i++) {
        copy_axes(dst + i * shape->axis[axis].dst_step, src + i * shape->axis[axis].src_step, shape,
                  axis - 1, along);
    }
}

void pp_copy_array(void *dst, const void *src, const pp_copy_shape *shape) {
    enum { SHORT_AXIS = 8 };
    if (shape->axes == 0) {
        memcpy(dst, src, shape->row_bytes);
        return;
    }
    const size_t innermost = shape->axis[0].count;
    const int along = shape->axes > 1 && innermost < SHORT_AXIS && innermost < shape->axis[1].count;
    copy_axes(dst, src, shape, shape->axes - 1, along);
}

void pp_fill(void *dst, size_t bytes, const void *cell, size_t cell_bytes) {
    if (bytes == 0) return;
    memcpy(dst, cell, cell_bytes);
    for (size_t filled = cell_bytes; filled < bytes; filled *= 2) {
        memcpy((char *)dst + filled, dst, pp_min_size(filled, bytes - filled));
    }
}
