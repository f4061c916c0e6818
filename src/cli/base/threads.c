#include "base/threads.h"

bool has_threads(void) {
#ifdef _OPENMP
    return true;
#else
    return false;
#endif
}

void run_in_parallel(void *host, pp_task *task, void *work, int count) {
    (void)host;
    /* A thread gets the same stripe each time, and finds its history in its own cache. */
#ifdef _OPENMP
#pragma omp parallel for num_threads(count) schedule(static)
#endif
    for (int index = 0; index < count; index++)
        task(work, index);
}
