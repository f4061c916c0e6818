/** Pulsification: turns a graph that is defined on whole signals into one that runs on pulses. */
#ifndef PP_PULSE_PULSIFY_H
#define PP_PULSE_PULSIFY_H

#include "pulse/builder.h"

/** Gives each window its PulsePad and Delay, and puts a Delay wherever a join, a param or the clock
 *  needs frames aligned. It may fail the builder. */
void pp_pulsify(pp_builder *builder);

#endif
