#include "pointwise/knob.h"

#include <math.h>

bool pp_check_no_duration(pp_builder *builder, const pp_wire *wire, const char *argument) {
    const pp_operand *operand = pp_as_operand(wire);
    return !operand || !operand->is_duration ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "the param '%.64s' is a duration, which only smooth, hold and debounce "
                           "take; declare it as a plain number",
                           wire->name);
}

const pp_operand *pp_knob_operand(pp_builder *builder, const pp_node *source, const pp_wire *wire,
                                  const char *argument, bool takes_duration) {
    if (!pp_builder_check_wire(builder, wire, argument)) return NULL;
    const pp_operand *operand = pp_as_operand(wire);
    if (!operand) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                               "%s is a number or a param, not a stream", argument);
    }
    if (!takes_duration && !pp_check_no_duration(builder, wire, argument)) return NULL;
    if (!operand->is_duration || source->facts->rate > 0) return operand;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "the param '%.64s' is a duration, and so needs the input's rate, which "
                           "is not known; give a rate, or declare it as a plain number",
                           wire->name);
}

pp_knob pp_knob_attach(pp_node *node, const pp_operand *operand) {
    if (operand->param < 0) return (pp_knob){.number = operand->number.value};
    if (node->inputs[1] != &operand->node) pp_node_take_param(node, operand);
    return (pp_knob){.input = node->inputs[1] == &operand->node ? 1 : 2,
                     .is_duration = operand->is_duration};
}

double pp_nearest_factor(double value) {
    return value > 1 ? 1 : value > 0 ? value : 0;
}

double pp_factor_of_time(double seconds, double rate) {
    const double frames = seconds * rate;
    return frames > 0 ? -expm1(-1 / frames) : 1;
}

uint32_t pp_nearest_count(double seconds, pp_exact_rate rate) {
    const double frames = seconds * rate.frames / rate.seconds;
    if (!(frames > 0)) return 0;
    if (frames >= (double)PP_MAX_COUNT) return PP_MAX_COUNT;
    /* `frames` may have been rounded across a half. The time of that half is rounded only once. */
    const uint32_t whole = (uint32_t)frames;
    return whole + (seconds >= (whole + 0.5) * rate.seconds / rate.frames);
}
