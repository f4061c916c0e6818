/** The step of a pool that has absorbed its Delay. A tile goes through all its parts while it is in
 *  the cache:
 *
 *      lift -> each frame axis, outermost first -> time -> finish
 *
 *  Lift makes lanes of the cells. Finish divides, takes a root, and makes cells again. */
#ifndef PP_POOL_STEP_H
#define PP_POOL_STEP_H

#include "pointwise/kernels.h"
#include "pool/argmax.h"
#include "pool/frame_axis.h"
#include "pool/spec.h"
#include "pool/time_axis.h"
#include "pulse/pulse_pad.h"

/** How much goes through at once: whole frames if they fit, or else lines of the first frame axis,
 *  or else a band of one line's windows. Without a frame axis, a line is one cell. */
typedef struct pp_tiling {
    size_t frames; /**< 0 if a frame is split */
    size_t lines;  /**< 0 if a line is split too */
    size_t windows;
    size_t frame_lines;
    size_t line_cells; /**< of the input */
    size_t row_cells;  /**< of the input, in a row of the first axis */
    size_t line_windows;
    size_t window_cells; /**< of the output, for each window of the first axis */
    size_t buffer_bytes; /**< the scratch starts with two buffers of this size */
} pp_tiling;

/** A kernel of the lift or the finish. */
typedef struct pp_lane_map {
    pp_map_kernel *run;
    pp_number number;
} pp_lane_map;

/** What a mean divides by. */
typedef struct pp_division {
    pp_divide_kernel *kernel; /**< NULL unless finish starts by dividing */
    size_t mean_bytes;        /**< of what it writes: a lane, or already a cell */
    int64_t input_taps;       /**< in each cell of the input */
    int first_counted_axis;   /**< 1 if `input_taps` stands for the whole first frame axis */
    /** The real taps on the frame axes, times `input_taps`; 0 if that varies from cell to cell. */
    int64_t frame_divisor;
    size_t divisors;      /**< then, the offset in the history of a lane for each cell */
    int64_t full_divisor; /**< of a window that no padding in time cuts short, less that lane */
    /** Points to `scale` if the time axis divides such windows by it; otherwise NULL. */
    const pp_scale *time_scale;
    pp_scale scale;
} pp_division;

/** For a pool with indices, these take the place of the lift and the finish. */
typedef struct pp_indexing {
    const pp_argmax_kernels *kernels; /**< NULL without indices */
    int64_t places;                   /**< that a lane can tell apart */
    size_t oldest_indices; /**< for k=all with keys: an offset in the history; otherwise 0 */
} pp_indexing;

typedef struct pp_pool_step {
    pp_step step;
    size_t in_frame_bytes, out_cell_bytes;
    size_t in_cells, out_cells; /**< in a frame */
    size_t chunk_frames;        /**< the most frames whose results fit a tile */
    /** Frames after each window in time that none reads, if they are worth skipping. */
    size_t gap;
    bool finishes_full_windows; /**< finish has work to do even away from the padding */
    pp_time_axis time;
    pp_pulse_pad pad;
    pp_time_extent extent;
    pp_accumulator accumulator;
    pp_tiling tiling;

    int lift_count, axis_count, finish_count;
    const pp_lane_map *lifts, *finishes;
    pp_frame_axis *axes;
    pp_division division;
    pp_indexing indexing;

    size_t
        lanes; /**< the offset at which the lanes of the time axis fill the rest of the history */
    size_t summed_frames; /**< a whole window in time, if the first axis can sum it; otherwise 0 */
    size_t packed, packed_windows; /**< scratch for windows without their gaps */
} pp_pool_step;

/** The history starts with this, and the counters of the time axis follow it. */
typedef struct pp_pool_history {
    pp_time_position position;
    int64_t length;      /**< of the input, once a drain has begun; until then INT64_MAX */
    uint64_t base_index; /**< the index of the cell at place 0 */
    /** A window has ended, and the padding in front no longer lowers a divisor. */
    bool is_steady;
} pp_pool_history;

static inline bool pp_pool_has_indices(const pp_pool_step *pool) {
    return PP_WITH_INDICES && pool->indexing.kernels;
}

static inline bool pp_pool_has_frame_axes(const pp_pool_step *pool) {
    return PP_WITH_FRAME_POOLS && pool->axis_count;
}

/** Whether the time axis reads the input where it lies. */
static inline bool pp_pool_starts_with_time(const pp_pool_step *pool) {
    return !pool->lift_count && !pp_pool_has_frame_axes(pool) && !pp_pool_has_indices(pool);
}

#endif
