/* A seeded sample of the jobs that users bring. */
#ifndef BENCH_SWEEP_H
#define BENCH_SWEEP_H

#include "core/job.h"

/* Cell `index` of the sample. It depends on nothing else, so one cell can be run again alone. */
job sweep_job(unsigned seed, unsigned index);

#endif
