#include "picture/chart.h"

#include "base/allocate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In pixels. The plot lies within the margins, and holds a lane per channel. */
enum { PLOT_WIDTH = 1024, SPECTRUM_HEIGHT = 320, LEAST_LANE_HEIGHT = 64, GAP = 12, TICK = 4 };
enum { LEFT = 2 * GAP, RIGHT = 12 * LETTER_WIDTH + 3 * GAP, TOP = GAP, BOTTOM = 2 * GAP + TICK };
enum { MOST_COLUMNS = 2 * PLOT_WIDTH, MOST_TIME_TICKS = 10 };

static const rgb paper = {20, 20, 26}, lane_color = {6, 4, 12}, ink = {200, 200, 208},
                 zero_line = {70, 70, 84}, wave_color = {246, 140, 80};

bool chart_open(chart *plot, const stream_format *format, failure *why) {
    double rate = frame_rate(format);
    *plot = (chart){.frames_per_column = 1, .has_rate = rate > 0};
    plot->time_step = rate > 0 ? 1 / rate : (double)format->stride;
    if (!rows_describe(&plot->rows, format, why)) return false;
    int lanes_height = plot->rows.is_spectrum ? 0 : (int)plot->rows.count * LEAST_LANE_HEIGHT;
    canvas *image = &plot->image;
    image->width = LEFT + PLOT_WIDTH + RIGHT;
    image->height =
        TOP + (lanes_height > SPECTRUM_HEIGHT ? lanes_height : SPECTRUM_HEIGHT) + BOTTOM;
    image->pixels =
        allocate((size_t)image->width * (size_t)image->height, sizeof(rgb), "the picture", why);
    plot->columns = allocate(MOST_COLUMNS * plot->rows.count, sizeof(extent), "the picture", why);
    if (!image->pixels || !plot->columns) return false;
    extents_clear(plot->columns, MOST_COLUMNS * plot->rows.count);
    return true;
}

void chart_close(chart *plot) {
    free(plot->columns);
    free(plot->image.pixels);
}

static extent *column_at(const chart *plot, size_t column) {
    return plot->columns + column * plot->rows.count;
}

static void merge_pairs(chart *plot) {
    for (size_t column = 0; column < MOST_COLUMNS / 2; column++)
        for (size_t row = 0; row < plot->rows.count; row++)
            column_at(plot, column)[row] =
                extent_join(column_at(plot, 2 * column)[row], column_at(plot, 2 * column + 1)[row]);
    extents_clear(column_at(plot, MOST_COLUMNS / 2), MOST_COLUMNS / 2 * plot->rows.count);
    plot->frames_per_column *= 2;
}

void chart_add(chart *plot, const frame_block *block) {
    for (size_t frame = 0; frame < block->frames; frame++, plot->frames++) {
        if (plot->frames == MOST_COLUMNS * plot->frames_per_column) merge_pairs(plot);
        size_t column = (size_t)(plot->frames / plot->frames_per_column);
        rows_include(&plot->rows, block, frame, column_at(plot, column));
    }
}

static size_t used_columns(const chart *plot) {
    return (size_t)((plot->frames + plot->frames_per_column - 1) / plot->frames_per_column);
}

static int plot_height(const chart *plot) {
    return plot->image.height - TOP - BOTTOM;
}

static extent extent_at(const chart *plot, int x, share rows) {
    share columns = share_of((size_t)x, PLOT_WIDTH, used_columns(plot));
    extent found;
    extents_clear(&found, 1);
    for (size_t column = columns.first; column < columns.end; column++)
        for (size_t row = rows.first; row < rows.end; row++)
            found = extent_join(found, column_at(plot, column)[row]);
    return found;
}

/* The range of the finite values to draw. A spectrogram draws only each extent's maximum. */
static extent shown_values(const chart *plot) {
    extent values;
    extents_clear(&values, 1);
    for (size_t i = 0; i < used_columns(plot) * plot->rows.count; i++) {
        extent_include_finite(&values, plot->columns[i].high);
        if (!plot->rows.is_spectrum) extent_include_finite(&values, plot->columns[i].low);
    }
    return values;
}

static void label_range(chart *plot, int left, int top, int height, extent range) {
    const char *unit = plot->rows.scale == SCALE_DECIBELS ? " dB" : "";
    char text[32];
    snprintf(text, sizeof text, "%.3g%s", (double)range.high, unit);
    canvas_write(&plot->image, left, top, text, ink);
    snprintf(text, sizeof text, "%.3g%s", (double)range.low, unit);
    canvas_write(&plot->image, left, top + height - LETTER_HEIGHT, text, ink);
}

