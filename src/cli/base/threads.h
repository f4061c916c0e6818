/* The threads that the program lends to its streams. They are OpenMP's. */
#ifndef CLI_BASE_THREADS_H
#define CLI_BASE_THREADS_H

#include <pulsepool/stream.h>

/* False if the compiler had no OpenMP. */
bool has_threads(void);

pp_parallel_for run_in_parallel;

#endif
