#include "picture/ticks.h"

#include "base/failure.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 3600, MOST_CLOCK_HOURS = 1000 };
static const double most_plain_seconds = 180;

/* Of a step: a tick this near to an end of its axis is on it. */
static const double slack = 1e-9;

/* The next round number is no double. */
static const double greatest_step = 1e308;

PRINTF_LIKE(3, 4) static void add_tick(ticks *axis, double place, const char *format, ...) {
    if (axis->count == MOST_TICKS) return;
    tick *added = &axis->at[axis->count++];
    added->place = place;
    va_list arguments;
    va_start(arguments, format);
    const int bytes = vsnprintf(added->text, sizeof added->text, format, arguments);
    va_end(arguments);
    if (bytes >= (int)sizeof added->text) memcpy(added->text + sizeof added->text - 4, "...", 4);
}

static int exponent_of(double value) {
    return (int)floor(log10(value) + slack);
}

double round_step(double least) {
    least = fmin(least, greatest_step);
    const double power = pow(10, exponent_of(least)), leading = least / power - slack;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/* With the digits that tell it from its neighbours, among values up to `size`. */
static void add_number(ticks *axis, double place, double value, double step, double size) {
    const int last_digit = exponent_of(step), digits = exponent_of(size) - last_digit + 1;
    if (value == 0)
        add_tick(axis, place, "0");
    else if (size >= 1e-3 && (size < 1e7 || digits > 7) && size < 1e15)
        add_tick(axis, place, "%.*f", last_digit < 0 ? -last_digit : 0, value);
    else
        add_tick(axis, place, "%.*e", digits > 1 ? digits - 1 : 0, value);
}

static ticks ticks_by_step(extent range, double step) {
    ticks axis = {.name = ""};
    const double first = ceil(range.low / step - slack), last = floor(range.high / step + slack);
    for (int i = 0; i < MOST_TICKS && first + i <= last; i++) {
        const double value = (first + i) * step;
        add_number(&axis, extent_place(range, value), value, step, fabs(extent_peak(range)));
    }
    return axis;
}

ticks ticks_linear(extent range, int most) {
    double step = round_step(range.high / most - range.low / most);
    while (floor(range.high / step + slack) - ceil(range.low / step - slack) < 1)
        step = round_step(step * 0.4); /* one tick would give no scale */
    return ticks_by_step(range, step);
}

ticks ticks_of_decades(extent range, int most) {
    ticks axis = {.name = ""};
    const extent powers = {.low = log10(range.low), .high = log10(range.high)};
    const int step = (int)ceil((powers.high - powers.low) / most);
    for (int power = (int)ceil(powers.low); power <= powers.high; power++) {
        if (power % step != 0) continue;
        if (abs(power) <= 3)
            add_tick(&axis, extent_place(powers, power), "%g", pow(10, power));
        else
            add_tick(&axis, extent_place(powers, power), "1e%d", power);
    }
    return axis;
}

static short_text describe_clock(double seconds, bool has_hours) {
    const int whole = (int)seconds;
    short_text out;
    if (has_hours)
        snprintf(out.text, sizeof out.text, "%d:%02d:%02d", whole / HOUR, whole % HOUR / MINUTE,
                 whole % MINUTE);
    else
        snprintf(out.text, sizeof out.text, "%d:%02d", whole / MINUTE, whole % MINUTE);
    return out;
}

static bool suits_clock(double seconds) {
    return seconds > most_plain_seconds && seconds < MOST_CLOCK_HOURS * HOUR;
}

static int clock_step(double least) {
    static const int steps[] = {15, 30, 60, 120, 300, 600, 900, 1800};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i] >= least) return steps[i];
    return HOUR * (int)round_step(fmax(least / (double)HOUR, 1));
}

ticks ticks_of_time(const stream_format *format, int64_t frames, int most) {
    const double rate = frame_rate(format);
    const extent span = {.high = (double)frames * (rate > 0 ? 1 / rate : (double)format->stride)};
    ticks axis = {0};
    if (rate > 0 && suits_clock(span.high)) {
        const int step = clock_step(span.high / most);
        const bool has_hours = span.high >= (double)HOUR;
        for (int seconds = 0; seconds <= span.high + slack; seconds += step)
            add_tick(&axis, seconds / span.high, "%s", describe_clock(seconds, has_hours).text);
        axis.name = has_hours ? "time (h:min:s)" : "time (min:s)";
        return axis;
    }
    axis = ticks_by_step(span, fmax(round_step(span.high / most), rate > 0 ? 0 : 1));
    axis.name = rate > 0 ? "time (s)" : "input frames";
    return axis;
}

