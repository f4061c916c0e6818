#include "pulse/transfer.h"

#include "core/copy.h"

bool pp_view_is_valid(const pp_view *view) {
    if ((unsigned)view->layout > PP_STRIDED || !view->data) return false;
    if (view->layout != PP_STRIDED && view->strides && (view->strides[0] | view->strides[1]))
        return false;
    return view->layout != PP_PLANAR || pp_planes_are_there(view->data, pp_view_channels(view));
}

bool pp_view_is_writable(const pp_view *view, size_t frames) {
    for (int axis = 0; view->layout == PP_STRIDED && axis <= view->facts->rank; axis++) {
        const bool steps = axis ? view->facts->shape[axis - 1] > 1 : frames > 1;
        if (steps && view->strides[axis] == 0) return false;
    }
    return pp_view_is_valid(view);
}

char *pp_view_start(const pp_view *view) {
    return view->layout == PP_PLANAR ? pp_plane_pointer(view->data, 0) : view->data;
}

static bool has_dense_strides(const pp_view *view) {
    ptrdiff_t step = (ptrdiff_t)view->cell_bytes;
    for (int axis = view->facts->rank; axis > 0; axis--) {
        const ptrdiff_t cells = (ptrdiff_t)view->facts->shape[axis - 1];
        if (cells > 1 && view->strides[axis] != step) return false;
        step *= cells;
    }
    return view->strides[0] == step;
}

bool pp_view_is_direct(const pp_view *view) {
    if ((uintptr_t)pp_view_start(view) & (view->cell_bytes - 1)) return false;
    if (view->layout == PP_PLANAR) return pp_view_channels(view) == 1;
    return view->layout == PP_DENSE || has_dense_strides(view);
}

/* Whether the frames lie in planes: as the layout says, or as strides with time innermost do. */
static bool find_planes(const pp_view *view, size_t first, size_t count, pp_planes *planes) {
    const pp_facts *facts = view->facts;
    *planes = (pp_planes){.channels = (size_t)facts->frame_cells,
                          .cell_bytes = view->cell_bytes,
                          .first = first,
                          .cells = count,
                          .isa = view->isa};
    if (view->layout == PP_PLANAR) {
        const size_t frame_cells = facts->rank > 1 ? planes->channels / pp_view_channels(view) : 1;
        planes->pointers = view->data;
        planes->channels = pp_view_channels(view);
        planes->first *= frame_cells;
        planes->cells *= frame_cells;
        return true;
    }
    if (view->layout != PP_STRIDED || view->strides[0] != (ptrdiff_t)view->cell_bytes ||
        facts->frame_cells == 1)
        return false;
    planes->base = view->data;
    ptrdiff_t inner_cells = 1;
    for (int axis = facts->rank; axis > 0; axis--) {
        if (facts->shape[axis - 1] == 1) continue;
        if (inner_cells == 1) planes->step = view->strides[axis];
        if (view->strides[axis] != inner_cells * planes->step) return false;
        inner_cells *= (ptrdiff_t)facts->shape[axis - 1];
    }
    return true;
}

static void transfer(const pp_view *view, size_t first, size_t count, char *dense, bool reads) {
    if (count == 0) return;
    pp_planes planes;
    if (find_planes(view, first, count, &planes)) {
        if (reads) {
            pp_interleave(dense, &planes);
        } else {
            pp_deinterleave(&planes, dense);
        }
        return;
    }
    pp_copy_shape shape = {.row_bytes = view->cell_bytes};
    ptrdiff_t dense_step = (ptrdiff_t)view->cell_bytes;
    ptrdiff_t step = 0;
    for (int axis = view->facts->rank; axis >= 0; axis--) {
        const size_t cells = axis ? (size_t)view->facts->shape[axis - 1] : count;
        step = view->layout == PP_STRIDED ? view->strides[axis] : dense_step;
        pp_copy_shape_wrap(&shape, cells, reads ? dense_step : step, reads ? step : dense_step);
        dense_step *= (ptrdiff_t)cells;
    }
    char *frames = view->data + (ptrdiff_t)first * step;
    pp_copy_array(reads ? dense : frames, reads ? frames : dense, &shape);
}

void pp_view_read(const pp_view *view, size_t first, size_t count, char *dense) {
    transfer(view, first, count, dense, true);
}

void pp_view_write(const pp_view *view, size_t first, size_t count, const char *dense) {
    transfer(view, first, count, (char *)dense, false);
}
