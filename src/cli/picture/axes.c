#include "picture/axes.h"

enum { NAME_WIDTH = 24 };
static const double tick_length = 5, label_offset = 9, label_height = 14, label_gap = 10;
enum { BAR_WIDTH = 16, POINT_HEIGHT = 10 };
static const double bar_offset = 18;
enum { MOST_TICKS_UP = 12 };
static const double pixels_per_tick_up = 32, pixels_per_tick_across = 80;

int ticks_across(double width) {
    return (int)fmax(width / pixels_per_tick_across, 2);
}

int ticks_up(double height) {
    return (int)fmin(fmax(height / pixels_per_tick_up, 2), MOST_TICKS_UP);
}

/* The pixel that holds a place. */
static double x_of(box plot, double place) {
    return plot.left + fmin(floor(place * plot.width), plot.width - 1);
}

static double y_of(box plot, double place) {
    return plot.top + fmin(floor((1 - place) * plot.height), plot.height - 1);
}

static double widest_label(page *sheet, const ticks *axis) {
    double widest = 0;
    for (int i = 0; i < axis->count; i++)
        widest = fmax(widest, page_text_width(sheet, TEXT_PLAIN, axis->at[i].text));
    return ceil(widest);
}

double left_axis_width(page *sheet, const ticks *axis) {
    return label_offset + widest_label(sheet, axis) + (*axis->name ? NAME_WIDTH : 0);
}

static void draw_side_ticks(page *sheet, box plot, const ticks *axis, bool is_left) {
    const double edge = is_left ? plot.left : plot.left + plot.width;
    double last = INFINITY;
    for (const tick *mark = axis->at; mark < axis->at + axis->count; mark++) {
        const double y = y_of(plot, mark->place);
        if (fabs(y - last) < label_height) continue;
        last = y;
        page_fill(sheet, (box){edge - (is_left ? tick_length : 0), y, tick_length, 1},
                  faint_ink_color);
        page_write(sheet, TEXT_PLAIN, is_left ? ANCHOR_END : ANCHOR_START,
                   edge + (is_left ? -label_offset : label_offset), y + 0.5, mark->text);
    }
}

void draw_left_axis(page *sheet, box plot, const ticks *axis, double name_offset) {
    draw_side_ticks(sheet, plot, axis, true);
    if (page_text_width(sheet, TEXT_FAINT, axis->name) <= plot.height)
        page_write_upright(sheet, TEXT_FAINT, plot.left - name_offset + label_height / 2.0,
                           plot.top + plot.height / 2, axis->name);
}

void draw_bottom_axis(page *sheet, box plot, const ticks *axis) {
    const double bottom = plot.top + plot.height;
    double free_from = 0;
    for (const tick *mark = axis->at; mark < axis->at + axis->count; mark++) {
        const double x = x_of(plot, mark->place);
        const double half = page_text_width(sheet, TEXT_PLAIN, mark->text) / 2;
        const double middle =
            fmin(fmax(x + 0.5, half + label_gap), (double)PAGE_WIDTH - label_gap - half);
        if (middle - half < free_from) continue;
        free_from = middle + half + label_gap;
        page_fill(sheet, (box){x, bottom, 1, tick_length}, faint_ink_color);
        page_write(sheet, TEXT_PLAIN, ANCHOR_MIDDLE, middle, bottom + tick_length + label_gap,
                   mark->text);
    }
    page_write(sheet, TEXT_FAINT, ANCHOR_MIDDLE, plot.left + plot.width / 2,
               bottom + axis_height - label_gap, axis->name);
}

void draw_rules(page *sheet, box plot, const ticks *across, const ticks *up) {
    for (int i = 0; across && i < across->count; i++)
        page_fill(sheet, (box){x_of(plot, across->at[i].place), plot.top, 1, plot.height},
                  rule_color);
    for (int i = 0; up && i < up->count; i++)
        page_fill(sheet, (box){plot.left, y_of(plot, up->at[i].place), plot.width, 1}, rule_color);
}

void draw_caption(page *sheet, box plot, const char *name, const char *note) {
    const double y = plot.top - caption_height / 2.0 + 1;
    const double room = plot.width - page_text_width(sheet, TEXT_FAINT, note) - label_gap;
    page_write(sheet, TEXT_STRONG, ANCHOR_START, plot.left, y,
               page_shorten(sheet, TEXT_STRONG, name, room).text);
    page_write(sheet, TEXT_FAINT, ANCHOR_END, plot.left + plot.width, y, note);
}

static ticks ticks_of_bar(const shading *shades, const char *unit, double height) {
    ticks axis =
        (shades->is_logarithmic ? ticks_of_decades : ticks_linear)(shades->range, ticks_up(height));
    axis.name = unit;
    return axis;
}

double color_bar_width(page *sheet, const shading *shades, const char *unit, double height) {
    const ticks axis = ticks_of_bar(shades, unit, height);
    return bar_offset + (double)BAR_WIDTH + left_axis_width(sheet, &axis);
}

typedef struct gradient {
    const shading *shades;
    rgb map[SHADES];
    double height;
} gradient;

static rgb color_on_bar(const void *source, size_t x, size_t y) {
    const gradient *bar = source;
    (void)x;
    return bar->map[shade_at_place(bar->shades, 1 - (double)y / (bar->height - 1))];
}

static void draw_point(page *sheet, box bar, double base, double tip, rgb color) {
    cairo_move_to(sheet->pen, bar.left - 0.5, base);
    cairo_line_to(sheet->pen, bar.left + bar.width / 2, tip);
    cairo_line_to(sheet->pen, bar.left + bar.width + 0.5, base);
    page_use_color(sheet, color, 1);
    cairo_fill_preserve(sheet->pen);
    page_use_color(sheet, faint_ink_color, 1);
    cairo_stroke(sheet->pen);
}

void draw_color_bar(page *sheet, box plot, const shading *shades, const char *unit) {
    const ticks axis = ticks_of_bar(shades, unit, plot.height);
    const double above = shades->values.high > shades->range.high ? POINT_HEIGHT : 0;
    const double below = shades->values.low < shades->range.low ? POINT_HEIGHT : 0;
    const box bar = {.left = plot.left + plot.width + bar_offset,
                     .top = plot.top + above,
                     .width = BAR_WIDTH,
                     .height = plot.height - above - below};
    const double bottom = bar.top + bar.height;
    gradient colors = {.shades = shades, .height = bar.height};
    shading_fill_map(shades, colors.map);
    page_paint(sheet, bar, color_on_bar, &colors);
    page_outline(sheet, bar);
    if (above > 0)
        draw_point(sheet, bar, bar.top, bar.top - above, colors.map[shade_at_place(shades, 1)]);
    if (below > 0)
        draw_point(sheet, bar, bottom, bottom + below, colors.map[shade_at_place(shades, 0)]);
    draw_side_ticks(sheet, bar, &axis, false);
    page_write_upright(sheet, TEXT_FAINT,
                       bar.left + bar.width + left_axis_width(sheet, &axis) - label_height / 2.0,
                       bar.top + bar.height / 2, unit);
}
