/* A job's input, laid out pulse by pulse before any clock starts. */
#ifndef BENCH_SIGNAL_H
#define BENCH_SIGNAL_H

#include "core/job.h"

/* More channels than this are bins of a spectrum, which nobody holds in separate buffers. */
enum { MOST_PLANES = 64 };

typedef struct signal_pulses {
    char *copies[MOST_PLANES + 1]; /* by their number of planes */
    size_t pulse_bytes;
    size_t count;
    /* Timing loops over the first few, since a live host hands over a buffer that is in cache. */
    size_t timed_count;
} signal_pulses;

/* Reads `folder`/RECORDING.raw, or audio.raw (mono f32), going round if it is short. With no
 * folder, a made-up sound stands in for them all. */
signal_pulses signal_create(const job *j, const char *folder, size_t least_pulses);
void signal_destroy(signal_pulses *s);

/* Every pulse, one after another. A copy in planes is made when it is first asked for. */
const char *signal_data(signal_pulses *s, const job *j, size_t planes);

double cell_value(pp_dtype dtype, const void *cells, size_t index);

#endif
