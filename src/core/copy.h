/** Moving cells about without looking at them. Sources and destinations never overlap. */
#ifndef PP_CORE_COPY_H
#define PP_CORE_COPY_H

#include <string.h>

#include "core/compiler.h"
#include "pulsepool/types.h"

/** memcpy, without the call for a frame or two of audio. */
PP_HOT void pp_copy_bytes(char *dst, const char *src, size_t bytes) {
    enum { WORD = sizeof(uint64_t) };
    if (PP_SHORTCUTS && bytes - WORD <= WORD) {
        memcpy(dst, src, WORD);
        memcpy(dst + bytes - WORD, src + bytes - WORD, WORD);
    } else if (PP_SHORTCUTS && bytes == sizeof(float)) {
        memcpy(dst, src, sizeof(float));
    } else {
        memcpy(dst, src, bytes);
    }
}

/** Copies `rows` rows of `row_bytes`. The steps are signed bytes from one row to the next. */
void pp_copy_rows(void *dst, ptrdiff_t dst_step, const void *src, ptrdiff_t src_step, size_t rows,
                  size_t row_bytes);

/** An array of rows, whose axes have been merged wherever their steps allow. */
typedef struct pp_copy_shape {
    size_t row_bytes;
    int axes;
    struct {
        size_t count;
        ptrdiff_t dst_step, src_step;
    } axis[PP_MAX_AXES]; /**< innermost first */
} pp_copy_shape;

/** Wraps `shape` in one more axis. A shape starts as a single cell: {.row_bytes = cell_bytes}. */
void pp_copy_shape_wrap(pp_copy_shape *shape, size_t count, ptrdiff_t dst_step, ptrdiff_t src_step);

void pp_copy_array(void *dst, const void *src, const pp_copy_shape *shape);

/** Fills `bytes` with repeats of one cell. */
void pp_fill(void *dst, size_t bytes, const void *cell, size_t cell_bytes);

#endif
