/* Round numbers along an axis. */
#ifndef CLI_PICTURE_TICKS_H
#define CLI_PICTURE_TICKS_H

#include "base/format.h"
#include "picture/extent.h"

enum { MOST_TICKS = 64 };

typedef struct tick {
    double place; /* from 0 at the axis's start to 1 at its end */
    char text[40];
} tick;

/* In rising order. The functions that give them aim for `most`, or somewhat fewer. */
typedef struct ticks {
    const char *name; /* of the axis; "" for none */
    int count;
    tick at[MOST_TICKS];
} ticks;

/* The first of 1, 2, 5, 10, 20... times a power of ten that is at least `least`. */
double round_step(double least);

ticks ticks_linear(extent range, int most);

/* Powers of ten, on a logarithmic axis. */
ticks ticks_of_decades(extent range, int most);

/* Over `frames` frames: in seconds, minutes or hours, or in input frames if there is no rate. */
ticks ticks_of_time(const stream_format *format, int64_t frames, int most);

/* These mark the middles of `count` cells, which fill the axis. `names` may be NULL. */
ticks ticks_of_cells(size_t count, const char *const *names, int most);
ticks ticks_of_frequencies(const double *hertz, size_t count, int most);

/* To four digits, or more if it is a whole number. */
short_text describe_value(double value);

/* When a frame starts, as "1.25 s" or "1:02:03". */
short_text describe_time(const stream_format *format, int64_t frame);

#endif
