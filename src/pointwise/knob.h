/** Knobs: arguments that are a number or a param, and how a param's value becomes the factor or the
 *  count that a kernel takes. */
#ifndef PP_POINTWISE_KNOB_H
#define PP_POINTWISE_KNOB_H

#include "delay/param.h"
#include "pulse/builder.h"

/** `wire` as a number or a param. NULL after failing the builder, for a stream, or for a duration
 *  param unless the argument `takes_duration` and `source` has a rate. */
const pp_operand *pp_knob_operand(pp_builder *builder, const pp_node *source, const pp_wire *wire,
                                  const char *argument, bool takes_duration);

/** That `wire`, which may be a stream, is no duration param. */
bool pp_check_no_duration(pp_builder *builder, const pp_wire *wire, const char *argument);

/** Among a node's arguments. */
typedef struct pp_knob {
    double number;
    unsigned input;       /**< which of the node's inputs is the param; 0 for a number */
    unsigned is_duration; /**< a whole word, so that the struct has no padding */
} pp_knob;

/** Copies a number, or makes a param an input of the open `node`. */
pp_knob pp_knob_attach(pp_node *node, const pp_operand *operand);

/** The knob's value for frame `frame`, as pp_param_at gives it. The step's only operands are its
 *  node's. */
static inline double pp_knob_at(const pp_knob *knob, const pp_step *step, const pp_pulse *pulses,
                                int64_t frame, int64_t *until) {
    return knob->input ? pp_param_at(&pulses[step->inputs[knob->input]], frame, until)
                       : knob->number;
}

/** The nearest factor from 0 to 1. */
double pp_nearest_factor(double value);

/** The factor of a follower with that time constant. No time gives 1. */
double pp_factor_of_time(double seconds, double rate);

/** A rate as a fraction, whose parts are exact: `frames` in `seconds`. */
typedef struct pp_exact_rate {
    double frames, seconds;
} pp_exact_rate;

/** The nearest count from 0 to PP_MAX_COUNT, halves up. The double nearest to a half counts as that
 *  half, so this agrees with pp_builder_frames on a duration that was written as a decimal. */
uint32_t pp_nearest_count(double seconds, pp_exact_rate rate);

#endif
