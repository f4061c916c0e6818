#include "picture/heat_map.h"

#include "base/allocate.h"
#include "base/cells.h"
#include "picture/axes.h"
#include "picture/title.h"

#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { MOST_MAP_WIDTH = 880, MOST_MAP_HEIGHT = 500, LEAST_MAP_SIDE = 200 };
enum { MOST_SPAN_SIDE = 128, LEAST_STRIP_HEIGHT = 64 };
static const double usual_bar_width = 64, span_gap = 4, map_gap = 8;

/* Neighbouring spans of time are merged whenever they run out. */
enum { MOST_SPANS = 10 };

typedef struct mean {
    double sum, count;
} mean;

/* A frame's means at some resolution. Cells that share a bin are averaged too. */
typedef struct bins {
    size_t rows, columns;
    mean *at;
} bins;

struct heat_map {
    const subject *what;
    size_t rows, columns, depth; /* of a frame; `depth` is all its further axes */
    bins whole, spans[MOST_SPANS];
    size_t used_spans;
    int64_t frames, frames_per_span;
};

static bool open_bins(bins *grid, const heat_map *heat, size_t rows, size_t columns, failure *why) {
    grid->rows = heat->rows < rows ? heat->rows : rows;
    grid->columns = heat->columns < columns ? heat->columns : columns;
    grid->at = allocate(grid->rows * grid->columns, sizeof(mean), "the picture", why);
    return grid->at != NULL;
}

heat_map *heat_map_create(const subject *what, failure *why) {
    heat_map *heat = allocate(1, sizeof *heat, "the picture", why);
    if (!heat) return NULL;
    const plane_format *frame = &what->format->planes[0];
    *heat = (heat_map){.what = what, .rows = 1, .columns = 1, .depth = 1, .frames_per_span = 1};
    for (int axis = 0; axis < frame->rank; axis++) {
        size_t *size = heat->rows == 1      ? &heat->rows
                       : heat->columns == 1 ? &heat->columns
                                            : &heat->depth;
        *size *= (size_t)frame->shape[axis];
    }
    bool is_open = open_bins(&heat->whole, heat, MOST_MAP_HEIGHT, MOST_MAP_WIDTH, why);
    for (size_t i = 0; is_open && i < MOST_SPANS; i++)
        is_open = open_bins(&heat->spans[i], heat, MOST_SPAN_SIDE, MOST_SPAN_SIDE, why);
    if (is_open) return heat;
    heat_map_destroy(heat);
    return NULL;
}

void heat_map_destroy(heat_map *heat) {
    if (!heat) return;
    free(heat->whole.at);
    for (size_t i = 0; i < MOST_SPANS; i++)
        free(heat->spans[i].at);
    free(heat);
}

static mean mean_join(mean a, mean b) {
    return (mean){.sum = a.sum + b.sum, .count = a.count + b.count};
}

static void merge_spans(heat_map *heat) {
    const size_t count = heat->spans[0].rows * heat->spans[0].columns;
    heat->used_spans /= 2;
    heat->frames_per_span *= 2;
    for (size_t span = 0; span < heat->used_spans; span++)
        for (size_t i = 0; i < count; i++)
            heat->spans[span].at[i] =
                mean_join(heat->spans[2 * span].at[i], heat->spans[2 * span + 1].at[i]);
    for (size_t span = heat->used_spans; span < MOST_SPANS; span++)
        memset(heat->spans[span].at, 0, count * sizeof(mean));
}

/* `first` is the row's first cell among `cells`. NaN is passed over. */
static void include_row(const heat_map *heat, bins *grid, size_t row, const void *cells,
                        size_t first) {
    const pp_dtype dtype = heat->what->format->dtype;
    mean *bin = grid->at + (size_t)((uint64_t)row * grid->rows / heat->rows) * grid->columns;
    for (size_t column = 0, ahead = 0; column < heat->columns; column++) {
        for (size_t end = first + heat->depth; first < end; first++) {
            const double value = cell_value(dtype, cells, first);
            if (!isnan(value)) *bin = mean_join(*bin, (mean){.sum = value, .count = 1});
        }
        ahead += grid->columns;
        if (ahead >= heat->columns) ahead -= heat->columns, bin++;
    }
}

