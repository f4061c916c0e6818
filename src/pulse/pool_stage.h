/** A pool as it runs. Its parts are fused, so that a tile goes through them all while in cache:
 *
 *      lift -> a pass per frame axis, outermost first -> time -> finish
 *
 *  Lift makes lanes of the cells; finish divides, takes a root, and makes cells again. */
#ifndef PP_PULSE_POOL_STAGE_H
#define PP_PULSE_POOL_STAGE_H

#include "pool/frame_axis.h"
#include "pool/time_axis.h"
#include "pulse/builder.h"
#include "pulse/pulse_pad.h"

typedef enum pp_time_reach {
    PP_REACH_WINDOW,
    PP_REACH_RUNNING, /**< k=all, with a result at every frame */
    PP_REACH_WHOLE    /**< k=all, with one result at the end */
} pp_time_reach;

/** A pool's spec, checked and fitted to its input. */
typedef struct pp_pool_shape {
    pp_pool spec;
    pp_time_reach reach;
    pp_window windows[PP_MAX_AXES];
    bool needs_length;
    /* These are the whole pool's, even where it runs as two stages. */
    int pooled_axes;
    int64_t taps;
    pp_dtype dtype;

    /* Between two stages, integers pass as exact sums. */
    bool gives_sums;
    int64_t summed_taps; /**< in each of the sums that it takes; 0 if it takes cells */
} pp_pool_shape;

/** False after failing the builder. */
bool pp_pool_resolve(pp_builder *builder, const pp_wire *source, const pp_pool *spec,
                     pp_pool_shape *shape);

const char *pp_pool_op_name(pp_pool_op op);

typedef struct pp_frame_pass {
    pp_frame_axis axis;
    /** Its lines in each row that the pass before gives; for the first pass, in each frame. */
    size_t lines;
} pp_frame_pass;

/** How much goes through at once: whole frames if they fit, or else lines of the first pass, or
 *  else a band of one line's windows. Without a pass, a line is one cell. */
typedef struct pp_tiling {
    size_t frames; /**< 0 if a frame is split */
    size_t lines;  /**< 0 if a line is split too */
    size_t windows;
    size_t frame_lines;
    size_t line_cells; /**< of the input */
    size_t row_cells;  /**< of the input, in a row of the first pass */
    size_t line_windows;
    size_t window_cells; /**< of the output, for each window of the first pass */
    size_t buffers[2], buffer_bytes;
} pp_tiling;

typedef struct pp_pool_stage {
    pp_wire wire;
    pp_time_reach reach;
    pp_time_axis time;
    pp_pulse_pad pad;
    pp_accumulator lanes;
    pp_tiling tiling;
    size_t gap; /**< frames after each window in time that none reads, if they are worth skipping */
    size_t out_cell_bytes;
    bool is_min;

    int lift_count, pass_count, finish_count;
    pp_map lifts[3], finishes[2];
    pp_frame_pass *passes;

    pp_divide_kernel *divide; /**< NULL unless finish starts by dividing */
    size_t mean_bytes;        /**< of what it writes: a lane, or already a cell */
    int64_t input_taps;       /**< in each cell of the input */
    /** What the frame axes, and a stage before, add to it; 0 if that varies from cell to cell. */
    int64_t frame_divisor;
    size_t divisors;      /**< then, the offset of a lane per cell */
    int64_t full_divisor; /**< of a window that no padding in time cuts short, less that lane */
    /** Points to `scale` if, away from the ends, the time axis divides by it; otherwise NULL. */
    const pp_scale *time_scale;
    pp_scale scale;
    size_t history_bytes;
    size_t flow_frames;   /**< the most frames that are sure to be one chunk in a flow */
    size_t summed_frames; /**< a whole window in time, if the first pass can sum it; otherwise 0 */
    size_t packed, packed_windows; /**< room in the state for windows without their gaps */
} pp_pool_stage;

/* Steps of the lowering, in its order. The first two follow the passes, and the others the time
 * axis. */
void pp_pool_plan_division(pp_pool_stage *pool, const pp_pool_shape *shape);
void pp_pool_plan_tiling(const pp_builder *builder, pp_pool_stage *pool);
void pp_pool_plan_scale(pp_pool_stage *pool);
void pp_pool_plan_flow(pp_pool_stage *pool);

/** For a pool whose `frame_divisor` is 0. */
void pp_pool_fill_divisors(const pp_pool_stage *pool, char *state);

void pp_pool_stage_reset(const pp_wire *wire, char *state);
size_t pp_pool_stage_run(const pp_wire *wire, char *state, pp_turn *turn);
void pp_pool_stage_describe(const pp_wire *wire, int part, pp_stage_info *info);

/** How many parts pp_pool_stage_describe has. */
int pp_pool_stage_parts(const pp_pool_stage *pool);

#endif
