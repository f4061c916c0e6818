/* What signals do to the program: none of them leaves a temporary file behind, or the terminal
 * changed. */
#ifndef CLI_BASE_SIGNALS_H
#define CLI_BASE_SIGNALS_H

#include "base/failure.h"

/* Also turns a closed pipe and a file size limit into write errors. */
void signals_install(void);

/* While this is on, the first Ctrl-C, SIGTERM or SIGHUP only asks the work to stop. A later one
 * ends the program. */
void signals_defer_interrupt(bool defers);

/* From here on, the first Ctrl-C, SIGTERM or SIGHUP only asks the work to stop, and counts as a
 * normal end: signals_resume_interrupt does not raise it again. */
void signals_end_recording(void);

bool signals_interrupted(void);

/* While this is on, a deferred signal does not cut a blocked system call short. */
void signals_restart_calls(bool restarts);

/* If a signal was deferred, raises it again to end the program, so that a calling shell script
 * stops too. */
void signals_resume_interrupt(void);

/* If the deadline is not cleared within `seconds`, or the main thread aborts before then, the
 * program reports `outcome` and exits with its status. From the first call on, any other thread
 * that aborts is only paused: PortAudio asserts on some devices' faults, and what was recorded must
 * still be saved. */
void signals_set_deadline(unsigned seconds, const failure *outcome);
void signals_clear_deadline(void);

/* `path` is removed if a signal ends the program. It is borrowed until it is released. */
void signals_guard_file(const char *path);
void signals_release_file(const char *path);

/* Text for the terminal: `leave` when a signal ends or suspends the program, and `enter` when it
 * goes on. NULL for none. */
void signals_guard_terminal(const char *enter, const char *leave);

#endif
