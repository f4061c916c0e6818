/* Lends threads to a stream. They are started for each call and run no Python, so they cannot be
 * upset by Ctrl-C, a fork or the interpreter's shutdown. */
#include "binding.h"

#include <pythread.h>

typedef struct share {
    pp_task *task;
    void *work;
    int index;
    PyThread_type_lock busy; /* NULL unless another thread has the task */
} share;

static void run_share(void *argument) {
    const share *mine = argument;
    mine->task(mine->work, mine->index);
    PyThread_release_lock(mine->busy);
}

static void start(share *mine) {
    mine->busy = PyThread_allocate_lock();
    if (!mine->busy) return;
    PyThread_acquire_lock(mine->busy, WAIT_LOCK);
    if (PyThread_start_new_thread(run_share, mine) != (unsigned long)-1) return;
    PyThread_release_lock(mine->busy);
    PyThread_free_lock(mine->busy);
    mine->busy = NULL;
}

void share_among_threads(void *host, pp_task *task, void *work, int count) {
    share shares[PP_MAX_WORKERS];
    (void)host;
    for (int i = 0; i < count; i++) {
        shares[i] = (share){.task = task, .work = work, .index = i};
        if (i > 0) start(&shares[i]);
    }
    for (int i = 0; i < count; i++) {
        if (!shares[i].busy) task(work, i);
    }
    for (int i = 0; i < count; i++) {
        if (!shares[i].busy) continue;
        PyThread_acquire_lock(shares[i].busy, WAIT_LOCK);
        PyThread_release_lock(shares[i].busy);
        PyThread_free_lock(shares[i].busy);
    }
}
