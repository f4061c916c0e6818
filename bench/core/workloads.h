/* The single pools that have names. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "core/job.h"

enum { WORKLOAD_COUNT = 10, WINDOW_PAIR_COUNT = 12, SHORT_WINDOW = 1000, LONG_WINDOW = 100000 };

job workload_job(size_t index);

/* One of the jobs that show how the cost grows from SHORT_WINDOW to LONG_WINDOW. */
job window_job(size_t index, size_t kernel);

#endif
