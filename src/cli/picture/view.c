#include "picture/view.h"

#include "base/allocate.h"
#include "base/clock.h"
#include "picture/rows.h"
#include "picture/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { KEPT_COLUMNS = 1024, MOST_COLUMNS_PER_SECOND = 50, DRAWS_PER_SECOND = 25 };

/* A bar spans 60 dB, in three steps of a factor of ten, and shows its recent peak for a second. */
enum { BAR_STEPS = 3, STEP_DECIBELS = 20, PEAK_HOLD_SECONDS = 1, BAR_LABEL_COLUMNS = 14 };

struct view {
    terminal screen;
    stream_format format;
    frame_rows rows;
    rgb map[SHADES];
    extent *columns; /* a ring */
    int64_t frames, frames_per_column;
    double loudest_decibels, next_draw_seconds;
};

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
    shown->frames_per_column = (int64_t)fmax(1, ceil(frame_rate(format) / MOST_COLUMNS_PER_SECOND));
    fill_color_map(shown->map);
    if (rows_describe(&shown->rows, format, why))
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
    extent found;
    extents_clear(&found, 1);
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

static extent spectrogram_range(const view *shown, int columns) {
    extent values;
    extents_clear(&values, 1);
    for (int age = 0; age < columns; age++)
        for (size_t row = 0; row < shown->rows.count; row++)
            extent_include_finite(
                &values, recent_extent(shown, age, 1, (share){.first = row, .end = row + 1}).high);
    return shade_range(shown->rows.scale, values);
}

static void draw_spectrogram(view *shown, terminal_size size, extent range) {
    static const char plain[] = " .:-=+*#%@";
    size_t per_line = (size_t)terminal_dots_per_line(&shown->screen);
    size_t dots = per_line * (size_t)size.lines;
    for (size_t top = dots; top > 0; top -= per_line) {
        share upper_rows = share_of(top - 1, dots, shown->rows.count);
        share lower_rows = share_of(top - per_line, dots, shown->rows.count);
        start_line(shown);
        for (int age = size.columns - 1; age >= 0; age--) {
            value_scale scale = shown->rows.scale;
            int upper = shade_of(scale, range, recent_extent(shown, age, 1, upper_rows).high);
            int lower = shade_of(scale, range, recent_extent(shown, age, 1, lower_rows).high);
            terminal_paint(&shown->screen, shown->map[upper], shown->map[lower],
                           plain[upper * ((int)sizeof plain - 1) / SHADES]);
        }
    }
}

/* The greatest magnitude over the last `seconds`; NaN if there is none. */
static double recent_level(const view *shown, size_t row, double seconds) {
    double columns = seconds * frame_rate(&shown->format) / (double)shown->frames_per_column;
    extent found = recent_extent(shown, 0, (int64_t)fmax(1, ceil(columns)),
                                 (share){.first = row, .end = row + 1});
    if (found.low > found.high) return NAN;
    return shown->rows.scale == SCALE_DECIBELS ? found.high
                                               : fmaxf(fabsf(found.low), fabsf(found.high));
}

static double decibels_of(const view *shown, double level) {
    return shown->rows.scale == SCALE_DECIBELS ? level : 20 * log10(level);
}

/* The level at a bar's right end: 0 dB, or the loudest level so far rounded up to a whole step. */
static double top_decibels(const view *shown) {
    return STEP_DECIBELS * ceil(shown->loudest_decibels / STEP_DECIBELS);
}

static int bar_length(const view *shown, double level, int width) {
    double part =
        1 + (decibels_of(shown, level) - top_decibels(shown)) / (BAR_STEPS * STEP_DECIBELS);
    return part > 0 ? (int)lround(fmin(part, 1) * width) : 0;
}

static void draw_bar(view *shown, size_t row, int width) {
    double level = recent_level(shown, row, 1.5 / DRAWS_PER_SECOND);
    int length = bar_length(shown, level, width);
    int peak = bar_length(shown, recent_level(shown, row, PEAK_HOLD_SECONDS), width);
    start_line(shown);
    fprintf(shown->screen.file, "%2zu %*.3g ", row, BAR_LABEL_COLUMNS - 4, level);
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
    start_line(shown);
    for (int step = 0, used = 0; step <= BAR_STEPS; step++) {
        double decibels = top_decibels(shown) - (BAR_STEPS - step) * STEP_DECIBELS;
        bool is_decibels = shown->rows.scale == SCALE_DECIBELS;
        int end = BAR_LABEL_COLUMNS + step * width / BAR_STEPS;
        used += fprintf(shown->screen.file, "%*g", end - used,
                        is_decibels ? decibels : pow(10, decibels / 20));
    }
}

static void draw_bars(view *shown, terminal_size size) {
    for (size_t row = 0; row < shown->rows.count; row++) {
        double peak = decibels_of(shown, recent_level(shown, row, PEAK_HOLD_SECONDS));
        if (isfinite(peak)) shown->loudest_decibels = fmax(shown->loudest_decibels, peak);
    }
    int width = size.columns - BAR_LABEL_COLUMNS - 1, lines = 0;
    for (; lines < (int)shown->rows.count && lines < size.lines; lines++)
        draw_bar(shown, (size_t)lines, width);
    if (lines < size.lines && width > 0) draw_bar_scale(shown, width);
}

static void draw_heading(view *shown, int columns, extent range, const char *note) {
    double rate = frame_rate(&shown->format), frames = (double)shown->frames;
    char colors[64] = "", line[512];
    if (shown->rows.is_spectrum)
        snprintf(colors, sizeof colors, "%.3g to %.3g%s  ", (double)range.low, (double)range.high,
                 shown->rows.scale == SCALE_DECIBELS ? " dB" : "");
    snprintf(line, sizeof line, rate > 0 ? "%.1f s  %s  %s%s" : "%.0f frames  %s  %s%s",
             rate > 0 ? frames / rate : frames, describe_plane(&shown->format, 0).text, colors,
             note);
    fprintf(shown->screen.file, "%.*s" ERASE_REST, columns - 1, line);
}

static void draw_picture(view *shown, terminal_size size, const char *note) {
    extent range = spectrogram_range(shown, size.columns);
    draw_heading(shown, size.columns, range, note);
    size.lines--;
    if (shown->rows.is_spectrum)
        draw_spectrogram(shown, size, range);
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
    if (!shown->rows.is_spectrum) fputs("\033[J", shown->screen.file);
    terminal_show(&shown->screen);
    shown->next_draw_seconds = now_seconds() + 1.0 / DRAWS_PER_SECOND;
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