void heat_map_add(heat_map *heat, const frame_block *block) {
    for (size_t frame = 0; frame < block->frames; frame++, heat->frames++) {
        if (heat->frames == (int64_t)heat->used_spans * heat->frames_per_span) {
            if (heat->used_spans == MOST_SPANS) merge_spans(heat);
            heat->used_spans++;
        }
        for (size_t row = 0; row < heat->rows; row++) {
            const size_t first = (frame * heat->rows + row) * heat->columns * heat->depth;
            include_row(heat, &heat->whole, row, block->planes[0], first);
            include_row(heat, &heat->spans[heat->used_spans - 1], row, block->planes[0], first);
        }
    }
}

/* Drawing */

typedef struct tile {
    const bins *grid;
    size_t width, height;
    shading shades;
    rgb map[SHADES];
} tile;

static double mean_of(const bins *grid, share rows, share columns) {
    mean all = {0};
    for (size_t row = rows.first; row < rows.end; row++)
        for (size_t column = columns.first; column < columns.end; column++)
            all = mean_join(all, grid->at[row * grid->columns + column]);
    return all.count > 0 ? all.sum / all.count : NAN;
}

static tile tile_for(const heat_map *heat, const bins *grids, size_t count) {
    value_survey survey = EMPTY_SURVEY;
    for (const bins *grid = grids; grid < grids + count; grid++)
        for (const mean *bin = grid->at; bin < grid->at + grid->rows * grid->columns; bin++)
            if (bin->count > 0) survey_add(&survey, bin->sum / bin->count);
    tile image = {.grid = grids, .shades = shading_for(heat->what->values.kind, &survey)};
    shading_fill_map(&image.shades, image.map);
    return image;
}

static rgb color_of(const tile *image, double value) {
    return isnan(value) ? gap_color : image->map[shade_of(&image->shades, value)];
}

static rgb color_at(const void *source, size_t x, size_t y) {
    const tile *image = source;
    return color_of(image, mean_of(image->grid, share_of(y, image->height, image->grid->rows),
                                   share_of(x, image->width, image->grid->columns)));
}

static void draw_tile(page *sheet, tile *image, box area) {
    image->width = (size_t)area.width;
    image->height = (size_t)area.height;
    page_paint(sheet, area, color_at, image);
    page_outline(sheet, area);
}

static double value_in(const bins *grid, size_t bin) {
    return grid->at[bin].count > 0 ? grid->at[bin].sum / grid->at[bin].count : NAN;
}

/* To three digits of the greatest value, so that a map of small numbers stays tidy. */
static short_text describe_cell(const tile *image, double value) {
    const double size = fabs(extent_peak(image->shades.range));
    if (image->shades.is_logarithmic || size < 0.01 || size >= 1000 || value == 0)
        return describe_value(value);
    short_text out;
    const int decimals = value == round(value) ? 0 : size >= 100 ? 0 : size >= 10 ? 1 : 2;
    snprintf(out.text, sizeof out.text, "%.*f", decimals + (size < 0.1), value);
    return out;
}

/* Writes each cell's value in it, if all of them fit. */
static void write_values(page *sheet, const tile *image, box area) {
    const bins *grid = image->grid;
    const double width = area.width / (double)grid->columns;
    const double height = area.height / (double)grid->rows;
    const size_t count = grid->rows * grid->columns;
    if (height < line_height) return;
    for (size_t bin = 0; bin < count; bin++) {
        const short_text value = describe_cell(image, value_in(grid, bin));
        if (page_text_width(sheet, TEXT_PLAIN, value.text) + map_gap > width) return;
    }
    for (size_t bin = 0; bin < count; bin++) {
        const size_t row = bin / grid->columns, column = bin % grid->columns;
        const double value = value_in(grid, bin);
        if (isnan(value)) continue;
        const rgb color = color_of(image, value);
        const bool is_dark = 0.3 * color.red + 0.59 * color.green + 0.11 * color.blue < 135;
        page_write(sheet, is_dark ? TEXT_ON_DARK : TEXT_PLAIN, ANCHOR_MIDDLE,
                   area.left + ((double)column + 0.5) * width,
                   area.top + ((double)row + 0.5) * height, describe_cell(image, value).text);
    }
}

