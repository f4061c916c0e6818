/** A stage: what the planner makes and the runner drives. Its output is a wire, and to keep the two
 *  together each kind of stage is a struct that starts with a pp_wire. */
#ifndef PP_PULSE_STAGE_H
#define PP_PULSE_STAGE_H

#include "delay/delay.h"
#include "pointwise/kernels.h"
#include "pulse/timing.h"

/** A total that is not known yet, as no flush has begun. */
#define PP_OPEN_ENDED INT64_MAX

/** A stage's counts of frames, in the stream's state. */
typedef struct pp_port {
    int64_t consumed[2];
    int64_t produced;
    int64_t total;   /**< what `produced` will come to, or PP_OPEN_ENDED */
    size_t filled;   /**< frames in the wire's buffer */
    size_t unread;   /**< of those, summed over its readers */
    int64_t queried; /**< scratch for working out counts */
} pp_port;

/** One call of a stage. It takes what it can from `in`, which with no room at all is still every
 *  frame that completes no output: the runner relies on that never to stall. */
typedef struct pp_turn {
    pp_offer in[2];
    char *out;
    int64_t *indices; /**< NULL if nobody wants them */
    size_t room;
    const pp_port *port; /**< as it was before this call */
    int64_t input_total; /**< that of the first input */
    const double *params;
    bool owes; /**< the stage sets it if it could go on with no new input */
} pp_turn;

/** What a stage may need in a flow, besides the frames of its first input. */
typedef struct pp_flow_extras {
    pp_offer other;
    const double *params;
} pp_flow_extras;

/** A turn with nothing to negotiate, as flow.h describes: the stage takes all `frames`, and writes
 *  what they complete. That is at most one frame per stride begun. Returns how many. */
typedef size_t pp_flow_step(const pp_wire *stage, char *state, char *out, const char *in,
                            size_t frames, const pp_flow_extras *extras);

typedef struct pp_stage_ops {
    /** How many frames have come out once `arrived` have gone in. Pure arithmetic. */
    int64_t (*ready)(const pp_wire *stage, const int64_t arrived[2], bool ended);
    /** May be NULL. */
    void (*reset)(const pp_wire *stage, char *state);
    /** Returns the frames written. */
    size_t (*run)(const pp_wire *stage, char *state, pp_turn *turn);
    /** Adds to what the header says about one of its parts. May be NULL. */
    void (*describe)(const pp_wire *stage, int part, pp_stage_info *info);
} pp_stage_ops;

struct pp_wire {
    const pp_stage_ops *ops; /**< NULL for the input, a number or a param */
    pp_wire *inputs[2];
    pp_wire *next;      /**< in the order made; in a plan, only those that run */
    pp_flow_step *flow; /**< NULL if the stage always needs the runner */
    int64_t flows_from; /**< the frames that it must have given first */

    /* Set when the plan is finished. The offsets are from the start of the stream. */
    size_t port, state, buffer;
    size_t capacity; /**< frames in the buffer */
    size_t readers;
    pp_wire *indices; /**< a twin with a buffer of its own, if another stage takes the indices */

    pp_facts facts; /**< with a dtype of 0 for a number or a param */
    pp_timing timing;
    pp_state_layout layout;
    bool has_indices;
    bool needs_length; /**< its padding rests on the length that the input declared */
    const pp_builder *owner;

    const char *kind, *op;
    int parts, first_part; /**< a plan shows a fused stage as the several that it is made of */
};

/** A number or a param. */
typedef struct pp_operand {
    pp_wire wire;
    pp_number number;
    int param; /**< -1 for a number */
    const char *name;
    struct pp_operand *next_param;
    struct pp_operand *by_hash[2]; /**< the params also form a tree, with the first at its root */
} pp_operand;

static inline const pp_operand *pp_as_operand(const pp_wire *wire) {
    return wire->facts.dtype ? NULL : (const pp_operand *)wire;
}

/** The index, as a plan shows it, of the part that gives the wire's frames. */
static inline int pp_last_part(const pp_wire *wire) {
    return wire->first_part + wire->parts - 1;
}

/** Describes a Delay that holds back the frames of `source`. */
static inline void pp_describe_delay(const pp_wire *source, const pp_ring *ring,
                                     pp_stage_info *info) {
    *info = (pp_stage_info){.kind = "Delay",
                            .op = "",
                            .method = "",
                            .input_count = 1,
                            .inputs = {pp_last_part(source)},
                            .delay = (int64_t)ring->capacity,
                            .state_bytes = pp_ring_bytes(ring),
                            .output = source->facts};
}

/** `ready` for a stage that gives a frame for each frame. */
int64_t pp_ready_in_step(const pp_wire *stage, const int64_t arrived[2], bool ended);

/** `run` for such a stage, if it flows from the start. */
size_t pp_run_in_step(const pp_wire *stage, char *state, pp_turn *turn);

#endif
