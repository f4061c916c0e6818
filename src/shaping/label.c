/** `label`: a node that only carries names in its facts, and leaves the graph before it is
 *  planned. */
#include <string.h>

#include "pulse/lower.h"
#include "pulsepool/require.h"

typedef struct label_node {
    pp_node node;
    const char *const *labels; /* keeps it from being merged with another */
} label_node;

static bool is_port(const pp_plan *plan, const pp_node *node) {
    for (const pp_port *port = plan->first_port; (port = pp_input_from(port)); port = port->next) {
        if (port->node == node) return true;
    }
    return node == plan->graph.input || pp_is_output(&plan->graph, node);
}

/* Its readers have copied the names by now, so they can read its source. An output needs a wire of
 * its own, so there the node stays, as a copy, if its source is a port already. */
static bool bypass(pp_builder *builder, pp_node *node) {
    pp_graph *graph = &builder->plan.graph;
    pp_node *source = node->inputs[0];
    for (pp_node *reader = node->next; reader; reader = reader->next) {
        for (int i = 0; i < PP_NODE_INPUTS; i++) {
            if (reader->inputs[i] == node) reader->inputs[i] = source;
        }
    }
    for (int i = 0; i < pp_output_count(graph); i++) {
        if (graph->outputs[i].node == node && !is_port(&builder->plan, source))
            graph->outputs[i].node = source;
    }
    return true;
}

/* The pointers, and then the text. */
static const char *const *copy_names(pp_builder *builder, const char *const *names, size_t count) {
    size_t bytes = count * sizeof *names;
    for (size_t i = 0; i < count; i++) {
        if (!names[i] || !names[i][0])
            return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "names", "a name is null or empty");
        bytes += strlen(names[i]) + 1;
    }
    const char **copies = pp_builder_allocate(builder, bytes);
    if (!copies) return NULL;
    char *text = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        const size_t name_bytes = strlen(names[i]) + 1;
        copies[i] = memcpy(text, names[i], name_bytes);
        text += name_bytes;
    }
    return copies;
}

const pp_wire *pp_add_label(pp_builder *builder, const pp_wire *source, const char *const *names,
                            size_t count) {
    static const pp_operation operation = {
        .kind = "Copy", .expand = bypass, .lower = pp_lower_pass_through};
    if (!pp_builder_admit(builder, source)) return NULL;
    if (!names) return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "names", "the names are null");
    const pp_facts *facts = source->facts;
    const size_t cells = facts->rank ? (size_t)facts->shape[facts->rank - 1] : 1;
    if (count != cells) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "names",
                               "label needs a name for each cell of the last axis, which has %llu, "
                               "and was given %llu",
                               (unsigned long long)cells, (unsigned long long)count);
    }
    const char *const *labels = copy_names(builder, names, count);
    label_node *label =
        labels ? pp_node_open(builder, sizeof *label, &operation, source, "label") : NULL;
    if (!label) return NULL;
    label->labels = label->node.facts->labels = labels;
    return pp_node_close(builder, &label->node);
}
