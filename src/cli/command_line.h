/* From the words of the command line to options. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "options.h"

/* `words` ends with NULL, as argv does. The operands are moved to its front. */
bool options_parse(options *parsed, int count, char *words[], failure *why);

/* Refuses an option that `command` does not take. */
bool options_check_command(const options *parsed, command_flag command, const char *command_name,
                           failure *why);

/* A line per option, for --help. */
void options_print(FILE *file);

#endif