/* With square cells, unless that leaves a side too short to read. */
static box size_of_map(const heat_map *heat) {
    const double rows = (double)heat->rows, columns = (double)heat->columns;
    const double side = fmin((double)MOST_MAP_WIDTH / columns, (double)MOST_MAP_HEIGHT / rows);
    return (box){.width = fmax(round(columns * side), LEAST_MAP_SIDE),
                 .height = fmax(round(rows * side), LEAST_MAP_SIDE)};
}

static void draw_whole(page *sheet, const heat_map *heat, box area) {
    const stream_format *format = heat->what->format;
    const plane_format *frame = &format->planes[0];
    const bool ends_in_columns =
        heat->depth == 1 && (size_t)frame->shape[frame->rank - 1] == heat->columns;
    const char *const *names = ends_in_columns ? format->labels : NULL;
    ticks across = ticks_of_cells(heat->columns, names, 2 * ticks_across(area.width));
    ticks down = ticks_of_cells(heat->rows, NULL, ticks_up(area.height));
    across.name = names ? "" : "column";
    down.name = "row";
    for (int i = 0; i < down.count; i++)
        down.at[i].place = 1 - down.at[i].place;

    tile image = tile_for(heat, &heat->whole, 1);
    const char *unit = subject_unit(heat->what);
    const double axis_width = left_axis_width(sheet, &down);
    const double bar_width = color_bar_width(sheet, &image.shades, unit, area.height);
    area.left = round(((double)PAGE_WIDTH - area.width + axis_width - bar_width) / 2);
    draw_tile(sheet, &image, area);
    write_values(sheet, &image, area);
    draw_left_axis(sheet, area, &down, axis_width);
    draw_bottom_axis(sheet, area, &across);
    draw_color_bar(sheet, area, &image.shades, unit);

    char caption[96] = "";
    if (heat->frames > 1)
        snprintf(caption, sizeof caption, "mean of %.0f frames%s", (double)heat->frames,
                 heat->depth > 1 ? " and of further axes" : "");
    else if (heat->depth > 1)
        snprintf(caption, sizeof caption, "mean of further axes");
    draw_caption(sheet, area, caption, "");
}

/* Each map stands over the span of time that it is the mean of. */
static void draw_strip(page *sheet, const heat_map *heat, box map, box strip) {
    tile image = tile_for(heat, heat->spans, heat->used_spans);
    const char *unit = subject_unit(heat->what);
    strip.width -= color_bar_width(sheet, &image.shades, unit, strip.height);
    const double pitch = floor(strip.width / (double)heat->used_spans);
    const double width = fmin(pitch - span_gap, round(strip.height * map.width / map.height));
    for (size_t span = 0; span < heat->used_spans; span++) {
        image.grid = &heat->spans[span];
        const double left = strip.left + (double)span * pitch + floor((pitch - width) / 2);
        draw_tile(sheet, &image, (box){left, strip.top, width, strip.height});
    }
    draw_caption(sheet, strip, heat->frames_per_span > 1 ? "means over time" : "each frame", "");
    draw_color_bar(sheet, strip, &image.shades, unit);

    box axis = strip;
    axis.width = round(pitch * (double)heat->frames / (double)heat->frames_per_span);
    axis.height += map_gap;
    const ticks across = ticks_of_time(heat->what->format, heat->frames, ticks_across(axis.width));
    page_fill(sheet, (box){axis.left, axis.top + axis.height - 1, axis.width, 1}, faint_ink_color);
    draw_bottom_axis(sheet, axis, &across);
}

void heat_map_draw(page *sheet, const heat_map *heat) {
    box map = size_of_map(heat);
    box strip = {.left = 2 * PAGE_MARGIN, .width = PAGE_WIDTH - 3 * PAGE_MARGIN};
    const double span_width = (strip.width - usual_bar_width) / (double)heat->used_spans - span_gap;
    strip.height =
        ceil(fmax(fmin(span_width * map.height / map.width, MOST_SPAN_SIDE), LEAST_STRIP_HEIGHT));
    const double map_part = caption_height + map.height + axis_height + map_gap;
    const double strip_part = caption_height + strip.height + map_gap + axis_height;
    const bool has_strip = heat->frames > 1;
    map.top = caption_height + title_begin_page(sheet, &heat->what->format->origin,
                                                map_part + (has_strip ? strip_part : 0));
    strip.top = map.top + map_part;
    draw_whole(sheet, heat, map);
    if (has_strip) draw_strip(sheet, heat, map, strip);
}
