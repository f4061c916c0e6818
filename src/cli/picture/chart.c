#include "picture/chart.h"

#include "picture/plots.h"
#include "picture/title.h"

enum { MOST_NAMED_ROWS = 32, MOST_PANELS = 8, MOST_PROFILE_ROWS = 16384 };

/* At least half of them are in use, which leaves one for each pixel of a spectrogram, and several
 * for each of a line. */
enum { SPECTROGRAM_COLUMNS = 2048, LANE_COLUMNS = 8192 };

static bool has_few_cells(const frame_rows *rows) {
    return rows->band_cells == 1 &&
           rows->bands <= (rows->names ? MOST_NAMED_ROWS : MOST_CHANNEL_ROWS);
}

/* Otherwise the frame's axes are bands and channels. */
static bool is_grid(const subject *what, const frame_rows *rows) {
    if (rows->band_cells == 1 || what->values.is_from_stft) return false;
    return what->format->video.sampling || rows->band_cells > MOST_PANELS ||
           rows->bands <= MOST_CHANNEL_ROWS || rows->bands < 4 * rows->band_cells;
}

static bool open_timelines(chart *plot, frame_rows rows, failure *why) {
    if (rows.band_cells <= MOST_PANELS) rows.panels = rows.band_cells;
    if (!timeline_open(&plot->first, rows, 2, why)) return false;
    if (has_few_cells(&rows)) return timeline_open(&plot->all, rows, LANE_COLUMNS, why);
    const size_t height = spectrogram_panel_height(&rows);
    if (rows.count > height) rows.count = height;
    return timeline_open(&plot->all, rows, SPECTROGRAM_COLUMNS, why);
}

bool chart_open(chart *plot, const stream_format *format, failure *why) {
    *plot = (chart){0};
    if (!subject_open(&plot->what, format, why)) return false;
    const frame_rows rows = rows_describe(format, MOST_PROFILE_ROWS);
    const bool is_a_row = rows.are_planes ? rows_can_show(format) : rows.band_cells == 1;
    if (!is_a_row && stills_can_show(&plot->what)) {
        plot->film = stills_create(&plot->what, why);
        return plot->film != NULL;
    }
    if (!rows_can_show(format))
        return refuse(why, "these planes no longer make an image, and a chart shows only one; "
                           "pick it with --plane, as in --plane y");
    if (!is_grid(&plot->what, &rows)) return open_timelines(plot, rows, why);
    plot->heat = heat_map_create(&plot->what, why);
    return plot->heat != NULL;
}

void chart_close(chart *plot) {
    timeline_close(&plot->all);
    timeline_close(&plot->first);
    heat_map_destroy(plot->heat);
    stills_destroy(plot->film);
    subject_close(&plot->what);
}

void chart_add(chart *plot, const frame_block *block) {
    if (plot->film) {
        stills_add(plot->film, block);
    } else if (plot->heat) {
        heat_map_add(plot->heat, block);
    } else {
        frame_block first = *block;
        first.frames = plot->frames == 0;
        timeline_add(&plot->first, &first);
        timeline_add(&plot->all, block);
    }
    plot->frames += (int64_t)block->frames;
}

static void draw(page *sheet, const chart *plot) {
    const subject *what = &plot->what;
    if (plot->frames == 0) {
        const double top = title_begin_page(sheet, &what->format->origin, 2 * line_height);
        page_write(sheet, TEXT_FAINT, ANCHOR_START, PAGE_MARGIN, top + line_height,
                   "The result has no frames.");
    } else if (plot->film) {
        stills_draw(sheet, plot->film);
    } else if (plot->heat) {
        heat_map_draw(sheet, plot->heat);
    } else if (plot->frames == 1) {
        (has_few_cells(&plot->first.rows) ? draw_bars : draw_profile)(sheet, what, &plot->first);
    } else {
        (has_few_cells(&plot->all.rows) ? draw_lanes : draw_spectrogram)(sheet, what, &plot->all);
    }
}

const char *chart_write(const chart *plot, bool as_svg, FILE *file) {
    page sheet;
    short_text room;
    page_open(&sheet, as_svg);
    draw(&sheet, plot);
    return page_finish(&sheet, title_in_full(&plot->what.format->origin, &room), file);
}
