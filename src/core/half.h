/** IEEE binary16, which C11 lacks. */
#ifndef PP_CORE_HALF_H
#define PP_CORE_HALF_H

#include <stdint.h>

float pp_half_to_float(uint16_t half);

/** Rounds once, to nearest with ties to even. */
uint16_t pp_half_from_double(double value);

#endif
