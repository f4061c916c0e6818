#include "core/clock.h"

#include "core/support.h"

#include <stdlib.h>
#include <time.h>

/* A batch dwarfs a reading of the clock, yet is seldom interrupted. */
static const double SHORTEST_BATCH_NS = 200e3, LONGEST_BATCH_NS = 30e6;

enum { LEAST_REPLAYS = 7, MOST_REPLAYS = 501, LEAST_POSITIONS = 8 };

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double now_ns(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static double time_on(clockid_t clock, runner *r, size_t pulses) {
    const contender *engine = &r->engine;
    const char *in = r->next;
    double start = read_clock(clock);
    for (; pulses; pulses--) {
        engine->push(engine->state, in, r->out);
        in += r->pulse_bytes;
        if (in == r->end) in = r->first;
    }
    double elapsed = read_clock(clock) - start;
    r->next = in;
    return elapsed;
}

static double time_pulses(runner *r, size_t pulses) {
    return time_on(CLOCK_THREAD_CPUTIME_ID, r, pulses);
}

/* Pulses after which a pulse starts at the same place in a run of `frames`. */
static size_t period_pulses(const job *j, size_t frames) {
    return frames / common_divisor(frames, job_pulse(j));
}

runner runner_create(const job *j, contender engine, signal_pulses *signal, void *out) {
    const char *first = signal_data(signal, j, engine.planes);
    runner r = {engine,
                first,
                first,
                first + signal->timed_count * signal->pulse_bytes,
                signal->pulse_bytes,
                out,
                0};

    /* A batch spans whole strides and, time allowing, a whole window: work that is put off and
     * done in one go must not slip between two batches. */
    size_t stride = j->axes[0].stride, period = period_pulses(j, stride);
    size_t unit = period * job_pulse(j) <= 16 * larger(stride, job_pulse(j))
                      ? period
                      : 16 * divide_up(stride, job_pulse(j));
    size_t pulses = unit;
    double elapsed = time_pulses(&r, pulses);
    while (elapsed < SHORTEST_BATCH_NS)
        elapsed = time_pulses(&r, pulses *= 2);
    size_t affordable = (size_t)(LONGEST_BATCH_NS / elapsed * (double)pulses);
    r.batch = unit * divide_up(larger(pulses, smaller(job_warm_up_pulses(j), affordable)), unit);
    return r;
}

double runner_lap(runner *r) {
    time_pulses(r, divide_up(r->batch, 4));
    return time_pulses(r, r->batch) / (double)r->batch;
}

/* Single pulses are timed on the wall clock, which is read without a system call. */
static double clock_overhead_ns(runner *r) {
    double readings[MOST_REPLAYS];
    for (size_t i = 0; i < MOST_REPLAYS; i++)
        readings[i] = time_on(CLOCK_MONOTONIC, r, 0);
    return median(readings, MOST_REPLAYS);
}

double worst_over_median(const job *j, runner *ours, double seconds) {
    size_t cycle = larger(period_pulses(j, axis_span(j->axes)), job_warm_up_pulses(j));
    size_t positions = larger(2 * cycle, LEAST_POSITIONS), replays = 0;
    double *times = allocate(positions * MOST_REPLAYS * sizeof *times);
    double overhead = clock_overhead_ns(ours), deadline = now_ns() + seconds * 1e9;
    for (; replays < LEAST_REPLAYS || (replays < MOST_REPLAYS && now_ns() < deadline); replays++) {
        ours_reset(&ours->engine);
        ours->next = ours->first;
        time_on(CLOCK_MONOTONIC, ours, job_warm_up_pulses(j) + LEAST_POSITIONS);
        for (size_t p = 0; p < positions; p++)
            times[p * MOST_REPLAYS + replays] = time_on(CLOCK_MONOTONIC, ours, 1) - overhead;
    }
    for (size_t p = 0; p < positions; p++)
        times[p] = median(times + p * MOST_REPLAYS, replays);
    double middle = median(times, positions), worst = times[positions - 1];
    free(times);
    return worst / middle;
}
