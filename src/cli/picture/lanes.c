/* Lines, in lanes that share the axis across: time, or the cells of one frame. */
#include "picture/axes.h"
#include "picture/plots.h"
#include "picture/title.h"

enum { LEAST_LANE_HEIGHT = 72, RIGHT_MARGIN = 36 };
static const double lone_lane_height = 300, lane_gap = 8, least_dot_spacing = 10;

static const double headroom = 0.06, line_width = 1.3, dot_radius = 2.5, wash_opacity = 0.16;

typedef struct lanes {
    const subject *what;
    const timeline *line;
    bool is_over_time; /* a lane is then a row; otherwise it is a panel of the only frame */
    size_t count;
} lanes;

/* One lane's values, with at most a point for each pixel. */
typedef struct trace {
    box plot;
    extent range;
    size_t count;
    double offset; /* of a point within its share of the width: a frame's time is its start */
    extent points[PAGE_WIDTH];
} trace;

static share rows_of(const lanes *all, size_t lane) {
    const size_t rows = all->is_over_time ? 1 : all->line->rows.count;
    return (share){.first = lane * rows, .end = (lane + 1) * rows};
}

static void read_points(trace *path, const lanes *all, size_t lane) {
    const share rows = rows_of(all, lane);
    const size_t items = all->is_over_time ? all->line->used_columns : rows.end - rows.first;
    path->count = (size_t)fmin((double)items, path->plot.width);
    path->offset = all->is_over_time && path->count == items ? 0 : 0.5;
    for (size_t i = 0; i < path->count; i++) {
        const share part = share_of(i, path->count, items);
        path->points[i] =
            all->is_over_time
                ? timeline_extent(all->line, part, rows)
                : timeline_extent(all->line, (share){.end = 1},
                                  (share){rows.first + part.first, rows.first + part.end});
    }
}

/* Whether the lane holds only 0 and 1, as after a comparison. */
static bool is_truth(const lanes *all, size_t lane) {
    if (!all->is_over_time || all->what->values.kind != VALUES_PLAIN) return false;
    for (size_t column = 0; column < all->line->used_columns; column++) {
        const extent found =
            timeline_extent(all->line, (share){column, column + 1}, rows_of(all, lane));
        if ((found.low != 0 && found.low != 1) || (found.high != 0 && found.high != 1))
            return false;
    }
    return true;
}

/* Named cells may be in different units. Others share a range, so that they can be compared. */
static extent range_of(const lanes *all, size_t lane) {
    const bool is_named = all->what->format->labels || all->line->rows.names;
    const share every_row = {.end = rows_of(all, all->count - 1).end};
    extent range = timeline_range(all->line, is_named ? rows_of(all, lane) : every_row);
    const bool has_floor = !is_logarithmic(all->what->values.kind);
    if (has_floor && fabs(extent_peak(range)) / 3 < range.high - range.low)
        extent_include_finite(&range, 0);
    range = extent_opened(range);
    const double room = range.high * headroom - range.low * headroom;
    extent_include_finite(&range, range.low - room);
    extent_include_finite(&range, range.high + room);
    return range;
}

static ticks ticks_of_lane(const lanes *all, size_t lane, double height) {
    const extent range = range_of(all, lane);
    const bool spans_truth =
        range.low > -0.5 && range.low < 0 && range.high > 1 && range.high < 1.5;
    ticks axis = ticks_linear(range, spans_truth && is_truth(all, lane) ? 2 : ticks_up(height) + 1);
    axis.name = subject_unit(all->what);
    return axis;
}

static double x_of(const trace *path, size_t point) {
    return path->plot.left +
           ((double)point + path->offset) * path->plot.width / (double)path->count;
}

/* An infinity lies on the lane's edge. */
static double y_of(const trace *path, double value) {
    const double place = fmin(fmax(extent_place(path->range, value), 0), 1);
    return path->plot.top + (1 - place) * path->plot.height;
}

/* Along the tops of a run of points, and back along their bottoms. */
static void outline_run(cairo_t *pen, const trace *path, share run, bool reaches_zero) {
    const double least_high = reaches_zero ? 0 : -INFINITY, most_low = reaches_zero ? 0 : INFINITY;
    cairo_new_sub_path(pen);
    for (size_t i = run.first; i < run.end; i++)
        cairo_line_to(pen, x_of(path, i), y_of(path, fmax(path->points[i].high, least_high)));
    for (size_t i = run.end; i-- > run.first;)
        cairo_line_to(pen, x_of(path, i), y_of(path, fmin(path->points[i].low, most_low)));
    cairo_close_path(pen);
}

