/** A pool's arguments, checked and fitted to its input. */
#ifndef PP_POOL_SPEC_H
#define PP_POOL_SPEC_H

#include "pool/accumulator.h"
#include "pulse/builder.h"

typedef enum pp_time_extent {
    PP_TIME_WINDOW,
    PP_TIME_CUMULATIVE, /**< k=all, with a result at every frame */
    PP_TIME_GLOBAL      /**< k=all, with one result at the end */
} pp_time_extent;

typedef struct pp_pool_spec {
    pp_pool_op op;
    pp_dtype dtype;
    unsigned char extent;      /**< a pp_time_extent */
    unsigned char accumulator; /**< a pp_accumulator_id */
    unsigned char pooled_axes;
    bool include_pad, indices, needs_length, skipnan;
    union {
        double p, q;
        int64_t ddof;
    };
    int64_t min_count;   /**< with its default filled in; 0 for none */
    int64_t taps;        /**< on all axes together */
    pp_window windows[]; /**< time, and then each axis of the frame */
} pp_pool_spec;

/** The narrowest type that holds the sum of a window of `taps` cells, or of all of time. */
pp_dtype pp_sum_dtype(pp_dtype cells, int64_t taps, bool endless);

const char *pp_pool_op_name(pp_pool_op op);

static inline bool pp_asks_for_quantile(pp_pool_op op) {
    return op == PP_POOL_MEDIAN || op == PP_POOL_QUANTILE;
}

static inline bool pp_asks_for_spread(pp_pool_op op) {
    return op == PP_POOL_VAR || op == PP_POOL_STD;
}

/* Constant in a build that leaves these pools out, so that their code is dropped. */

static inline bool pp_is_quantile(pp_pool_op op) {
    return PP_WITH_QUANTILES && pp_asks_for_quantile(op);
}

static inline bool pp_is_spread(pp_pool_op op) {
    return PP_WITH_SPREADS && pp_asks_for_spread(op);
}

static inline bool pp_is_pooled(const pp_window *window) {
    return window->kernel > 1 || window->stride > 1;
}

static inline bool pp_pools_time(const pp_pool_spec *spec) {
    return pp_is_pooled(&spec->windows[0]) || spec->extent != PP_TIME_WINDOW;
}

/** Whether f64 lanes suit `taps` integers: below 2^49 the sum is exact, and their mean is a tie or
 *  further from one than six of its rounding errors. */
static inline bool pp_is_exact_in_f64(pp_dtype integers, int64_t taps) {
    const size_t bits = 8 * pp_dtype_bytes(integers);
    return bits < 64 && taps <= INT64_C(1) << (49 - bits);
}

/** How many places the keys of a pool with indices may use. */
static inline int64_t pp_argmax_places(const pp_builder *builder) {
    const int bits = builder->argmax_place_bits;
    return bits ? INT64_C(1) << bits : (int64_t)PP_ARGMAX_PLACES;
}

/** A node of a pool. As added, it stands for the whole pool and its spec follows it in memory.
 *  Expanding it puts a node for each other axis before it. */
typedef struct pp_pool_node {
    pp_node node;
    const pp_pool_spec *spec;
    const pp_node *source; /**< what feeds the axes that run in one step with this one */
    int axis;              /**< 0 is time */
    /** An integer pool that runs as two steps hands the second one exact sums, to round only
     *  once. */
    bool gives_sums, takes_sums;
    unsigned char raw_method; /**< see pp_pool_raw_method */
    union {
        /** If its source has collapsed its rows in groups: how many each window stands for. */
        int64_t summed_rows;
        const struct pp_quantile_plan *quantile; /**< for a median or a quantile */
    };
} pp_pool_node;

/** Checks a pool, and adds it as a node of `operation`. NULL if `source` is, or after failing the
 *  builder. */
const pp_node *pp_pool_node_add(pp_builder *builder, const pp_operation *operation,
                                const pp_node *source, const pp_pool *pool);

static inline const pp_pool_spec *pp_spec_after(const pp_node *whole_pool) {
    return (const pp_pool_spec *)((const pp_pool_node *)whole_pool + 1);
}

/** An open node for a whole pool, with a zeroed spec after it. NULL after failing the builder. */
static inline pp_pool_node *pp_pool_node_open(pp_builder *builder, const pp_operation *operation,
                                              const pp_node *source) {
    const size_t window_bytes = (size_t)(source->facts->rank + 1) * sizeof(pp_window);
    return pp_node_open(builder, sizeof(pp_pool_node) + sizeof(pp_pool_spec) + window_bytes,
                        operation, source, "");
}

void pp_describe_pool_axis(const pp_pool_spec *spec, int axis, pp_stage_info *info);

/** The node that pools frame axis `axis` in the step of `host`, or NULL. */
static inline pp_node *pp_pool_node_for_axis(pp_pool_node *host, int axis) {
    for (pp_node *node = &host->node; node != host->source; node = node->inputs[0]) {
        if (node->operation == host->node.operation && ((pp_pool_node *)node)->axis == axis)
            return node;
    }
    return NULL;
}

/** From this size on, van Herk's fixed costs no longer count, and no threshold of size tells a band
 *  of a frame from the whole. */
enum { PP_WIDE_ROW_BYTES = 512 };

/** Whether pulsify gives the node a Delay. */
static inline bool pp_pool_has_delay(const pp_pool_node *pool) {
    return pool->axis == 0 && pool->spec->windows[0].kernel > 1;
}

#endif