static double middle_of(double cell, size_t count) {
    return (cell + 0.5) / (double)count;
}

ticks ticks_of_cells(size_t count, const char *const *names, int most) {
    ticks axis = {.name = ""};
    const double least = fmax((double)count / fmin(most, MOST_TICKS), 1);
    const size_t step = (size_t)(names ? ceil(least) : round_step(least));
    for (size_t cell = 0; cell < count; cell += step) {
        if (names)
            add_tick(&axis, middle_of((double)cell, count), "%s", names[cell]);
        else
            add_tick(&axis, middle_of((double)cell, count), "%zu", cell);
    }
    return axis;
}

/* The cells that have a frequency, which are neighbours. */
typedef struct spectrum {
    const double *hertz;
    size_t count, first, last;
} spectrum;

static double place_of_hertz(const spectrum *cells, double value) {
    size_t below = cells->first;
    while (below + 1 < cells->last && cells->hertz[below + 1] < value)
        below++;
    const extent between = {.low = cells->hertz[below], .high = cells->hertz[below + 1]};
    return middle_of((double)below + extent_place(between, value), cells->count);
}

static int compare_places(const void *a, const void *b) {
    const double left = ((const tick *)a)->place, right = ((const tick *)b)->place;
    return (left > right) - (left < right);
}

/* For a mel scale: the roundest numbers first, each where there is still room. */
static ticks ticks_on_curve(const spectrum *cells, extent range, int most) {
    static const double leading[] = {1, 2, 5, 3, 4, 1.5, 7};
    ticks axis = {0};
    for (size_t i = 0; i < COUNT_OF(leading); i++) {
        for (int power = exponent_of(range.high); power >= exponent_of(range.high) - 3; power--) {
            const double value = leading[i] * pow(10, power);
            if (value < range.low || value > range.high) continue;
            const double place = place_of_hertz(cells, value);
            bool has_room = true;
            for (int other = 0; other < axis.count; other++)
                has_room &= fabs(place - axis.at[other].place) >= (i < 3 ? 0.6 : 0.9) / most;
            if (has_room) add_tick(&axis, place, "%.10g", value);
        }
    }
    qsort(axis.at, (size_t)axis.count, sizeof(tick), compare_places);
    return axis;
}

static ticks ticks_between_cells(const spectrum *cells, int most) {
    const extent range = {.low = cells->hertz[cells->first], .high = cells->hertz[cells->last]};
    const double lowest_gap = cells->hertz[cells->first + 1] - range.low;
    const double highest_gap = range.high - cells->hertz[cells->last - 1];
    if (highest_gap > 2 * lowest_gap && range.high > 5 * range.low)
        return ticks_on_curve(cells, range, most);
    ticks axis = ticks_linear(range, most);
    for (tick *mark = axis.at; mark < axis.at + axis.count; mark++)
        mark->place = place_of_hertz(cells, range.low + mark->place * (range.high - range.low));
    return axis;
}

ticks ticks_of_frequencies(const double *hertz, size_t count, int most) {
    spectrum cells = {.hertz = hertz, .count = count, .last = count - 1};
    while (cells.first < cells.last && isnan(hertz[cells.first]))
        cells.first++;
    while (cells.last > cells.first && isnan(hertz[cells.last]))
        cells.last--;
    ticks axis = {0};
    if (cells.last - cells.first >= (size_t)most) {
        axis = ticks_between_cells(&cells, most);
    } else {
        for (size_t cell = cells.first; cell <= cells.last && !isnan(hertz[cell]); cell++)
            add_tick(&axis, middle_of((double)cell, count), "%s", describe_value(hertz[cell]).text);
    }
    axis.name = "frequency (Hz)";
    return axis;
}

short_text describe_value(double value) {
    if (isnan(value)) return (short_text){"NaN"};
    short_text out;
    const bool is_whole = fabs(value) >= 1000 && fabs(value) < 1e12;
    snprintf(out.text, sizeof out.text, is_whole ? "%.0f" : "%.4g", value == 0 ? 0 : value);
    return out;
}

short_text describe_time(const stream_format *format, int64_t frame) {
    const double rate = frame_rate(format), seconds = rate > 0 ? (double)frame / rate : 0;
    if (suits_clock(seconds)) return describe_clock(seconds, seconds >= (double)HOUR);
    short_text out;
    if (rate > 0)
        snprintf(out.text, sizeof out.text, "%.4g s", seconds);
    else
        snprintf(out.text, sizeof out.text, "frame %.0f", (double)frame * (double)format->stride);
    return out;
}
