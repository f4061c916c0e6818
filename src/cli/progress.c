#include "progress.h"

#include "base/clock.h"
#include "picture/terminal.h"

#include <math.h>
#include <unistd.h>

enum { BAR_COLUMNS = 24 };

static const double first_draw_seconds = 0.5, redraw_seconds = 0.1;

void progress_start(progress *bar, bool terminal_is_free) {
    *bar = (progress){.enabled = isatty(STDERR_FILENO) && terminal_is_free};
    bar->start_seconds = now_seconds();
    bar->next_seconds = bar->start_seconds + first_draw_seconds;
}

static short_text describe_duration(double seconds) {
    short_text out;
    long long whole = llround(fmin(seconds, 1e12));
    if (whole >= 3600)
        snprintf(out.text, sizeof out.text, "%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60,
                 whole % 60);
    else
        snprintf(out.text, sizeof out.text, "%lld:%02lld", whole / 60, whole % 60);
    return out;
}

static short_text describe_speed(const reader *in, double elapsed_seconds) {
    short_text out;
    double frames = (double)in->frames_read, rate = frame_rate(&in->format);
    if (rate > 0)
        snprintf(out.text, sizeof out.text, "%.20s done, %.1fx real time",
                 describe_duration(frames / rate).text, frames / rate / elapsed_seconds);
    else
        snprintf(out.text, sizeof out.text, "%.0f frames, %.0f frames/s", frames,
                 frames / elapsed_seconds);
    return out;
}

/* From 0 to 1; 0 if there is no telling. */
static double part_done(const reader *in) {
    if (in->format.length > 0) return (double)in->frames_read / (double)in->format.length;
    if (in->source.size > 0) return (double)source_offset(&in->source) / (double)in->source.size;
    return 0;
}

static void draw(const reader *in, double elapsed_seconds) {
    static const char full[BAR_COLUMNS + 1] = "########################";
    double part = fmin(part_done(in), 1);
    short_text speed = describe_speed(in, elapsed_seconds);
    char line[512];
    if (part > 0)
        snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  %s, %s left", BAR_COLUMNS,
                 (int)(part * BAR_COLUMNS), full, floor(100 * part), speed.text,
                 describe_duration(elapsed_seconds * (1 - part) / part).text);
    /* A line that wraps could not be drawn over. */
    fprintf(stderr, "\r%.*s" ERASE_REST, terminal_measure().columns - 1,
            part > 0 ? line : speed.text);
}

void progress_update(progress *bar, const reader *in) {
    if (!bar->enabled) return;
    double now = now_seconds();
    if (now < bar->next_seconds) return;
    draw(in, now - bar->start_seconds);
    bar->drawn = true;
    bar->next_seconds = now + redraw_seconds;
}

void progress_erase(progress *bar) {
    if (bar->drawn) fputs("\r" ERASE_REST, stderr);
    bar->drawn = false;
}
