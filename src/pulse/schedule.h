/** Turns a pulsified graph into a flat array of steps, and lays out a stream for them. */
#ifndef PP_PULSE_SCHEDULE_H
#define PP_PULSE_SCHEDULE_H

#include "pulse/builder.h"

/** The operation of a node that stands for the second output of its input. It has no step. */
extern const pp_operation pp_second_output;

/** Returns the bytes of state that a stream needs, which saturate. It may fail the builder. */
int64_t pp_schedule(pp_builder *builder);

#endif
