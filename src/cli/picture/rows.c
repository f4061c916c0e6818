#include "picture/rows.h"

#include "base/cells.h"
#include "picture/colors.h"

#include <math.h>

static const float shown_decibels = 80;

bool rows_describe(frame_rows *rows, const stream_format *format, failure *why) {
    const plane_format *frame = &format->planes[0];
    size_t cells = plane_cells(frame);
    bool is_flat = frame->rank <= 1 || frame->shape[0] == 1;
    *rows = (frame_rows){.dtype = format->dtype, .scale = format->scale};
    rows->is_spectrum = !is_flat || cells > MOST_CHANNEL_ROWS;
    rows->bands = is_flat ? cells : (size_t)frame->shape[0];
    rows->band_cells = cells / rows->bands;
    rows->count = rows->bands < MOST_ROWS ? rows->bands : MOST_ROWS;
    bool is_image = format->video.sampling && !is_flat && rows->band_cells > 1;
    return (format->plane_count == 1 && !is_image) ||
           refuse(why, "a picture shows levels or spectra over time, not video. Pool one --plane "
                       "to a number, as with 'avg k=1,all,all'; or pipe --format y4m to ffplay");
}

void rows_include(const frame_rows *rows, const frame_block *block, size_t frame, extent *column) {
    size_t cell = frame * rows->bands * rows->band_cells;
    for (size_t band = 0; band < rows->bands; band++) {
        extent *row =
            &column[rows->count == rows->bands ? band : (uint64_t)band * rows->count / rows->bands];
        for (size_t end = cell + rows->band_cells; cell < end; cell++) {
            float value = (float)cell_value(rows->dtype, block->planes[0], cell);
            *row = extent_join(*row, (extent){.low = value, .high = value});
        }
    }
}

void extents_clear(extent *extents, size_t count) {
    for (size_t i = 0; i < count; i++)
        extents[i] = (extent){.low = INFINITY, .high = -INFINITY};
}

extent extent_join(extent a, extent b) {
    return (extent){.low = b.low < a.low ? b.low : a.low,
                    .high = b.high > a.high ? b.high : a.high};
}

void extent_include_finite(extent *values, float value) {
    if (isfinite(value)) *values = extent_join(*values, (extent){.low = value, .high = value});
}

share share_of(size_t place, size_t places, size_t count) {
    size_t first = place * count / places, end = (place + 1) * count / places;
    return (share){.first = first, .end = end > first ? end : first + 1};
}

extent shade_range(value_scale scale, extent values) {
    if (values.low > values.high) return (extent){.low = 0, .high = 0};
    if (scale == SCALE_DECIBELS) values.low = fmaxf(values.low, values.high - shown_decibels);
    if (scale == SCALE_POWER)
        values.low = fmaxf(values.low, values.high * powf(10, -shown_decibels / 10));
    return values;
}

int shade_of(value_scale scale, extent range, float value) {
    double low = range.low, high = range.high;
    double part =
        scale == SCALE_POWER ? log(value / low) / log(high / low) : (value - low) / (high - low);
    return part > 0 ? (int)lround(fmin(part, 1) * (SHADES - 1)) : 0;
}
