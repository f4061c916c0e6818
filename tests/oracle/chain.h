/* A chain as plain data, which the oracle evaluates and the library is given as text or as typed
 * calls. Wire 0 is the input, and wire i + 1 is the output of step i. The last wire is the result.
 *
 * The oracle borrows the library's public structs and enums, and none of its code. */
#ifndef TESTS_ORACLE_CHAIN_H
#define TESTS_ORACLE_CHAIN_H

#include "pulsepool/pulsepool.h"

enum { CHAIN_MAX_STEPS = 40, CHAIN_MAX_PARAMS = 3, CHAIN_TEXT_BYTES = 16384 };
enum { CHAIN_RATE = 1000, CHAIN_MAX_LABELS = 20 };

typedef enum step_kind {
    STEP_POOL,
    STEP_PAD,
    STEP_DELAY,
    STEP_SKIP,
    STEP_REPEAT,
    STEP_INPUT,
    STEP_ABS,
    STEP_SQUARE,
    STEP_SQRT,
    STEP_POW,
    STEP_LOG,
    STEP_DB,
    STEP_CLAMP,
    STEP_CAST,
    STEP_SLICE,
    STEP_JOIN,
    STEP_CONCAT,
    STEP_WHERE,
    STEP_EXP,
    STEP_FRAME_PAD,
    STEP_MONO,
    STEP_REQUIRE,
    STEP_LABEL,
    STEP_HOLD,
    STEP_DEBOUNCE,
    STEP_SMOOTH,
    STEP_DECAY
} step_kind;

struct operand {
    enum { OPERAND_NONE, OPERAND_NUMBER, OPERAND_INTEGER, OPERAND_PARAM, OPERAND_WIRE } kind;
    double number;
    bool negative; /* with `magnitude`, an integer that a double may not hold */
    uint64_t magnitude;
    int index; /* of the param or the wire */
};

struct step {
    step_kind kind;
    int source;
    pp_pool pool; /* every axis of the stream is spelled out: no 0 stands for 1 */
    pp_pad pad;   /* pad; delay is `before` alone */
    pp_pad frame_pad;
    int64_t from, to; /* slice; skip is `from` alone */
    int axis;         /* slice and concat, as a caller writes it */
    pp_join_op op;    /* join */
    /* clamp has min and max, where its condition and else, and smooth up and down. Joins, concat,
     * decay and the timers have one, and so has a pow whose p is a param. */
    struct operand operands[2];
    pp_dtype dtype; /* cast */
    double number;  /* pow's p, the floor of log and db, and smooth's init: NaN for `first` */
    bool amplitude; /* db */
    int64_t times;  /* repeat */
    bool is_narrow; /* an input has `dtype`, and the main one's shape but for a last axis of 1 */
    bool is_output; /* its wire also comes out, by its name in the text */
};

/* A wire as a whole array. */
typedef struct wire_form {
    pp_dtype dtype;
    int axes;                    /* time included */
    int64_t extent[PP_MAX_AXES]; /* time first */
    int64_t stride;              /* input frames per frame */
    bool only_at_end;
    bool is_summary;
    bool is_paced; /* it comes of a repeat, and so may leave later than its taps allow */
    int rewinds;   /* before it can be worked out */
} wire_form;

/* It says which values are worth drawing. A param that holds seconds is also declared so. */
typedef enum param_kind { PARAM_NUMBER, PARAM_FACTOR, PARAM_SECONDS } param_kind;

struct chain {
    int step_count, param_count;
    int main_wire; /* if the last step `is_output`, this is the plan's main output in its place */
    struct step steps[CHAIN_MAX_STEPS];
    wire_form wires[CHAIN_MAX_STEPS + 1];
    double params[CHAIN_MAX_PARAMS]; /* what each starts at */
    param_kind param_kinds[CHAIN_MAX_PARAMS];
};

/* A pool's windows on one axis, with every kind of padding turned into numbers. */
typedef struct axis_windows {
    int64_t taps, stride, dilation, span, before, after, count;
} axis_windows;

axis_windows windows_on_axis(const pp_pool *pool, int axis, int64_t length);

/* Adds a step and returns its wire, or -1 if the chain is full or the step does not fit. */
int chain_append(struct chain *chain, const struct step *step);

/* Gives the input this many frames, and every other wire the length that follows. */
void chain_set_length(struct chain *chain, int64_t length);

static inline bool pool_ranks(const pp_pool *pool) {
    return pool->op == PP_POOL_MEDIAN || pool->op == PP_POOL_QUANTILE;
}

/* Whether some padding in time cannot be known without the stream's length, or all of it is stored.
 */
bool chain_needs_length(const struct chain *chain);

static inline const wire_form *chain_output(const struct chain *chain) {
    return &chain->wires[chain->step_count];
}

static inline bool chain_has_indices(const struct chain *chain) {
    return chain->step_count > 0 && chain->steps[chain->step_count - 1].pool.indices;
}

/* Whether `step` pairs each of its frames with the one of a summary. */
static inline bool meets_summary(const struct chain *chain, const struct step *step) {
    return step->operands[0].kind == OPERAND_WIRE &&
           chain->wires[step->operands[0].index].is_summary &&
           !chain->wires[step->source].only_at_end;
}

static inline int chain_main_wire(const struct chain *chain) {
    const bool is_named = chain->step_count > 0 && chain->steps[chain->step_count - 1].is_output;
    return is_named ? chain->main_wire : chain->step_count;
}

/* What holds for all that comes out of the chain: `rewinds`, and whether any is `only_at_end`. */
wire_form chain_outputs(const struct chain *chain);

static inline int64_t frame_cells(const wire_form *form) {
    int64_t cells = 1;
    for (int axis = 1; axis < form->axes; axis++)
        cells *= form->extent[axis];
    return cells;
}

/* A caller's frame axis as an index into `extent`. A scalar frame counts as [1]. */
static inline int axis_index(const wire_form *form, int64_t axis) {
    return axis > 0 ? (int)axis : form->axes == 1 ? 1 : form->axes + (int)axis;
}

static inline int64_t last_extent(const wire_form *form) {
    return form->axes > 1 ? form->extent[form->axes - 1] : 1;
}

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* What a plan is told of the input, its length included. */
pp_input chain_input(const struct chain *chain);

/* The two ways to hand a chain to the library. The text needs its further inputs added first. */
void chain_add_inputs(const struct chain *chain, pp_builder *builder);
void chain_print(const struct chain *chain, char text[CHAIN_TEXT_BYTES]);
const pp_wire *chain_build(const struct chain *chain, pp_builder *builder);

#endif
