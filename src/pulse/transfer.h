/** Moves frames between a caller's buffer, in any layout, and dense memory. */
#ifndef PP_PULSE_TRANSFER_H
#define PP_PULSE_TRANSFER_H

#include "pulsepool/buffer.h"
#include "pulsepool/plan.h"

/** A caller's buffer, in either direction. */
typedef struct pp_view {
    pp_layout layout;
    char *data;
    const ptrdiff_t *strides;
    const pp_facts *facts;
    size_t cell_bytes;
    pp_isa isa;
} pp_view;

/** Whether the layout is known, has strides only if it uses them, and no null pointer. */
bool pp_view_is_valid(const pp_view *view);

/** Whether it is valid, and no stride of 0 puts two cells of `frames` frames in one place. */
bool pp_view_is_writable(const pp_view *view, size_t frames);

/** The first cell, in any layout. */
char *pp_view_start(const pp_view *view);

/** Whether stages can use the frames where they are: dense, and aligned for their cells. */
bool pp_view_is_direct(const pp_view *view);

/** Frames `first` to `first + count` of the view, into `dense` or out of it.
 *  PP_TRANSPOSE_SLACK spare bytes follow `dense`. */
void pp_view_read(const pp_view *view, size_t first, size_t count, char *dense);
void pp_view_write(const pp_view *view, size_t first, size_t count, const char *dense);

#endif