static void draw_spectrogram(chart *plot) {
    rgb map[SHADES];
    fill_color_map(map);
    extent range = shade_range(plot->rows.scale, shown_values(plot));
    int height = plot_height(plot), key_left = LEFT + PLOT_WIDTH + GAP;
    for (int up = 0; up < height; up++) {
        share rows = share_of((size_t)up, (size_t)height, plot->rows.count);
        int y = TOP + height - 1 - up;
        for (int x = 0; x < PLOT_WIDTH; x++) {
            int shade = shade_of(plot->rows.scale, range, extent_at(plot, x, rows).high);
            canvas_fill(&plot->image, LEFT + x, y, 1, 1, map[shade]);
        }
        canvas_fill(&plot->image, key_left, y, GAP, 1, map[up * SHADES / height]);
    }
    label_range(plot, key_left + GAP + GAP / 2, TOP, height, range);
}

/* One vertical range for all channels, so that their levels can be compared. */
static extent waveform_range(const chart *plot) {
    extent range = shown_values(plot);
    if (plot->rows.scale != SCALE_DECIBELS || range.low > range.high)
        extent_include_finite(&range, 0);
    if (range.low == range.high) range.high += fmaxf(1, fabsf(range.high));
    return range;
}

static int pixels_down(extent range, float value, int height) {
    double part = ((double)range.high - value) / ((double)range.high - range.low);
    return (int)lround(fmin(fmax(part, 0), 1) * (height - 1));
}

static void draw_lane(chart *plot, size_t row, int top, int height, extent range) {
    canvas *image = &plot->image;
    canvas_fill(image, LEFT, top, PLOT_WIDTH, height, lane_color);
    if (range.low <= 0 && range.high >= 0)
        canvas_fill(image, LEFT, top + pixels_down(range, 0, height), PLOT_WIDTH, 1, zero_line);
    extent before;
    extents_clear(&before, 1);
    for (int x = 0; x < PLOT_WIDTH; x++) {
        extent here = extent_at(plot, x, (share){.first = row, .end = row + 1});
        /* Extends the stroke to the nearer end of the previous column's, so a steep line has no
         * gaps. */
        extent stroke = extent_join(here, (extent){.low = before.high, .high = before.low});
        if (before.low > before.high) stroke = here;
        before = here;
        if (here.low > here.high) continue;
        int from = pixels_down(range, stroke.high, height);
        int to = pixels_down(range, stroke.low, height);
        canvas_fill(image, LEFT + x, top + from, 1, to - from + 1, wave_color);
    }
    label_range(plot, LEFT + PLOT_WIDTH + GAP / 2, top, height, range);
}

static void draw_waveforms(chart *plot) {
    extent range = waveform_range(plot);
    int pitch = (plot_height(plot) + GAP) / (int)plot->rows.count;
    for (size_t row = 0; row < plot->rows.count; row++)
        draw_lane(plot, row, TOP + (int)row * pitch, pitch - GAP, range);
}

/* The first of 1, 2, 5, 10, 20... times a power of ten that is at least `least`. */
static double round_step(double least) {
    double power = pow(10, floor(log10(least))), leading = least / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static void draw_time_axis(chart *plot) {
    double total = (double)plot->frames * plot->time_step;
    double step = fmax(round_step(total / MOST_TIME_TICKS), plot->has_rate ? 0 : 1);
    int top = TOP + plot_height(plot);
    for (int tick = 0; tick * step <= total; tick++) {
        int x = LEFT + (int)lround(tick * step / total * (PLOT_WIDTH - 1));
        char text[32];
        int length = snprintf(text, sizeof text, plot->has_rate ? "%g s" : "%.9g", tick * step);
        canvas_fill(&plot->image, x, top, 1, TICK, ink);
        canvas_write(&plot->image, x + 1 - length * LETTER_WIDTH / 2, top + 2 * TICK, text, ink);
    }
}

void chart_draw(chart *plot) {
    canvas_fill(&plot->image, 0, 0, plot->image.width, plot->image.height, paper);
    if (plot->frames == 0) return;
    (plot->rows.is_spectrum ? draw_spectrogram : draw_waveforms)(plot);
    draw_time_axis(plot);
}
