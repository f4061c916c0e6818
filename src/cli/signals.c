#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { MAX_GUARDED_FILES = 4 };

static _Atomic(const char *) guarded_files[MAX_GUARDED_FILES];
static volatile sig_atomic_t deferring, interrupted;

static void on_signal(int number) {
    if (number == SIGINT && deferring && !interrupted) {
        interrupted = 1;
        return;
    }
    for (int i = 0; i < MAX_GUARDED_FILES; i++) {
        const char *path = guarded_files[i];
        if (path) unlink(path);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_unless_ignored(int number) {
    /* No SA_RESTART: Ctrl-C must wake a read from a silent pipe. */
    struct sigaction action = {.sa_handler = on_signal}, inherited;
    sigemptyset(&action.sa_mask);
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void signals_install(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    catch_unless_ignored(SIGINT);
    catch_unless_ignored(SIGTERM);
    catch_unless_ignored(SIGHUP);
}

void signals_defer_interrupt(void) {
    deferring = 1;
}

bool signals_interrupted(void) {
    return interrupted;
}

void signals_resume_interrupt(void) {
    if (interrupted) raise(SIGINT);
}

static void replace_guarded(const char *old_path, const char *new_path) {
    for (int i = 0; i < MAX_GUARDED_FILES; i++) {
        if (guarded_files[i] != old_path) continue;
        guarded_files[i] = new_path;
        return;
    }
}

void signals_guard_file(const char *path) {
    replace_guarded(NULL, path);
}

void signals_release_file(const char *path) {
    replace_guarded(path, NULL);
}
