/* One frame of a few cells: each one's name, its value, and a bar. Bars start at 0, or for
 * logarithms at the left, as on a level meter. */
#include "picture/axes.h"
#include "picture/plots.h"
#include "picture/title.h"

enum { BAR_HEIGHT = 28, BAR_INSET = 4, ROW_GAP = 12, COLUMN_GAP = 24, MOST_NAME_WIDTH = 320 };
enum { RIGHT_MARGIN = 48, STEPS_ACROSS = 8, LEAST_LEVEL_SPAN = 10 };

static const double own_room = 1.5;

static double value_of(const timeline *line, size_t row) {
    const extent found = timeline_extent(line, (share){.end = 1}, (share){row, row + 1});
    return extent_is_empty(found) ? NAN : found.high;
}

/* From 0 out to round numbers. Named cells may be in different units, so each has its own, which is
 * wide enough for the bar not to fill it. */
static extent range_of(const subject *what, const timeline *line, size_t row) {
    const bool is_own = line->rows.names != NULL;
    const extent values =
        timeline_range(line, is_own ? (share){row, row + 1} : (share){.end = line->rows.count});
    extent range = values;
    extent_include_finite(&range, 0);
    range = extent_opened(range);
    const double least = is_own && is_logarithmic(what->values.kind) ? LEAST_LEVEL_SPAN : 0;
    const double step =
        round_step(is_own ? fmax(fabs(extent_peak(range)) * own_room, least)
                          : range.high / (double)STEPS_ACROSS - range.low / (double)STEPS_ACROSS);
    const bool is_meter = !is_own && is_logarithmic(what->values.kind) && range.low < 0;
    extent_include_finite(&range, (floor(range.low / step) - is_meter) * step);
    extent_include_finite(&range, ceil(range.high / step) * step);
    return range;
}

static void draw_bar(page *sheet, box track, extent range, extent bar, bool has_axis) {
    const ticks across = ticks_linear(range, ticks_across(track.width));
    draw_rules(sheet, track, &across, NULL);
    page_outline(sheet, track);
    if (has_axis) draw_bottom_axis(sheet, track, &across);
    const double from = extent_place(range, bar.low), to = extent_place(range, bar.high);
    page_fill(sheet,
              (box){.left = track.left + from * track.width,
                    .top = track.top + (double)BAR_INSET,
                    .width = (to - from) * track.width,
                    .height = track.height - 2 * BAR_INSET},
              line_color);
}

void draw_bars(page *sheet, const subject *what, const timeline *line) {
    const frame_rows *rows = &line->rows;
    short_text room;
    double name_width = 0, value_width = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const char *name = subject_band_name(what, rows, row, &room);
        const short_text value = subject_describe_value(what, value_of(line, row));
        name_width = fmax(name_width, page_text_width(sheet, TEXT_STRONG, name));
        value_width = fmax(value_width, page_text_width(sheet, TEXT_LARGE, value.text));
    }
    name_width = fmin(name_width, MOST_NAME_WIDTH);
    const double values_end =
        ceil((double)PAGE_MARGIN + name_width + (name_width > 0 ? COLUMN_GAP : 0) + value_width);
    const double own_axis_height = rows->names ? UNNAMED_AXIS_HEIGHT : 0;
    const double pitch = ROW_GAP + BAR_HEIGHT + own_axis_height;
    const double top = title_begin_page(sheet, &what->format->origin,
                                        (double)rows->count * pitch - own_axis_height +
                                            (double)UNNAMED_AXIS_HEIGHT);
    for (size_t row = 0; row < rows->count; row++) {
        const box track = {.left = values_end + (double)COLUMN_GAP,
                           .top = top + (double)row * pitch + (double)ROW_GAP,
                           .width = PAGE_WIDTH - RIGHT_MARGIN - values_end - (double)COLUMN_GAP,
                           .height = BAR_HEIGHT};
        const char *name = subject_band_name(what, rows, row, &room);
        const double y = track.top + track.height / 2, value = value_of(line, row);
        page_write(sheet, TEXT_STRONG, ANCHOR_START, PAGE_MARGIN, y,
                   page_shorten(sheet, TEXT_STRONG, name, MOST_NAME_WIDTH).text);
        page_write(sheet, TEXT_LARGE, ANCHOR_END, values_end, y,
                   subject_describe_value(what, value).text);
        if (rows->names && !isfinite(value)) continue;
        const extent range = range_of(what, line, row);
        const double start = is_logarithmic(what->values.kind) ? range.low : 0;
        extent bar = {.low = start, .high = start};
        extent_include_finite(&bar, value);
        draw_bar(sheet, track, range, bar, rows->names || row + 1 == rows->count);
    }
}
