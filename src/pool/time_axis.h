/** A pool along time. It sees every frame once, padding after the end included, and keeps the
 *  history that its windows need. Padding before the start is the history that a reset leaves. */
#ifndef PP_POOL_TIME_AXIS_H
#define PP_POOL_TIME_AXIS_H

#include "core/shuffle.h"
#include "core/window.h"
#include "pool/pairwise.h"
#include "pool/sliding.h"

typedef struct pp_time_axis pp_time_axis;

/** Where the stream stands. The caller moves it on once a whole frame has gone by. */
typedef struct pp_time_position {
    int64_t arrived; /**< frames so far */
    size_t wait;     /**< frames to come before the one that ends the next window */
} pp_time_position;

typedef struct pp_time_call {
    char *dst;
    const char *src;
    pp_piece piece;
    pp_time_position position;
    size_t results;        /**< how many windows end in the piece; `dst` has room for just those */
    const pp_scale *scale; /**< only for a method that `scales`; may be NULL */
} pp_time_call;

typedef struct pp_time_method {
    const char *name; /**< NULL if it is that of `sliding` */
    bool scales;
    void (*reset)(const pp_time_axis *axis, char *state);
    void (*run)(const pp_time_axis *axis, char *state, const pp_time_call *call);
    /** Passes over frames of padding, short of the one that ends a window, if that is quicker than
     *  running them. Says how many. May be NULL. */
    size_t (*skip)(const pp_time_axis *axis, char *state);
} pp_time_method;

struct pp_time_axis {
    const pp_time_method *method; /**< NULL if every frame is its own window */
    const pp_accumulator *lanes;
    pp_window window;
    size_t frame_bytes;
    size_t scratch, scratch_frames;
    pp_sliding sliding;
    union {
        pp_shuffle pick;
        struct {
            size_t count, rest; /**< a window is `count` strides, then `rest` frames more */
            size_t phase, carried;
            pp_pairwise whole, head;
        } strides;
        struct {
            size_t values;
            bool is_running; /**< otherwise its one result comes with a last frame, of padding */
            bool divides;
            bool whole;      /**< the f64 lanes hold integers, and so must a mean */
            size_t divisors; /**< the offset of a lane per cell, if `frame_divisor` is 0 */
            int64_t frame_divisor;
            pp_pairwise reduce;
        } total;
    };
};

/** What a method is planned for. */
typedef struct pp_time_needs {
    pp_state_layout *layout;
    pp_level *levels;     /**< room for pp_doubling_levels(window.kernel) */
    int64_t tile_frames;  /**< frames that scratch should hold; 0 if frames arrive in parts */
    int64_t pulse_frames; /**< in a usual call; no float sum may rest on it */
    bool is_only_axis;
} pp_time_needs;

/** Chooses and plans a method for `axis`, whose lanes, window and frame size are set. */
void pp_time_axis_plan(pp_time_axis *axis, const pp_time_needs *needs);

/** Likewise for a window that reaches back to the stream's start. A mean is divided here, as its
 *  sum can outgrow the lanes: the caller sets `total.divides` and the divisors. */
void pp_time_total_plan(pp_time_axis *axis, const pp_time_needs *needs);

/** The method for a stride of which each is collapsed as it arrives; pp_time_axis_plan calls it. */
void pp_time_strides_plan(pp_time_axis *axis, const pp_time_needs *needs);

#endif
