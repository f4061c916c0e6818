/* Times a contender's pushes. */
#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include "core/contender.h"
#include "core/signal.h"

/* A contender with its place in the signal. */
typedef struct runner {
    contender engine;
    const char *first, *next, *end;
    size_t pulse_bytes;
    void *out;
    size_t batch; /* pulses between two readings of the clock */
} runner;

/* This thread's processor time, which leaves out the spells when other programs had the core. */
double now_ns(void);

/* `engine` is warm. The runner borrows `signal` and `out`. */
runner runner_create(const job *j, contender engine, signal_pulses *signal, void *out);

/* Nanoseconds per pulse over one batch, after some untimed pulses have refilled the caches. */
double runner_lap(runner *r);

/* Our slowest pulse over our median one. The stream is replayed for about `seconds`, and each
 * position in it counts with its median time, so that the machine's noise drops out. */
double worst_over_median(const job *j, runner *ours, double seconds);

#endif
