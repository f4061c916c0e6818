/* What signals do to the program: none of them leaves a temporary file behind. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

/* Also turns a closed pipe and a file size limit into write errors. */
void signals_install(void);

/* From here on, the first Ctrl-C only asks the work to stop. A second one ends the program. */
void signals_defer_interrupt(void);
bool signals_interrupted(void);

/* After a deferred Ctrl-C, dies of it, so that the shell stops its script too. */
void signals_resume_interrupt(void);

/* `path` is removed if a signal ends the program. It is borrowed until it is released. */
void signals_guard_file(const char *path);
void signals_release_file(const char *path);

#endif
