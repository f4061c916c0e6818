/** Lays out the sections that bands.c has found, once their steps exist. */
#ifndef PP_PULSE_STRIPES_H
#define PP_PULSE_STRIPES_H

#include "pulse/builder.h"
#include "pulse/section.h"

/** Divides the rows among the stripes, sizes the buffers, and makes a `plan->loop` in which each
 *  section stands for its members. The wires have their nodes and their buffers' sizes by now. */
void pp_plan_sections(pp_builder *builder);

/** The nodes that bring rows to the step of `host`. Returns how many. */
static inline unsigned pp_row_inputs(const pp_node *host, const pp_node **inputs) {
    const pp_node *first = pp_first_absorbed(host), *second = first->inputs[1];
    inputs[0] = first->inputs[0];
    inputs[1] = second;
    return second && !second->is_operand && !first->operation->follows_second_input ? 2 : 1;
}

/** For a node that can be in a section: its window over rows, or NULL. */
static inline const pp_window *pp_row_window(const pp_node *node) {
    const pp_window *window = NULL;
    node->operation->reads_rows(node, &window);
    return window;
}

#endif
