#include "picture/view.h"

#include "base/allocate.h"
#include "base/clock.h"
#include "picture/rows.h"
#include "picture/shading.h"
#include "picture/terminal.h"
#include "picture/text.h"
#include "picture/ticks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_COLUMNS = 1024, MOST_ROWS = 256 };
static const double most_columns_per_second = 50, draws_per_second = 25;

/* A bar spans 60 dB, in three steps of a factor of ten, and shows its recent peak for a second. */
enum { BAR_STEPS = 3, PEAK_HOLD_SECONDS = 1 };
static const double step_decibels = 20;
enum { NUMBER_COLUMNS = 10, LEAST_NAME_COLUMNS = 2, MOST_NAME_COLUMNS = 20 };

struct view {
    terminal screen;
    stream_format format;
    meaning values;
    frame_rows rows;
    bool is_spectrum; /* otherwise, each row has a bar */
    int name_columns;
    rgb map[SHADES];
    extent *columns; /* a ring */
    int64_t frames, frames_per_column;
    extent reached; /* by the bars so far, as position_of gives it */
    double next_draw_seconds;
};

static bool describe_rows(view *shown, failure *why) {
    const stream_format *format = &shown->format;
    const frame_rows *rows = &shown->rows;
    shown->rows = rows_describe(format, MOST_ROWS);
    shown->is_spectrum = rows->band_cells > 1 || rows->bands > MOST_CHANNEL_ROWS;
    shown->name_columns = LEAST_NAME_COLUMNS;
    for (size_t row = 0; rows->names && row < rows->count; row++) {
        const int columns = (int)strnlen(rows->names[row], MOST_NAME_COLUMNS);
        if (columns > shown->name_columns) shown->name_columns = columns;
    }
    if (!rows_can_show(format) || (format->video.sampling && rows->band_cells > 1))
        return refuse(why, "'--view' shows levels or spectra over time, not video. Pool it to a "
                           "number, as with 'avg k=1,all,all'; or give -o x.png in its place");
    return meaning_find(&shown->values, &format->origin, why);
}

view *view_create(const stream_format *format, failure *why) {
    if (!isatty(message_descriptor())) {
        failure_set(why, FAILURE_USAGE,
                    "'--view' draws on standard error, which is no terminal; for a picture in a "
                    "file, give -o x.png");
        return NULL;
    }
    view *shown = allocate(1, sizeof *shown, "the view", why);
    if (!shown) return NULL;
    shown->format = *format;
    shown->frames_per_column = (int64_t)fmax(1, ceil(frame_rate(format) / most_columns_per_second));
    fill_color_map(shown->map);
    shown->reached = NO_EXTENT;
    if (describe_rows(shown, why))
        shown->columns =
            allocate(KEPT_COLUMNS * shown->rows.count, sizeof(extent), "the view", why);
    if (shown->columns && (terminal_open(&shown->screen) || fail(why, "cannot open the terminal")))
        return shown;
    view_destroy(shown, false);
    return NULL;
}

static extent *column_at(const view *shown, int64_t column) {
    return shown->columns + (size_t)(column % KEPT_COLUMNS) * shown->rows.count;
}

void view_add(view *shown, const frame_block *block) {
    for (size_t frame = 0; frame < block->frames; frame++, shown->frames++) {
        extent *column = column_at(shown, shown->frames / shown->frames_per_column);
        if (shown->frames % shown->frames_per_column == 0) extents_clear(column, shown->rows.count);
        rows_include(&shown->rows, block, frame, column);
    }
}

/* The extent of `rows` over `count` columns, going back in time from the one that is `age` columns
 * older than the newest. */
static extent recent_extent(const view *shown, int64_t age, int64_t count, share rows) {
    int64_t newest = (shown->frames + shown->frames_per_column - 1) / shown->frames_per_column - 1;
    extent found = NO_EXTENT;
    for (int64_t back = age; back < age + count && back <= newest && back < KEPT_COLUMNS; back++)
        for (size_t row = rows.first; row < rows.end; row++)
            found = extent_join(found, column_at(shown, newest - back)[row]);
    return found;
}

