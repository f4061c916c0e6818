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
    pp_time_extent extent;
    pp_dtype dtype;
    pp_accumulator_id accumulator;
    int pooled_axes;
    bool include_pad, indices, needs_length;
    double p;
    int64_t taps;        /**< on all axes together */
    pp_window windows[]; /**< time, and then each axis of the frame */
} pp_pool_spec;

/** `spec` is zeroed, with room for the source's axes. False after failing the builder. */
bool pp_pool_resolve(pp_builder *builder, const pp_node *source, const pp_pool *pool,
                     pp_pool_spec *spec);

const char *pp_pool_op_name(pp_pool_op op);

static inline bool pp_is_pooled(const pp_window *window) {
    return window->kernel > 1 || window->stride > 1;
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
    /** An integer pool that runs as two steps passes exact sums between them, to round only once.
     */
    bool gives_sums, takes_sums;
} pp_pool_node;

/** Whether pulsify gives the node a Delay. */
static inline bool pp_pool_has_delay(const pp_pool_node *pool) {
    return pool->axis == 0 && pool->spec->windows[0].kernel > 1;
}

#endif
