/** A window that slides over a flat stream of lanes, and gives at each byte the window that ends
 *  there. Its taps are a row apart; dilation and the frame's size only make the row longer. */
#ifndef PP_POOL_SLIDING_H
#define PP_POOL_SLIDING_H

#include "pool/accumulator.h"

/** The history of a pool in time is counters, which start at 0, and then lanes, which start as the
 *  identity. So a method needs no reset of its own, and all its lanes can be rewritten at once. */
typedef struct pp_time_memory {
    size_t counters;        /**< the offset of the next free one */
    pp_state_layout *lanes; /**< in the history */
    pp_state_layout *scratch;
    int64_t bands;    /**< that make a frame, each with such a history */
    pp_level *levels; /**< in the plan: room for pp_doubling_levels(kernel) */
} pp_time_memory;

/** The size_t counters that one axis may take, besides a cursor for each level. */
enum { PP_TIME_COUNTERS = 5 };

static inline size_t pp_take_counters(pp_time_memory *memory, size_t bytes) {
    memory->counters += bytes;
    return memory->counters - bytes;
}

/** Rows of more than this outgrow the cache in van Herk's ring. */
enum { PP_VAN_HERK_HUGE_BYTES = 1 << 16 };

typedef struct pp_van_herk {
    pp_van_herk_kernel *kernel;
    size_t row_bytes, block_rows, ring_rows;
    size_t ring_step;
    size_t oldest_age;  /**< rows from a window's oldest to its newest */
    size_t longer_rows; /**< so many of a block's first rows have one more whole block in view */
    size_t position, ring, prefix, middles; /**< offsets in the history */
} pp_van_herk;

typedef struct pp_running_sum {
    size_t row_cells, ring_cells;
    unsigned lane_bits;          /**< a lane has 2^lane_bits bytes */
    size_t position, sums, ring; /**< offsets in the history */
} pp_running_sum;

typedef struct pp_sliding {
    pp_sliding_kernel *kernel; /**< its `bytes` count lanes, even if it `reads_cells` */
    const void *plan;          /**< for the kernel: this struct, or a part of it */
    const pp_accumulator *accumulator;
    pp_doubling doubling; /**< the method itself, van Herk's over its blocks, or one of no levels */
    bool needs_dst;       /**< the kernel cannot drop its results, or work in place */
    bool reads_cells;
    union {
        pp_short_window short_window;
        pp_van_herk van_herk;
        pp_running_sum running;
    };
} pp_sliding;

static inline void pp_slide(const pp_sliding *sliding, char *history, char *dst, const char *src,
                            size_t bytes, const pp_scale *scale) {
    sliding->kernel(dst, src, bytes, sliding->plan, history, scale);
}

typedef struct pp_sliding_needs {
    int64_t taps, row_bytes;
    bool is_only_axis; /**< so a float sum has the whole error bound to itself */
} pp_sliding_needs;

/** `sliding` is zeroed, but for its accumulator. */
typedef void pp_sliding_planner(pp_sliding *sliding, const pp_sliding_needs *needs,
                                pp_time_memory *memory);

/* Each is in the file of its name. */
pp_sliding_planner pp_plan_doubling, pp_plan_short_window, pp_plan_van_herk, pp_plan_running_sum;

#endif
