#include "base/signals.h"

#include "base/clock.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* More than a run has outputs. */
enum { MAX_GUARDED_FILES = 16 };

/* `timeout` and some shells deliver one signal twice, and that must not count as a second. */
static const double echo_seconds = 1;

/* A handler may run on any thread. */
static _Atomic(const char *) guarded_files[MAX_GUARDED_FILES], terminal_enter, terminal_leave;
static _Atomic(const failure *) deadline_outcome;
static _Atomic double interrupt_seconds;
static atomic_bool deferring, recording;
static atomic_int interruption; /* the first signal that asked the work to stop; or 0 */
static pthread_t main_thread;

static void say(const char *text) {
    if (text && write(message_descriptor(), text, strlen(text)) < 0) return;
}

static void clean_up(void) {
    say(terminal_leave);
    for (int i = 0; i < MAX_GUARDED_FILES; i++) {
        const char *path = guarded_files[i];
        if (path) unlink(path);
    }
}

static void on_end(int number) {
    if (recording || deferring) {
        if (!interruption) {
            interrupt_seconds = now_seconds();
            interruption = number;
        }
        if (now_seconds() - interrupt_seconds < echo_seconds) return;
    }
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_suspend(int number) {
    int kept_errno = errno;
    (void)number;
    say(terminal_leave);
    raise(SIGSTOP);
    say(terminal_enter);
    errno = kept_errno;
}

static void on_deadline(int number) {
    const failure *outcome = deadline_outcome;
    (void)number;
    if (!outcome) return;
    clean_up();
    if (failure_status(outcome) != 0) {
        say(MESSAGE_PREFIX);
        say(outcome->message);
        say("\n");
    }
    _exit(failure_status(outcome));
}

static void on_abort(int number) {
    while (!pthread_equal(pthread_self(), main_thread))
        pause();
    if (deadline_outcome) on_deadline(number);
    clean_up();
}

static void handle(int number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static void handle_unless_ignored(int number, void (*handler)(int), int flags) {
    struct sigaction inherited;
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
        handle(number, handler, flags);
}

static void handle_ends(int flags) {
    handle_unless_ignored(SIGINT, on_end, flags);
    handle_unless_ignored(SIGTERM, on_end, flags);
    handle_unless_ignored(SIGHUP, on_end, flags);
}

void signals_install(void) {
    main_thread = pthread_self();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* No SA_RESTART: Ctrl-C must wake a read from a silent pipe. */
    handle_ends(0);
}

void signals_defer_interrupt(bool defers) {
    deferring = defers;
}

void signals_end_recording(void) {
    /* A recording has no blocking read to wake, and a blocked write must resume after a signal. */
    handle_ends(SA_RESTART);
    recording = true;
}

bool signals_interrupted(void) {
    return interruption != 0;
}

void signals_restart_calls(bool restarts) {
    if (!recording) handle_ends(restarts ? SA_RESTART : 0);
}

void signals_resume_interrupt(void) {
    if (!interruption || recording) return;
    signal(interruption, SIG_DFL);
    raise(interruption);
}

void signals_set_deadline(unsigned seconds, const failure *outcome) {
    deadline_outcome = outcome;
    handle(SIGALRM, on_deadline, 0);
    handle(SIGABRT, on_abort, 0);
    alarm(seconds);
}

void signals_clear_deadline(void) {
    alarm(0);
    deadline_outcome = NULL;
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

void signals_guard_terminal(const char *enter, const char *leave) {
    terminal_enter = enter;
    terminal_leave = leave;
    handle_unless_ignored(SIGTSTP, on_suspend, SA_RESTART);
}
