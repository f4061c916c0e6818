/* The program's commands. A new one is a flag in options.h and a row in the table in main.c. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "options.h"

/* Each is given the words after its name, which end with NULL. */
bool run_command(const options *given, const char *const operands[], failure *why);
bool plan_command(const options *given, const char *const operands[], failure *why);
bool live_command(const options *given, const char *const operands[], failure *why);
bool recipes_command(const options *given, const char *const operands[], failure *why);
bool devices_command(const options *given, const char *const operands[], failure *why);

void print_help(FILE *file);

#endif
