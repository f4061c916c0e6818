#include "picture/rows.h"

#include "base/cells.h"

bool rows_can_show(const stream_format *format) {
    return format->plane_count == 1 ||
           frame_bytes(format) == (size_t)format->plane_count * pp_dtype_bytes(format->dtype);
}

frame_rows rows_describe(const stream_format *format, size_t most) {
    static const char *const plane_names[MAX_PLANES] = {"y", "u", "v", "a"};
    const plane_format *frame = &format->planes[0];
    const size_t cells = plane_cells(frame);
    const size_t last_axis = frame->rank ? (size_t)frame->shape[frame->rank - 1] : 1;
    frame_rows rows = {.dtype = format->dtype, .are_planes = format->plane_count > 1, .panels = 1};
    int axis = 0;
    while (axis < frame->rank && frame->shape[axis] == 1)
        axis++;
    rows.bands = axis < frame->rank ? (size_t)frame->shape[axis] : 1;
    rows.band_cells = cells / rows.bands;
    rows.names = last_axis == cells ? format->labels : NULL;
    if (rows.are_planes) {
        rows.bands = (size_t)format->plane_count;
        rows.names = plane_names;
    }
    rows.count = rows.bands < most ? rows.bands : most;
    return rows;
}

void rows_include(const frame_rows *rows, const frame_block *block, size_t frame, extent *column) {
    const size_t panel_step = rows->panels > 1 ? rows->count : 0;
    for (size_t band = 0; band < rows->bands; band++) {
        const unsigned char *cells = block->planes[rows->are_planes ? band : 0];
        const size_t first =
            rows->are_planes ? frame : (frame * rows->bands + band) * rows->band_cells;
        const size_t row = rows->count == rows->bands
                               ? band
                               : (size_t)((uint64_t)band * rows->count / rows->bands);
        for (size_t cell = 0; cell < rows->band_cells; cell++) {
            const double value = cell_value(rows->dtype, cells, first + cell);
            extent *found = &column[row + cell * panel_step];
            *found = extent_join(*found, (extent){.low = value, .high = value});
        }
    }
}
