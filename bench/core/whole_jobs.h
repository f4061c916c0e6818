/* Whole chains, each against the C that it would replace. */
#ifndef BENCH_WHOLE_JOBS_H
#define BENCH_WHOLE_JOBS_H

#include "core/contender.h"

enum { WHOLE_JOB_COUNT = 4, SPECTRA_JOB_COUNT = 22 };

typedef struct whole_job {
    job task;
    const peer *rival; /* NULL if this build lacks its library */
} whole_job;

whole_job whole_job_at(size_t index);

/* Log-mel at other sizes and channel counts, in bulk and then at one hop a push. */
whole_job spectra_job_at(size_t index);

#endif
