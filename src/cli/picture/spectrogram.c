/* Wide frames over time, as colours, with a panel for each channel. */
#include "picture/axes.h"
#include "picture/plots.h"
#include "picture/title.h"

enum { LONE_PANEL_HEIGHT = 400, ALL_PANELS_HEIGHT = 520, LEAST_PANEL_HEIGHT = 112, PANEL_GAP = 8 };
enum { NAMED_ROW_HEIGHT = 16 };

typedef struct panel {
    const timeline *line;
    size_t first_row, width, height;
    shading shades;
    rgb map[SHADES];
} panel;

size_t spectrogram_panel_height(const frame_rows *rows) {
    if (rows->names)
        return NAMED_ROW_HEIGHT * (rows->bands < MOST_TICKS ? rows->bands : MOST_TICKS);
    if (rows->panels == 1) return LONE_PANEL_HEIGHT;
    const size_t height = ALL_PANELS_HEIGHT / rows->panels;
    return height > LEAST_PANEL_HEIGHT ? height : LEAST_PANEL_HEIGHT;
}

/* With the first `skipped` rows of each panel left out. */
static value_survey survey_rows(const timeline *line, size_t skipped, bool has_minima) {
    value_survey survey = EMPTY_SURVEY;
    for (size_t column = 0; column < line->used_columns; column++) {
        for (size_t row = 0; row < line->rows.count * line->rows.panels; row++) {
            if (row % line->rows.count < skipped) continue;
            const extent found =
                timeline_extent(line, (share){column, column + 1}, (share){row, row + 1});
            survey_add(&survey, found.high);
            if (has_minima) survey_add(&survey, found.low);
        }
    }
    return survey;
}

/* A pixel shows its greatest value, or with two hues the one furthest from 0. A cepstrum's first
 * term is the overall level, which would leave the others no colours. */
static shading choose_shading(const subject *what, const timeline *line) {
    const value_kind kind = what->values.kind;
    const value_survey all = survey_rows(line, kind == VALUES_CEPSTRUM, true);
    shading shades = shading_for(kind, &all);
    if (!shades.is_diverging) {
        const value_survey maxima = survey_rows(line, 0, false);
        return shading_by_level(kind, &maxima);
    }
    shades.values = timeline_range(line, (share){.end = line->rows.count * line->rows.panels});
    return shades;
}

static rgb color_at(const void *source, size_t x, size_t y) {
    const panel *image = source;
    const timeline *line = image->line;
    share rows = share_of(image->height - 1 - y, image->height, line->rows.count);
    rows.first += image->first_row;
    rows.end += image->first_row;
    const extent found = timeline_extent(line, share_of(x, image->width, line->used_columns), rows);
    if (extent_is_empty(found)) return gap_color;
    const double value = image->shades.is_diverging ? extent_peak(found) : found.high;
    return image->map[shade_of(&image->shades, value)];
}

void draw_spectrogram(page *sheet, const subject *what, const timeline *line) {
    const frame_rows *rows = &line->rows;
    panel image = {.line = line,
                   .height = spectrogram_panel_height(rows),
                   .shades = choose_shading(what, line)};
    shading_fill_map(&image.shades, image.map);
    short_text room;
    const double height = (double)image.height;
    const double above =
        (double)PANEL_GAP + (*subject_panel_name(what, rows, 0, &room) ? caption_height : 0);
    const double all_height = (double)rows->panels * (above + height) - above;
    const ticks up = subject_band_ticks(what, rows, ticks_up(height));
    const double axis_width = left_axis_width(sheet, &up);
    const double bar_width = color_bar_width(sheet, &image.shades, subject_unit(what), all_height);
    const double top =
        title_begin_page(sheet, &what->format->origin, above + all_height + axis_height);

    const box all = {.left = (double)PAGE_MARGIN + axis_width,
                     .top = top + above,
                     .width = PAGE_WIDTH - 2 * PAGE_MARGIN - axis_width - bar_width,
                     .height = all_height};
    image.width = (size_t)all.width;
    for (size_t i = 0; i < rows->panels; i++) {
        const box plot = {all.left, all.top + (double)i * (above + height), all.width, height};
        image.first_row = i * rows->count;
        page_paint(sheet, plot, color_at, &image);
        page_outline(sheet, plot);
        draw_left_axis(sheet, plot, &up, axis_width);
        draw_caption(sheet, plot, subject_panel_name(what, rows, i, &room), "");
    }
    const ticks across = ticks_of_time(what->format, line->frames, ticks_across(all.width));
    draw_bottom_axis(sheet, all, &across);
    draw_color_bar(sheet, all, &image.shades, subject_unit(what));
}
