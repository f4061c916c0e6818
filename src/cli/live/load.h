/* The share of real time that the audio callback takes. Input is lost when the callback falls
 * behind by the device's whole buffer. So the load is measured over spans of that length: a block
 * of a few frames costs more than it lasts, and does no harm. */
#ifndef CLI_LIVE_LOAD_H
#define CLI_LIVE_LOAD_H

typedef struct load_span {
    double busy_seconds, sound_seconds;
} load_span;

typedef struct load_meter {
    double span_seconds;
    load_span all, open, worst;
} load_meter;

void load_start(load_meter *load, double buffer_seconds);

/* Counts one callback. [real-time] */
void load_add(load_meter *load, load_span block);

/* All that there is, if that is less than one span. */
load_span load_worst(const load_meter *load);

/* 1 is all of real time. */
double load_of(load_span span);

#endif