static void draw_run(page *sheet, const trace *path, share run, bool is_washed) {
    cairo_t *pen = sheet->pen;
    if (is_washed) {
        outline_run(pen, path, run, true);
        page_use_color(sheet, line_color, wash_opacity);
        cairo_fill(pen);
    }
    page_use_color(sheet, line_color, 1);
    outline_run(pen, path, run, false);
    cairo_fill_preserve(pen);
    cairo_set_line_width(pen, line_width);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(pen);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_MITER);
    const bool is_sparse = (double)path->count * least_dot_spacing <= path->plot.width;
    if (!is_sparse && run.end - run.first > 1) return;
    for (size_t i = run.first; i < run.end; i++) {
        cairo_new_sub_path(pen);
        cairo_arc(pen, x_of(path, i), y_of(path, path->points[i].high),
                  is_sparse ? dot_radius : line_width, 0, 2 * M_PI);
    }
    cairo_fill(pen);
}

/* NaN breaks the line. */
static void draw_line(page *sheet, const trace *path, bool is_washed) {
    for (share run = {0}; run.first < path->count; run.first = run.end + 1) {
        for (run.end = run.first; run.end < path->count; run.end++)
            if (extent_is_empty(path->points[run.end])) break;
        if (run.end > run.first) draw_run(sheet, path, run, is_washed);
    }
}

/* A block for each run of true frames, from its start to its end as --events gives them. */
static void draw_blocks(page *sheet, const trace *path) {
    const double pitch = path->plot.width / (double)path->count;
    const double top = round(y_of(path, 1)), bottom = round(y_of(path, 0));
    page_fill(sheet, (box){path->plot.left, bottom - 1, path->plot.width, 1}, line_color);
    for (share run = {0}; run.first < path->count; run.first = run.end + 1) {
        for (run.end = run.first; run.end < path->count; run.end++)
            if (path->points[run.end].high == 0) break;
        if (run.end == run.first) continue;
        const double left = round((double)run.first * pitch),
                     right = round((double)run.end * pitch);
        page_fill(sheet, (box){path->plot.left + left, top, fmax(right - left, 2), bottom - top},
                  line_color);
    }
}

static void draw_lane_caption(page *sheet, const lanes *all, size_t lane, box plot) {
    const timeline *line = all->line;
    const extent values =
        timeline_extent(line, (share){.end = line->used_columns}, rows_of(all, lane));
    short_text room;
    char note[128] = "all NaN";
    if (values.low == values.high)
        snprintf(note, sizeof note, "only %.40s",
                 subject_describe_value(all->what, values.low).text);
    else if (!extent_is_empty(values))
        snprintf(note, sizeof note, "%.40s to %.40s", describe_value(values.low).text,
                 subject_describe_value(all->what, values.high).text);
    draw_caption(sheet, plot,
                 (all->is_over_time ? subject_band_name
                                    : subject_panel_name)(all->what, &line->rows, lane, &room),
                 note);
}

static double lane_height(const lanes *all) {
    if (all->count == 1) return is_truth(all, 0) ? 2 * LEAST_LANE_HEIGHT : lone_lane_height;
    return fmax(floor(lone_lane_height / pow((double)all->count, 0.7)), LEAST_LANE_HEIGHT);
}

static void draw_all(page *sheet, const lanes *all) {
    const subject *what = all->what;
    const double height = lane_height(all);
    const double pitch = caption_height + height + lane_gap;
    double axis_width = 0;
    for (size_t lane = 0; lane < all->count; lane++) {
        const ticks up = ticks_of_lane(all, lane, height);
        axis_width = fmax(axis_width, left_axis_width(sheet, &up));
    }
    const double top = title_begin_page(sheet, &what->format->origin,
                                        (double)all->count * pitch - lane_gap + axis_height);
    trace path = {.plot = {.left = (double)PAGE_MARGIN + axis_width, .height = height}};
    path.plot.width = PAGE_WIDTH - RIGHT_MARGIN - path.plot.left;
    const int most = ticks_across(path.plot.width);
    const ticks across = all->is_over_time ? ticks_of_time(what->format, all->line->frames, most)
                                           : subject_band_ticks(what, &all->line->rows, most);
    for (size_t lane = 0; lane < all->count; lane++) {
        const ticks up = ticks_of_lane(all, lane, height);
        path.plot.top = top + (double)lane * pitch + caption_height;
        path.range = range_of(all, lane);
        read_points(&path, all, lane);
        draw_rules(sheet, path.plot, &across, &up);
        page_outline(sheet, path.plot);
        const bool shows_zero = path.range.low < 0 && path.range.high > 0;
        if (shows_zero && is_truth(all, lane))
            draw_blocks(sheet, &path);
        else
            draw_line(sheet, &path, shows_zero && !is_logarithmic(what->values.kind));
        draw_left_axis(sheet, path.plot, &up, axis_width);
        draw_lane_caption(sheet, all, lane, path.plot);
    }
    draw_bottom_axis(sheet, path.plot, &across);
}

void draw_lanes(page *sheet, const subject *what, const timeline *line) {
    draw_all(sheet,
             &(lanes){.what = what, .line = line, .is_over_time = true, .count = line->rows.count});
}

void draw_profile(page *sheet, const subject *what, const timeline *line) {
    draw_all(sheet, &(lanes){.what = what, .line = line, .count = line->rows.panels});
}
