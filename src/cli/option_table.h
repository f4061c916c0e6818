/* What each option is called and takes. A new one is a row in option_table.c, and a field in
 * options.h. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "options.h"

typedef struct option {
    const char *name, *short_name;
    const char *value_name; /* NULL for a flag */
    unsigned commands;
    /* A row has a function that takes its value, or else the offset of its flag or string. */
    bool (*take)(options *parsed, const char *value);
    size_t field;
    const char *expected; /* what `take` accepts */
    bool repeats;
    const char *help;
} option;

/* A row without a name ends it. */
extern const option option_table[];

#endif
