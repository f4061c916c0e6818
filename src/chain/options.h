/* Reads a stage's options by name, for the tables of stages. */
#ifndef PP_CHAIN_OPTIONS_H
#define PP_CHAIN_OPTIONS_H

#include "chain/values.h"

#include <math.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline bool has(const pp_call *call, const char *name) {
    return pp_call_find(call, name) != NULL;
}

static inline double number_or(const pp_call *call, const char *name, double fallback) {
    const pp_argument *argument = pp_call_find(call, name);
    return argument ? pp_value_number(call, argument) : fallback;
}

/* 0 if the option is absent, which the builder takes to mean the default. A typed 0 is refused
 * here, since the builder could not tell it from an absent option. */
static inline double positive_or_unset(const pp_call *call, const char *name,
                                       const char *examples) {
    const pp_argument *argument = pp_call_find(call, name);
    if (!argument) return 0;
    const double number = pp_value_number(call, argument);
    if (!(number > 0) || isinf(number))
        PP_CALL_REFUSE(call, argument, "%s must be finite and above 0, such as %s", name, examples);
    return number;
}

static inline int64_t count_or(const pp_call *call, const char *name, int forms, int64_t fallback) {
    const pp_argument *argument = pp_call_find(call, name);
    return argument ? pp_value_count(call, argument, argument->value, forms) : fallback;
}

static inline int64_t axis_or(const pp_call *call, int64_t fallback) {
    const pp_argument *argument = pp_call_find(call, "axis");
    return argument ? pp_value_axis(call, argument) : fallback;
}

/* A number, a param or a stream; NULL if the option is absent. */
static inline const pp_wire *operand(const pp_call *call, const char *name) {
    return pp_value_operand(call, pp_call_find(call, name));
}

#endif
