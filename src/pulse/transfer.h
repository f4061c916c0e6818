/** Moves frames between a caller's buffer, in any layout, and dense memory. */
#ifndef PP_PULSE_TRANSFER_H
#define PP_PULSE_TRANSFER_H

#include "core/transpose.h"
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

/** The planes that it has, if it is planar. */
static inline size_t pp_view_channels(const pp_view *view) {
    return view->facts->rank ? (size_t)view->facts->shape[view->facts->rank - 1] : 1;
}

/** Whether a planar buffer has its array of pointers, and none of them is null. */
static inline bool pp_planes_are_there(const void *pointers, size_t channels) {
    if (!pointers) return false;
    for (size_t channel = 0; channel < channels; channel++) {
        if (!pp_plane_pointer(pointers, channel)) return false;
    }
    return true;
}

/** Whether the layout is known, has strides only if it uses them, and no null pointer. */
bool pp_view_is_valid(const pp_view *view);

/** Whether it is valid, and no stride of 0 puts two cells of `frames` frames in one place. */
bool pp_view_is_writable(const pp_view *view, size_t frames);

/** The first cell, in any layout. */
char *pp_view_start(const pp_view *view);

/** Whether steps can use the frames where they are: dense, and aligned for their cells. */
bool pp_view_is_direct(const pp_view *view);

/** Frames `first` to `first + count` of the view, into `dense` or out of it.
 *  PP_TRANSPOSE_SLACK spare bytes follow `dense`. */
void pp_view_read(const pp_view *view, size_t first, size_t count, char *dense);
void pp_view_write(const pp_view *view, size_t first, size_t count, const char *dense);

#endif