/* Lines are drawn over, since erasing them first would flicker. */
static void start_line(view *shown) {
    terminal_stop_painting(&shown->screen);
    fputc('\n', shown->screen.file);
}

static shading choose_shading(const view *shown, int columns) {
    value_survey survey = EMPTY_SURVEY;
    for (int age = 0; age < columns; age++)
        for (size_t row = 0; row < shown->rows.count; row++)
            survey_add(&survey,
                       recent_extent(shown, age, 1, (share){.first = row, .end = row + 1}).high);
    return shading_by_level(shown->values.kind, &survey);
}

static void draw_spectrogram(view *shown, terminal_size size, const shading *shades) {
    static const char plain[] = " .:-=+*#%@";
    size_t per_line = (size_t)terminal_dots_per_line(&shown->screen);
    size_t dots = per_line * (size_t)size.lines;
    for (size_t top = dots; top > 0; top -= per_line) {
        share upper_rows = share_of(top - 1, dots, shown->rows.count);
        share lower_rows = share_of(top - per_line, dots, shown->rows.count);
        start_line(shown);
        for (int age = size.columns - 1; age >= 0; age--) {
            int upper = shade_of(shades, recent_extent(shown, age, 1, upper_rows).high);
            int lower = shade_of(shades, recent_extent(shown, age, 1, lower_rows).high);
            terminal_paint(&shown->screen, shown->map[upper], shown->map[lower],
                           plain[upper * ((int)sizeof plain - 1) / SHADES]);
        }
    }
}

/* The value with the longest bar over the last `seconds`, sign and all; NaN if there is none. */
static double recent_level(const view *shown, size_t row, double seconds) {
    double columns = seconds * frame_rate(&shown->format) / (double)shown->frames_per_column;
    extent found = recent_extent(shown, 0, (int64_t)fmax(1, ceil(columns)),
                                 (share){.first = row, .end = row + 1});
    if (extent_is_empty(found)) return NAN;
    return is_logarithmic(shown->values.kind) ? found.high : extent_peak(found);
}

/* Bars are even in this: a logarithm as it is, and anything else in decibels of its magnitude. */
static double position_of(const view *shown, double level) {
    return is_logarithmic(shown->values.kind) ? level : 20 * log10(fabs(level));
}

/* The positions at a bar's ends. In decibels it ends at 0, or at the first whole step that holds
 * all levels so far. Logarithms in another unit get round steps that hold them all. */
static extent bar_range(const view *shown) {
    const bool has_unit = shown->values.kind != VALUES_LOGARITHMS;
    const extent reached = extent_opened(shown->reached);
    const double step =
        has_unit ? step_decibels
                 : round_step(reached.high / (BAR_STEPS - 1) - reached.low / (BAR_STEPS - 1));
    const double top = step * ceil((has_unit ? fmax(shown->reached.high, 0) : reached.high) / step);
    return (extent){.low = top - (double)BAR_STEPS * step, .high = top};
}

static int bar_length(const view *shown, double level, int width) {
    double part = extent_place(bar_range(shown), position_of(shown, level));
    return part > 0 ? (int)lround(fmin(part, 1) * width) : 0;
}

static int label_columns(const view *shown) {
    return shown->name_columns + NUMBER_COLUMNS + 2;
}

