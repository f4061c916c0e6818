/* Whole chains, each against the C that it would replace. */
#ifndef BENCH_WHOLE_JOBS_H
#define BENCH_WHOLE_JOBS_H

#include "core/contender.h"

enum { WHOLE_JOB_COUNT = 15, SPECTRA_JOB_COUNT = 22, SMALL_PUSH_JOB_COUNT = 10 };

/* X(operation, channels, pulse, taps) for pools of f32 on the blocks of a plug-in or a live
 * spectrogram. Their peer is compiled for each. */
/* clang-format off */
#define EACH_SMALL_PUSH(X)                                                                         \
    X(MAX, 1, 64, 16) X(MAX, 2, 32, 5) X(MAX, 2, 64, 240) X(MAX, 8, 128, 48) X(AVG, 1, 128, 1024)  \
    X(AVG, 2, 32, 100) X(AVG, 8, 16, 480) X(AVG, 40, 1, 8) X(AVG, 80, 4, 32) X(MAX, 257, 1, 5)
/* clang-format on */

typedef struct whole_job {
    job task;
    const peer *rival; /* NULL if this build lacks its library, or the peers are not in C */
} whole_job;

whole_job whole_job_at(size_t index);

/* Log-mel at other sizes and channel counts, in bulk and then at one hop a push. */
whole_job spectra_job_at(size_t index);

whole_job small_push_job_at(size_t index);

#endif
