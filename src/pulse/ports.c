/** Further inputs and outputs: adding them, and what a plan says of them. */
#include "pulsepool/ports.h"

#include <stdio.h>
#include <string.h>

#include "core/transpose.h"
#include "pulse/lower.h"

/* Adding */

static int count_ports(const pp_plan *plan, bool inputs) {
    int count = 1;
    for (const pp_port *port = plan->first_port; port; port = port->next)
        count += port->is_input == inputs;
    return count;
}

static bool check_new_port(pp_builder *builder, const char *name, bool is_input) {
    if (!PP_WITH_PORTS)
        return pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, NULL, "this build leaves out ports");
    if (!name || !*name)
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "a port needs a name");
    if (strcmp(name, "in") == 0 || (!is_input && strcmp(name, "out") == 0)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "'in' and 'out' are the names of the main input and output; choose "
                               "another");
    }
    for (const pp_port *port = builder->plan.first_port; port; port = port->next) {
        if (strcmp(pp_port_name(port), name) == 0)
            return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL, "there is already a port '%.64s'",
                                   name);
    }
    return count_ports(&builder->plan, is_input) < PP_MAX_PORTS ||
           pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                           "a chain may have %d %s at most, the main one included", PP_MAX_PORTS,
                           is_input ? "inputs" : "outputs");
}

static pp_port *add_port(pp_builder *builder, const char *name, bool is_input) {
    if (!check_new_port(builder, name, is_input)) return NULL;
    const size_t name_bytes = strlen(name) + 1;
    pp_port *port = pp_builder_allocate(builder, sizeof *port + name_bytes);
    if (!port) return NULL;
    memcpy(port + 1, name, name_bytes);
    port->is_input = is_input;
    pp_port **link = &builder->plan.first_port;
    while (*link)
        link = &(*link)->next;
    return *link = port;
}

/* It reads the main input, but only to count its frames: each push puts this one's in its pulse. */
typedef struct input_node {
    pp_node node;
    const pp_port *port; /* keeps two inputs from being merged */
} input_node;

static void take_count(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    (void)history, (void)scratch;
    pp_output_of(step, pulses)->frames = pp_input_of(step, pulses, 0)->frames;
}

/* Its buffer is its staging, which is filled before a cycle and so cannot be shared. The inputs
 * come first in the graph, where no buffer is free yet, and the schedule never frees theirs. */
static pp_step *lower_input(pp_builder *builder, pp_node *node) {
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->process = take_count;
    step->buffer_bytes = pp_plus(step->buffer_bytes, PP_TRANSPOSE_SLACK);
    return step;
}

static const pp_operation input_operation = {.kind = "Input", .lower = lower_input};

const pp_wire *pp_add_input(pp_builder *builder, const pp_side_input *input) {
    if (!builder || builder->error.status != PP_OK || !pp_builder_check_struct(builder, input))
        return NULL;
    pp_graph *graph = &builder->plan.graph;
    pp_port *port = add_port(builder, input->name, true);
    input_node *added = port ? pp_node_open(builder, sizeof *added, &input_operation, graph->input,
                                            pp_port_name(port))
                             : NULL;
    if (!added ||
        !pp_builder_set_frame(builder, added->node.facts, input->dtype, input->rank, input->shape))
        return NULL;
    added->port = port;
    port->node = &added->node;
    pp_node *first_stage = graph->input->next;
    while (first_stage && first_stage->operation == &input_operation)
        first_stage = first_stage->next;
    pp_graph_insert(graph, port->node, first_stage);
    return port->node;
}

const pp_wire *pp_add_output(pp_builder *builder, const char *name, const pp_wire *source) {
    if (!builder || builder->error.status != PP_OK || !pp_builder_check_wire(builder, source, NULL))
        return NULL;
    if (pp_as_operand(source))
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "an output is a stream, not a number or a param");
    pp_port *port = add_port(builder, name, false);
    return port ? port->node = (pp_node *)source : NULL;
}

static bool is_listed(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) return true;
    }
    return false;
}

static void check_output_exists(pp_builder *builder, const char *name) {
    char known[256] = "";
    for (const pp_port *port = builder->plan.first_port; port; port = port->next) {
        if (port->is_input) continue;
        if (strcmp(pp_port_name(port), name) == 0) return;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%.30s", used ? ", " : "",
                 pp_port_name(port));
    }
    pp_builder_fail(builder, PP_ERROR_CHAIN, "outputs", "the chain has no output '%.64s'; %s%s",
                    name, *known ? "it has " : "declare one, as in 'output NAME = abs'", known);
}

pp_status pp_builder_keep_outputs(pp_builder *builder, const char *const *names, int count) {
    for (int i = 0; pp_builder_status(builder, NULL) == PP_OK && i < count; i++) {
        if (names && names[i]) {
            check_output_exists(builder, names[i]);
        } else {
            pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "an output's name is null");
        }
    }
    if (pp_builder_status(builder, NULL) != PP_OK) return pp_builder_status(builder, NULL);
    for (pp_port **link = &builder->plan.first_port; *link;) {
        if ((*link)->is_input || is_listed(pp_port_name(*link), names, count)) {
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
        }
    }
    return PP_OK;
}

/* What a plan has */

pp_status pp_plan_input(const pp_plan *plan, int index, pp_port_info *port) {
    if (!plan || !port || index < 0 || index >= plan->info.input_count) return PP_ERROR_ARGUMENT;
    *port = (pp_port_info){.name = "in", .facts = plan->info.input};
    for (const pp_port *input = plan->first_port; (input = pp_input_from(input)) && index--;
         input = input->next) {
        port->name = pp_port_name(input);
        port->facts = *input->node->facts;
    }
    return PP_OK;
}

pp_status pp_plan_output(const pp_plan *plan, int index, pp_port_info *port) {
    if (!plan || !port || index < 0 || index >= plan->info.output_count) return PP_ERROR_ARGUMENT;
    const pp_output *output = &plan->graph.outputs[index];
    *port = (pp_port_info){.name = output->name,
                           .facts = pp_facts_of_output(plan, index),
                           .delay = pp_timing_delay(output->result->timing),
                           .flush_room = pp_flush_room_of(plan, index),
                           .stage = output->node->stage,
                           .allows_in_place = pp_stays_behind_input(plan, index)};
    return PP_OK;
}

static int find_port(const pp_plan *plan, const char *name,
                     pp_status (*describe)(const pp_plan *, int, pp_port_info *)) {
    pp_port_info port;
    for (int index = 0; name && describe(plan, index, &port) == PP_OK; index++) {
        if (strcmp(port.name, name) == 0) return index;
    }
    return -1;
}

int pp_plan_find_input(const pp_plan *plan, const char *name) {
    return find_port(plan, name, pp_plan_input);
}

int pp_plan_find_output(const pp_plan *plan, const char *name) {
    return find_port(plan, name, pp_plan_output);
}

int64_t pp_plan_output_room(const pp_plan *plan, int output, size_t frames) {
    return plan && output >= 0 && output < plan->info.output_count
               ? pp_push_room_of(plan, output, frames)
               : 0;
}
