/** The table of the ways to pool one axis, and the choice among them.
 *
 *  The choice has two steps. The first fixes the order in which a sum adds its taps. It sees only a
 *  pp_axis_spec, so a float's bits cannot depend on the pulse or the instruction set. The second
 *  takes the first row of that order which can run and pays. */
#ifndef PP_POOL_METHODS_H
#define PP_POOL_METHODS_H

#include "pool/frame_axis.h"
#include "pool/time_axis.h"

typedef enum pp_axis_kind { PP_AXIS_OF_FRAME, PP_AXIS_OF_TIME, PP_AXIS_ALL_OF_TIME } pp_axis_kind;

/** What the chain and the frame's shape say about an axis. */
typedef struct pp_axis_spec {
    pp_axis_kind kind;
    pp_window window;
    int64_t length;    /**< of a frame axis */
    int64_t row_bytes; /**< of the lanes at one position on the axis */
    int64_t bands;     /**< time: that make a frame, if the row is one band; otherwise 0 or 1 */
    int f32_sum_axes;  /**< on a frame axis: how many share the error bound, if the sum is in f32 */
    bool is_only_axis; /**< time, in a step with no frame axis */
    bool has_raw_lanes; /**< the frames in a Delay would be lanes already */
    bool is_f32_spread; /**< they would be f32, for a var or std that skips no NaN */
} pp_axis_spec;

/** What else decides which kernel is fastest. */
typedef struct pp_axis_setting {
    const pp_accumulator *accumulator;
    bool has_cells; /**< the axis comes first, so it may read the cells in place of their lanes */
    /** Time: the frames in a usual call, if each call brings whole ones; otherwise 0. */
    int64_t pulse_frames;
} pp_axis_setting;

typedef enum pp_sum_order {
    PP_ORDER_NONE,     /**< one tap, or every frame so far */
    PP_ORDER_SERIAL,   /**< from the first tap to the last */
    PP_ORDER_PAIRWISE, /**< short runs, and then a tree over them */
    PP_ORDER_DOUBLING, /**< sums of 2, 4, 8... taps */
    PP_ORDER_BLOCKS,   /**< the end of one block, whole blocks, and the start of another */
    PP_ORDER_PIVOTED,  /**< var and std: plain sums about one of the window's taps */
    PP_ORDER_ANY       /**< the row is for integers alone, whose sums are exact in any order */
} pp_sum_order;

/** Within an order, the rows are tried in this sequence. 0 is no row. */
typedef enum pp_method_id {
    PP_METHOD_COPY = 1,
    PP_METHOD_DECIMATE,
    PP_METHOD_CUMULATIVE,
    PP_METHOD_RUNNING_SUM,
    PP_METHOD_RAW_DIRECT,
    PP_METHOD_PIVOTED_SUMS,
    PP_METHOD_STRIDED_PAIRWISE,
    PP_METHOD_VAN_HERK,
    PP_METHOD_SHORT_WINDOW,
    PP_METHOD_DOUBLING,
    PP_METHOD_WIDENING_DIRECT,
    PP_METHOD_PERMUTED_DIRECT,
    PP_METHOD_FLAT_DIRECT,
    PP_METHOD_DIRECT,
    PP_METHOD_FRAME_PAIRWISE,
    PP_METHOD_FRAME_DOUBLING,
    PP_METHOD_END
} pp_method_id;

typedef bool pp_method_test(const pp_axis_spec *axis, const pp_axis_setting *setting);

typedef struct pp_pool_method {
    const char *name;
    pp_axis_kind kind;
    pp_sum_order order;
    pp_method_test *can_run, *pays; /**< NULL means always */
    bool reads_cells;               /**< it makes the lanes itself */
    pp_frame_planner *plan_frame;
    pp_time_planner *plan_time;
    pp_sliding_planner
        *plan_sliding; /**< the window that `plan_time` slides, if the row names it */
} pp_pool_method;

extern const pp_pool_method pp_pool_methods[PP_METHOD_END];

/** `forced` is a row that a test wants wherever it can run, or 0. */
pp_sum_order pp_choose_order(const pp_axis_spec *axis, int forced);

const pp_pool_method *pp_choose_method(const pp_axis_spec *axis, const pp_axis_setting *setting,
                                       int forced);

#endif
