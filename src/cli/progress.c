#include "progress.h"

#include "base/clock.h"
#include "picture/terminal.h"

#include <math.h>
#include <unistd.h>

enum { BAR_COLUMNS = 24 };

static const double first_draw_seconds = 0.5, redraw_seconds = 0.1;

void progress_start(progress *bar, int run_count) {
    *bar = (progress){.run_count = run_count, .start_seconds = now_seconds()};
}

void progress_show(progress *bar) {
    /* The wait for a pipe's copy says nothing of the speed from here on. */
    if (bar->run == 0) bar->start_seconds = now_seconds();
    bar->enabled = isatty(STDERR_FILENO);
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

/* A frame counts as done once every pass has read it. */
static short_text describe_speed(const progress *bar, const inputs *in, double elapsed_seconds) {
    short_text out;
    const double earlier = bar->pass > 0 ? (double)bar->pass * (double)in->most_frames : 0;
    const double frames = (earlier + (double)in->frames_read) / (double)bar->pass_count;
    const double rate = frame_rate(&in->readers[0].format);
    if (bar->run_count > 1)
        snprintf(out.text, sizeof out.text, "input %d of %d", bar->run + 1, bar->run_count);
    else if (rate > 0)
        snprintf(out.text, sizeof out.text, "%.20s done, %.1fx real time",
                 describe_duration(frames / rate).text, frames / rate / elapsed_seconds);
    else
        snprintf(out.text, sizeof out.text, "%.0f frames, %.0f frames/s", frames,
                 frames / elapsed_seconds);
    return out;
}

/* From 0 to 1; 0 if there is no telling. */
static double part_of_pass(const inputs *in) {
    const source *bytes = &in->readers[0].source;
    if (inputs_length(in) > 0) return (double)in->frames_read / (double)inputs_length(in);
    const double expected = in->readers[0].expected_seconds * frame_rate(&in->readers[0].format);
    if (expected > 0) return (double)in->frames_read / expected;
    return bytes->size > 0 ? (double)source_offset(bytes) / (double)bytes->size : 0;
}

static void draw(const progress *bar, const inputs *in, double elapsed_seconds) {
    static const char full[BAR_COLUMNS + 1] = "########################";
    const double part_of_run =
        ((double)bar->pass + fmin(part_of_pass(in), 1)) / (double)bar->pass_count;
    const double part = (bar->run + part_of_run) / bar->run_count;
    short_text speed = describe_speed(bar, in, elapsed_seconds);
    char line[512];
    if (part > 0)
        snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  %s, %s left", BAR_COLUMNS,
                 (int)(part * (double)BAR_COLUMNS), full, floor(100 * part), speed.text,
                 describe_duration(elapsed_seconds * (1 - part) / part).text);
    /* A line that wraps could not be drawn over. */
    fprintf(stderr, "\r%.*s" ERASE_REST, terminal_measure().columns - 1,
            part > 0 ? line : speed.text);
}

void progress_update(progress *bar, const inputs *in) {
    if (!bar->enabled) return;
    double now = now_seconds();
    if (now < bar->next_seconds || now < bar->start_seconds + first_draw_seconds) return;
    draw(bar, in, now - bar->start_seconds);
    bar->drawn = true;
    bar->next_seconds = now + redraw_seconds;
}

void progress_hide(progress *bar) {
    if (bar->drawn) {
        fputs("\r" ERASE_REST, stderr);
        bar->next_seconds = 0; /* so that it is back at once with the next input */
    }
    bar->enabled = bar->drawn = false;
}
