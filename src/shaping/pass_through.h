/** The step of a node that changes only its facts. */
#ifndef PP_SHAPING_PASS_THROUGH_H
#define PP_SHAPING_PASS_THROUGH_H

#include "pulse/lower.h"
#include "pulse/pulse_pad.h"

static inline pp_step *pp_lower_pass_through(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.lends_input = true};
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->kind = &kind;
    step->process = pp_pass_through;
    return step;
}

#endif
