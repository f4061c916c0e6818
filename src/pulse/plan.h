/** A plan: the graph, its steps, and the place of everything in a stream. */
#ifndef PP_PULSE_PLAN_H
#define PP_PULSE_PLAN_H

#include "core/number.h"
#include "pulse/graph.h"

/** A number or a param. A reader copies a number into its own arguments, and takes a param as an
 *  input. */
typedef struct pp_operand {
    pp_node node;
    pp_number number;
    int param; /**< -1 for a number */
    bool is_duration;
    struct pp_operand *next_param;
    struct pp_operand *by_hash[2]; /**< the params also form a tree, with the first at its root */
} pp_operand;

/** For a node that a caller added: NULL if it is a stream. */
static inline const pp_operand *pp_as_operand(const pp_node *node) {
    return node->is_operand ? (const pp_operand *)node : NULL;
}

/** A further input or output, as the caller named it. Its name follows it in memory. */
typedef struct pp_port {
    pp_node *node;
    struct pp_port *next;
    bool is_input;
} pp_port;

static inline const char *pp_port_name(const pp_port *port) {
    return (const char *)(port + 1);
}

/** `port` if it is an input, and otherwise the next that is; NULL if there is none. */
static inline const pp_port *pp_input_from(const pp_port *port) {
    while (PP_WITH_PORTS && port && !port->is_input)
        port = port->next;
    return PP_WITH_PORTS ? port : NULL;
}

/** One output of a step, or the plan's input, which is wire 0. */
typedef struct pp_wire_plan {
    const pp_node *node;
    size_t buffer; /**< its offset in the stream */
    int64_t buffer_bytes;
    int64_t band_bytes;   /**< of the rows that a worker holds, inside a section */
    unsigned last_reader; /**< the step after which its buffer is free */
    unsigned sharer;      /**< the first wire to use that buffer */
} pp_wire_plan;

/** Room for frames that the steps cannot use where the caller has them. */
typedef struct pp_staging {
    size_t offset, frames;
} pp_staging;

struct pp_plan {
    pp_step **running; /**< the steps that process, in order, and then a NULL */
    pp_step **steps;   /**< those that only follow a param, and then `running` */
    /** `running`, with each section in place of its members. If there are several passes, a list
     *  for each follows the one before, with only the steps that it needs. */
    pp_step **loop;
    size_t block_frames;  /**< the most input frames in one cycle of the loop */
    size_t staged_frames; /**< likewise, if the results are to fit in the staging */
    /** Likewise for a push that goes straight to the loop, dense or planar; 0 if none may. */
    size_t routine_frames, planar_frames;
    size_t in_misalignment, out_misalignment; /**< the address bits that must be 0 for a cell */
    int64_t most_input;                       /**< frames that a stream may take */
    int64_t safe_frames;  /**< output positions below this can be multiplied by the stride */
    int64_t settled;      /**< past this input, no padding or zeros in front are still owed */
    bool allows_in_place; /**< of the main output */
    bool limits_length;   /**< `most_input` is the length that the input declared */

    pp_graph graph;
    pp_wire_plan *wires;
    unsigned wire_count;
    pp_operand *first_param;
    pp_port *first_port;

    /* Offsets in a stream, in their order there. */
    size_t accounts, params, remainders; /**< these and each step's history are what a copy takes */
    size_t tallies, scratch, buffers;
    pp_staging in_staging;

    pp_plan_info info;
    void (*release)(pp_plan *plan); /**< NULL in the caller's memory */
    struct pp_allocation *allocations;
};

/** The most frames that `node` gives in a cycle over `block_frames` of the input. */
static inline int64_t pp_frames_in_block(const pp_node *node, size_t block_frames) {
    return pp_ceil_div((int64_t)block_frames, node->timing.stride);
}

/** The frames of zeros that an output starts with. */
int64_t pp_zeros_of(const pp_plan *plan, int output);

/** Room that is enough for any push of up to `frames` frames, or for any flush. */
int64_t pp_push_room_of(const pp_plan *plan, int output, size_t frames);
int64_t pp_flush_room_of(const pp_plan *plan, int output);

/** An output's facts as callers see them: its length includes its zeros. */
pp_facts pp_facts_of_output(const pp_plan *plan, int output);

/** Whether no push gives more frames on the output than it has taken so far. */
bool pp_stays_behind_input(const pp_plan *plan, int output);

#endif
