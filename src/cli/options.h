/* The command line. A new option is a field here and a row in the table in options.c. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "io/reader.h"
#include "io/writer.h"

#include <pulsepool/plan.h>

typedef enum command_flag {
    COMMAND_RUN = 1,
    COMMAND_PLAN = 2,
    COMMAND_LIVE = 4,
    COMMAND_DEVICES = 8,
    COMMAND_RECIPES = 16
} command_flag;

enum { MAX_SETTINGS = 256, MAX_OPERANDS = 3 };

/* --set NAME=NUMBER */
typedef struct setting {
    const char *text;
    size_t name_length;
    double value;
} setting;

typedef struct options {
    const char *operands[MAX_OPERANDS + 1]; /* the command, then its words; one more is an error */
    int operand_count;
    uint64_t given; /* a bit per row of the table */
    bool help, version, json, view;
    const char *output, *indices;
    int64_t pulse; /* 0 to follow the frame's size */
    const char *device;
    int64_t channels;           /* 0 if not given */
    fraction duration, latency; /* in seconds */
    pp_options planning;
    reader_options reading;
    writer_options writing;
    setting settings[MAX_SETTINGS];
    int setting_count;
} options;

bool options_parse(options *parsed, int count, char *const words[], failure *why);

/* Refuses an option that `command` does not take. */
bool options_check_command(const options *parsed, command_flag command, const char *command_name,
                           failure *why);

/* A line per option, for --help. */
void options_print(FILE *file);

#endif
