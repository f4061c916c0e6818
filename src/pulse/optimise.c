#include "pulse/optimise.h"

#include <string.h>

void pp_drop_dead_nodes(pp_graph *graph) {
    for (pp_node *node = graph->input; node; node = node->next)
        node->readers = 0;
    for (int i = 0; i < pp_output_count(graph); i++)
        graph->outputs[i].node->readers++;
    for (pp_node *node = graph->last; node != graph->input; node = node->previous) {
        if (node->readers == 0) pp_graph_remove(graph, node);
        for (int i = 0; node->readers && i < PP_NODE_INPUTS && node->inputs[i]; i++)
            node->inputs[i]->readers++;
    }
}

static bool does_the_same(const pp_node *a, const pp_node *b) {
    return a->operation == b->operation && a->facts->dtype == b->facts->dtype &&
           a->argument_bytes == b->argument_bytes &&
           memcmp(a->inputs, b->inputs, sizeof a->inputs) == 0 &&
           memcmp(a + 1, b + 1, a->argument_bytes) == 0;
}

static void redirect(pp_node **links, int count, const pp_node *from, pp_node *to) {
    for (int i = 0; i < count; i++) {
        if (links[i] == from) links[i] = to;
    }
}

void pp_merge_repeated_nodes(pp_graph *graph) {
    for (pp_node *node = graph->input->next; node; node = node->next) {
        if (!node->inputs[0]) continue;
        /* A twin reads the same input, and so comes after it. */
        pp_node *twin = node->inputs[0]->next;
        while (!does_the_same(twin, node))
            twin = twin->next;
        if (twin == node) continue;
        for (pp_node *reader = node->next; reader; reader = reader->next)
            redirect(reader->inputs, PP_NODE_INPUTS, node, twin);
        for (int i = 0; i < pp_output_count(graph); i++)
            redirect(&graph->outputs[i].node, 1, node, twin);
        pp_graph_remove(graph, node);
    }
}

void pp_expand_nodes(pp_builder *builder) {
    for (pp_node *node = builder->plan.graph.input->next; node; node = node->next) {
        if (node->operation->expand && !node->operation->expand(builder, node)) return;
    }
}

void pp_absorb_nodes(pp_builder *builder) {
    const pp_graph *graph = &builder->plan.graph;
    for (pp_node *node = graph->last; node != graph->input; node = node->previous) {
        if (node->host || !node->operation->absorbs) continue;
        for (pp_node *source = node->inputs[0]; source != graph->input && source->readers == 1 &&
                                                node->operation->absorbs(builder, node, source);
             source = source->inputs[0])
            source->host = node;
    }
}