static void draw_bar(view *shown, size_t row, int width) {
    double level = recent_level(shown, row, 1.5 / draws_per_second);
    int length = bar_length(shown, level, width);
    int peak = bar_length(shown, recent_level(shown, row, PEAK_HOLD_SECONDS), width);
    start_line(shown);
    if (shown->rows.names) {
        const char *name = shown->rows.names[row];
        fprintf(shown->screen.file, "%-*s", shown->name_columns,
                text_clean(name, strnlen(name, MOST_NAME_COLUMNS)).text);
    } else {
        fprintf(shown->screen.file, "%*zu", shown->name_columns, row);
    }
    fprintf(shown->screen.file, " %*.3g ", NUMBER_COLUMNS, level);
    for (int x = 0; x < width; x++) {
        bool is_lit = x < length || x == peak - 1;
        rgb color =
            shown->map[is_lit ? SHADES / 3 + x * (SHADES - SHADES / 3) / width : SHADES / 10];
        rgb below = terminal_dots_per_line(&shown->screen) == 2 ? shown->map[0] : color;
        terminal_paint(&shown->screen, color, below, (char)(x < length ? '#' : is_lit ? '|' : '.'));
    }
    terminal_stop_painting(&shown->screen);
    fputs(ERASE_REST, shown->screen.file);
}

static void draw_bar_scale(view *shown, int width) {
    const extent range = bar_range(shown);
    const double step_size = (range.high - range.low) / (double)BAR_STEPS;
    start_line(shown);
    for (int step = 0, used = 0; step <= BAR_STEPS; step++) {
        double position = step_size * (round(range.low / step_size) + step);
        int end = label_columns(shown) + step * width / BAR_STEPS;
        used += fprintf(shown->screen.file, "%*g", end - used,
                        is_logarithmic(shown->values.kind) ? position : pow(10, position / 20));
    }
}

static void draw_bars(view *shown, terminal_size size) {
    for (size_t row = 0; row < shown->rows.count; row++)
        extent_include_finite(&shown->reached,
                              position_of(shown, recent_level(shown, row, PEAK_HOLD_SECONDS)));
    int width = size.columns - label_columns(shown) - 1, lines = 0;
    for (; lines < (int)shown->rows.count && lines < size.lines; lines++)
        draw_bar(shown, (size_t)lines, width);
    if (lines < size.lines && width > 0) draw_bar_scale(shown, width);
}

static void draw_heading(view *shown, int columns, extent range, const char *note) {
    double rate = frame_rate(&shown->format), frames = (double)shown->frames;
    char colors[64] = "", line[512];
    if (shown->is_spectrum)
        snprintf(colors, sizeof colors, "%.3g to %.3g%s  ", range.low, range.high,
                 shown->values.kind == VALUES_DECIBELS ? " dB" : "");
    snprintf(line, sizeof line, rate > 0 ? "%.1f s  %s  %s%s" : "%.0f frames  %s  %s%s",
             rate > 0 ? frames / rate : frames, describe_plane(&shown->format, 0).text, colors,
             note);
    fprintf(shown->screen.file, "%.*s" ERASE_REST, columns - 1, line);
}

static void draw_picture(view *shown, terminal_size size, const char *note) {
    const shading shades = choose_shading(shown, size.columns);
    draw_heading(shown, size.columns, shades.range, note);
    size.lines--;
    if (shown->is_spectrum)
        draw_spectrogram(shown, size, &shades);
    else
        draw_bars(shown, size);
    terminal_stop_painting(&shown->screen);
}

void view_draw(view *shown, const char *note) {
    if (now_seconds() < shown->next_draw_seconds) return;
    terminal_take(&shown->screen);
    draw_picture(shown, terminal_measure(), note);
    /* Erases what is below the bars. A spectrogram fills the screen and leaves the cursor on its
     * last character, which this would erase. */
    if (!shown->is_spectrum) fputs("\033[J", shown->screen.file);
    terminal_show(&shown->screen);
    shown->next_draw_seconds = now_seconds() + 1.0 / draws_per_second;
}

void view_destroy(view *shown, bool keeps_picture) {
    if (!shown) return;
    terminal_release(&shown->screen);
    if (keeps_picture) {
        terminal_size size = terminal_measure();
        size.lines -= size.lines > 1; /* for the shell's prompt */
        draw_picture(shown, size, "");
        fputc('\n', shown->screen.file);
    }
    terminal_close(&shown->screen);
    free(shown->columns);
    free(shown);
}
