/* Reads the values of a stage's arguments. A wrong one is reported, and gives a harmless result. */
#ifndef PP_CHAIN_VALUES_H
#define PP_CHAIN_VALUES_H

#include "chain/call.h"

/* Flags for `forms`. With none, a count is a whole number from 0 up. */
enum {
    PP_COUNT_IN_TIME = 1,  /* or a duration, at the rate of the stage's source */
    PP_COUNT_POSITIVE = 2, /* 0 is refused */
    PP_COUNT_OR_ALL = 4,   /* or `all`, which gives PP_ALL */
    PP_COUNT_PADDING = 8   /* a refusal also lists the words that pad= takes */
};

/* `entry` is the value of `argument`, or a part of it. */
int64_t pp_value_count(const pp_call *call, const pp_argument *argument, pp_word entry, int forms);

/* A decimal, `inf` or `nan`. */
double pp_value_number(const pp_call *call, const pp_argument *argument);

/* Likewise; a refusal adds `alternative` to what it expected. */
double pp_value_number_or(const pp_call *call, const pp_argument *argument,
                          const char *alternative);

/* A whole number that could be an axis of some stream. A negative one counts from the end. */
int64_t pp_value_axis(const pp_call *call, const pp_argument *argument);

pp_dtype pp_value_dtype(const pp_call *call, const pp_argument *argument);

/* The factor of `smooth`: a number, or a duration T, which gives 1 - exp(-1 / (T * rate)). */
double pp_value_factor(const pp_call *call, const pp_argument *argument);

/* A number, a param or a stream. NULL for a NULL argument. */
const pp_wire *pp_value_operand(const pp_call *call, const pp_argument *argument);

/* The index of the value among `count` choices. */
int pp_value_choice(const pp_call *call, const pp_argument *argument, const char *const *choices,
                    int count);

#endif
