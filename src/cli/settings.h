/* --set, against a plan's params. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "options.h"

/* Refuses a name that is no param, and a duration for a param that is none. */
bool settings_check(const options *given, const pp_plan *plan, failure *why);

/* The number that a param starts with. */
double settings_value(const options *given, const pp_plan *plan, int param);

#endif
