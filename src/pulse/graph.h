/** The graph: a chain as plain data. Each node has an operation, its arguments, its inputs, and the
 *  facts and timing of its output. No node holds a kernel or a place in a stream's state. */
#ifndef PP_PULSE_GRAPH_H
#define PP_PULSE_GRAPH_H

#include "core/step.h"
#include "pulse/parts.h"
#include "pulse/timing.h"

/** To callers, a node is the wire that carries its output. */
typedef struct pp_wire pp_node;

/** What a node that reads a window of time asks of pulsify. */
typedef struct pp_window_request {
    const pp_window *window;
    uint64_t fill;          /**< its first bytes are the cell that stands for padding */
    bool pads_empty_stream; /**< padding alone can make a window, as in an stft but not a pool */
    bool slides; /**< it wants each frame as it enters and leaves, and not whole windows */
} pp_window_request;

/** What nodes of one kind share. The planner reaches a stage's code only through here, so a
 *  program links just the stages that it adds. Any function may be NULL. */
typedef struct pp_operation {
    const char *kind; /**< as pp_stage_info has it */
    /** Rewrites the node as several, by inserting nodes before it. False after a failure. */
    bool (*expand)(pp_builder *builder, pp_node *node);
    /** Says whether the node reads a window of time, and if so fills in the request. */
    bool (*reads_window)(const pp_node *node, pp_window_request *request);
    /** Whether the step of `host` can also do the work of `source`, which feeds what it does
     *  already. Nothing else reads `source`. */
    bool (*absorbs)(const pp_builder *builder, const pp_node *host, const pp_node *source);
    /** Says whether the step can run a band of the frame's rows at a time: see section.h. It sets
     *  `window` if a row of its output rests on other rows than its own. */
    bool (*reads_rows)(const pp_node *host, const pp_window **window);
    /** For a node that can give its frames later at no cost: a twin, not in the graph yet, that has
     *  this greater look-ahead. NULL after a failure. */
    pp_node *(*postponed)(pp_builder *builder, const pp_node *node, int64_t lookahead);
    /** The frames that its kernels would best give at once, where that is more than one. */
    int64_t (*batch_frames)(const pp_builder *builder, const pp_node *node);
    /** Makes the step of the node, and of those that it has absorbed. NULL after a failure. */
    pp_step *(*lower)(pp_builder *builder, pp_node *node);
    /** Adds the node's arguments to what a plan says of it. */
    void (*describe)(const pp_node *node, pp_stage_info *info);
    bool stores_pulse;         /**< its history grows with the block, as a buffer does */
    bool follows_second_input; /**< that brings it no frames, and only says when to give them */
    bool is_aligned;           /**< its inputs need no Delay, whatever their timing */
    /** A rewind leaves its history, which starts with the count of frames that it has taken. */
    bool outlasts_pass;
} pp_operation;

/** The `reads_rows` of a stage that treats each row by itself. */
bool pp_row_by_row(const pp_node *host, const pp_window **window);

enum { PP_NODE_INPUTS = 3 };

/** Each kind of node is a struct that starts with this one, and goes on with its arguments. Nodes
 *  with the same operation, inputs, output type and bytes of arguments are merged, so the arguments
 *  must hold all else that the result depends on. Set them a field at a time, to keep padding 0. */
struct pp_wire {
    const pp_operation *operation;
    const char *name; /**< "max", "sqrt"...; "" if the kind says it all */
    /** The stream, any second stream, and then any params; NULL where unused. */
    pp_node *inputs[PP_NODE_INPUTS];
    pp_facts *facts; /**< the planner's own nodes share their source's, and differ in `timing` */
    pp_timing timing;
    const pp_builder *owner;
    pp_node *previous, *next; /**< every node comes after its inputs */
    unsigned argument_bytes;
    bool is_operand;         /**< a number or a param, with or without a Delay */
    bool has_indices;        /**< it has a second output */
    bool needs_length;       /**< its padding rests on the length that the input declared */
    bool needs_length_limit; /**< it has room for no longer a stream than that */

    /* Set by the rewrites and the schedule. */
    uint16_t readers, band_rows;
    int stage;         /**< its index in pp_plan_stage */
    unsigned wire;     /**< its output's index among a stream's pulses, unless it is absorbed */
    uint32_t sits_out; /**< a bit for each pass in which it does not run */
    pp_node *host;     /**< the later node that has absorbed it, or NULL */
    pp_step *step;
    struct pp_section *section; /**< in which its step runs, or NULL */
    const char *method;         /**< as pp_stage_info has it; NULL for none */
    size_t history_bytes;       /**< for an absorbed node, its share of the host's history */
};

/** A node whose frames go to the caller. */
typedef struct pp_output {
    pp_node *node;
    const pp_node *result; /**< `node` as the caller made it, before any Delay for the clock */
    const char *name;
    size_t staging; /**< an offset in the stream, of room for its frames */
} pp_output;

typedef struct pp_graph {
    pp_node *input; /**< the first node */
    pp_node *last;
    pp_output *outputs; /**< the main one, any indices, and then the others */
    int output_count;
} pp_graph;

/** A constant in builds that have only the main output, so that the loops over outputs fold. */
static inline int pp_output_count(const pp_graph *graph) {
    return PP_WITH_PORTS || PP_WITH_INDICES ? graph->output_count : 1;
}

static inline bool pp_is_output(const pp_graph *graph, const pp_node *node) {
    for (int i = 0; i < pp_output_count(graph); i++) {
        if (graph->outputs[i].node == node) return true;
    }
    return false;
}

/** Puts `node` just before `reader`, or last if that is NULL. */
static inline void pp_graph_insert(pp_graph *graph, pp_node *node, pp_node *reader) {
    node->next = reader;
    node->previous = reader ? reader->previous : graph->last;
    node->previous->next = node;
    *(reader ? &reader->previous : &graph->last) = node;
}

static inline void pp_graph_remove(pp_graph *graph, pp_node *node) {
    node->previous->next = node->next;
    *(node->next ? &node->next->previous : &graph->last) = node->previous;
}

/** Whether the node joins a flowing stream with a summary: see summaries.h. */
static inline bool pp_meets_summary(const pp_node *node) {
    const pp_node *operand = node->inputs[1];
    return PP_WITH_PASSES && operand && !operand->is_operand && operand->timing.only_at_end &&
           !node->inputs[0]->timing.only_at_end;
}

/** The earliest of the nodes that run in the step of `host`. */
static inline const pp_node *pp_first_absorbed(const pp_node *host) {
    const pp_node *node = host;
    while (node->inputs[0] && node->inputs[0]->host == host)
        node = node->inputs[0];
    return node;
}

#endif
