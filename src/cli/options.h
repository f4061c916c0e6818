/* What the command line says. A new option is a field here and a row in option_table.c. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "io/read/reader.h"
#include "io/write/writer.h"

#include <pulsepool/ports.h>
#include <string.h>

typedef enum command_flag {
    COMMAND_RUN = 1,
    COMMAND_PLAN = 2,
    COMMAND_LIVE = 4,
    COMMAND_DEVICES = 8,
    COMMAND_RECIPES = 16
} command_flag;

/* The main input and the main output take no --port. */
enum { MAX_SETTINGS = 256, MAX_PORT_FILES = 2 * (PP_MAX_PORTS - 1) };

/* NAME=VALUE, as --set and --port take it. */
typedef struct assignment {
    const char *text; /* as typed, so it starts with the name */
    int name_bytes;
    const char *value;
} assignment;

static inline bool assigns_to(const assignment *given, const char *name, size_t name_bytes) {
    return (size_t)given->name_bytes == name_bytes && memcmp(given->text, name, name_bytes) == 0;
}

typedef struct setting {
    assignment typed;
    double value;
    bool is_duration; /* it was typed with a unit, and `value` is seconds */
} setting;

typedef struct options {
    const char *const *operands; /* the command, then its words, then NULL */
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
    assignment ports[MAX_PORT_FILES]; /* each value is a path */
    int port_count;
} options;

#endif
