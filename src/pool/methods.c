#include "pool/methods.h"

#include <assert.h>

#include "core/compiler.h"
#include "pool/pivoted.h"

enum {
    /* On a frame axis */
    DIRECT_TAPS = 6, /* up to here, reading every tap beats doubling */
    MANY_AXES = 4,   /* from here on, each axis of an f32 sum gets little of the error bound... */
    SHARED_BOUND_TAPS = 4, /* ...and adds at most so many taps in a row */
    LITTLE_OVERLAP = 4,    /* windows over one tap, for reading each afresh to pay */
    NARROW_ROW_BYTES = 32, /* a row that leaves most of a vector empty */

    /* In time */
    TINY_FRAME_BYTES = 16,       /* such frames cost less to slide over than to collapse... */
    SHORT_STRIDE_BYTES = 64,     /* ...if a stride of them is no more than this */
    RAW_FRAME_BYTES = 256,       /* frames wide enough to pay for a call for each window */
    RUNNING_STRIDE = 8,          /* past this, totals of strides take far less history */
    PIVOTED_STRIDE = 16,         /* likewise */
    PIVOTED_STRIDE_BYTES = 1024, /* but narrow frames need longer strides to fill the vectors */
    PIVOTED_WINDOW_BYTES = 64,   /* a smaller one does not pay for starting its blocks */
    HUGE_ROW_TAPS = 64,          /* for rows that outgrow the cache, it pays only past this */

    /* What van Herk costs beyond the row itself, as bytes through one level of doubling */
    VAN_HERK_ROW_COST = 192,
    VAN_HERK_SHORT_BLOCK_COST = 512,
    VAN_HERK_SHORT_BLOCK_TAPS = 24,

    /* Costs in cells, for the choice between a running sum and doubling on tiny pulses */
    RUNNING_GROUP_CELLS = 8,
    RUNNING_GROUP_COST = 3,
    LIFT_COST = 8,
    LEVEL_COST = 4
};

/* The first step: the order */

static bool order_can_serve(pp_sum_order order, const pp_axis_spec *axis) {
    const pp_window *window = &axis->window;
    const bool is_frame = axis->kind == PP_AXIS_OF_FRAME;
    const bool is_one_of_many = axis->f32_sum_axes >= MANY_AXES;
    if (window->kernel == 1) return order == (is_frame ? PP_ORDER_SERIAL : PP_ORDER_NONE);
    switch (order) {
    case PP_ORDER_SERIAL:
        return window->kernel <= (is_one_of_many ? SHARED_BOUND_TAPS : PP_SERIAL_TERMS) &&
               (is_frame || axis->has_raw_lanes);
    case PP_ORDER_PAIRWISE:
        return window->dilation == 1 && (is_frame ? !is_one_of_many : window->stride > 1);
    case PP_ORDER_BLOCKS: return !is_frame && window->kernel > PP_SHORT_WINDOW_TAPS;
    case PP_ORDER_PIVOTED:
        return PP_WITH_SPREADS && axis->is_f32_spread && window->dilation == 1 &&
               window->kernel <= PP_MOST_PIVOTED_TAPS;
    default: return order == PP_ORDER_DOUBLING;
    }
}

static bool has_little_overlap(const pp_axis_spec *axis) {
    return axis->window.kernel <= LITTLE_OVERLAP * axis->window.stride ||
           pp_window_count(&axis->window, axis->length) <= LITTLE_OVERLAP;
}

static pp_sum_order order_on_frame_axis(const pp_axis_spec *axis) {
    const pp_window *window = &axis->window;
    const bool overlaps_little = has_little_overlap(axis);
    if (order_can_serve(PP_ORDER_SERIAL, axis))
        return window->kernel <= DIRECT_TAPS || overlaps_little ? PP_ORDER_SERIAL
                                                                : PP_ORDER_DOUBLING;
    return overlaps_little && order_can_serve(PP_ORDER_PAIRWISE, axis) ? PP_ORDER_PAIRWISE
                                                                       : PP_ORDER_DOUBLING;
}

/* From one tap of a sliding window to the next. */
static int64_t tap_bytes(const pp_axis_spec *axis) {
    return pp_times(axis->window.dilation, axis->row_bytes);
}

/* Doubling takes each byte through every level. Van Herk has a cost for each row and each block. */
static bool van_herk_is_cheaper(const pp_axis_spec *axis) {
    const int64_t taps = axis->window.kernel, bytes = tap_bytes(axis);
    if (pp_times(bytes, pp_max(axis->bands, 1)) > PP_VAN_HERK_HUGE_BYTES)
        return taps > HUGE_ROW_TAPS;
    if (bytes >= PP_WIDE_ROW_BYTES) return taps > PP_SHORT_WINDOW_TAPS;
    const int64_t cost = pp_align(bytes) + VAN_HERK_ROW_COST +
                         (taps <= VAN_HERK_SHORT_BLOCK_TAPS ? VAN_HERK_SHORT_BLOCK_COST : 0);
    return taps > PP_SERIAL_TERMS && cost < (int64_t)pp_doubling_levels(taps) * bytes;
}

static pp_sum_order order_in_time(const pp_axis_spec *axis) {
    const pp_window *window = &axis->window;
    if (window->kernel == 1) return PP_ORDER_NONE;
    if (order_can_serve(PP_ORDER_PIVOTED, axis) &&
        (window->stride <= PIVOTED_STRIDE ||
         pp_times(window->stride, axis->row_bytes) <= PIVOTED_STRIDE_BYTES) &&
        pp_times(window->kernel, axis->row_bytes) >= PIVOTED_WINDOW_BYTES)
        return PP_ORDER_PIVOTED;
    const bool has_short_stride = axis->row_bytes <= TINY_FRAME_BYTES &&
                                  window->stride * axis->row_bytes <= SHORT_STRIDE_BYTES;
    if (order_can_serve(PP_ORDER_PAIRWISE, axis) && !has_short_stride) return PP_ORDER_PAIRWISE;
    /* A sliding method would work out a dilated window at every frame, and drop most of them. */
    if (order_can_serve(PP_ORDER_SERIAL, axis) && axis->row_bytes >= RAW_FRAME_BYTES &&
        window->stride > 1 && window->kernel <= 2 * window->stride)
        return PP_ORDER_SERIAL;
    return van_herk_is_cheaper(axis) ? PP_ORDER_BLOCKS : PP_ORDER_DOUBLING;
}

pp_sum_order pp_choose_order(const pp_axis_spec *axis, int forced) {
    const pp_pool_method *wanted = &pp_pool_methods[forced];
    if (forced && wanted->kind == axis->kind && order_can_serve(wanted->order, axis))
        return wanted->order;
    return PP_WITH_FRAME_POOLS && axis->kind == PP_AXIS_OF_FRAME ? order_on_frame_axis(axis)
                                                                 : order_in_time(axis);
}

/* The second step: the kernel */

static bool takes_every_frame(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    (void)setting;
    return axis->window.stride == 1;
}

#if PP_WITH_I32_LANES || PP_WITH_U32
static bool can_keep_running_sum(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    const bool is_exact =
        !setting->accumulator->order_matters || pp_is_exact_in_f64(PP_U32, axis->window.kernel);
    return setting->has_cells && setting->accumulator->widening.running && is_exact &&
           axis->window.kernel > 1;
}

/* Narrow rows take a running sum a cell at a time. That still wins on a pulse of a few cells, which
 * would go through each level of doubling as one vector that is mostly empty. */
static bool running_sum_pays(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    const int64_t cells = tap_bytes(axis) / (int64_t)setting->accumulator->bytes;
    const pp_window *window = &axis->window;
    if (window->stride > 1) {
        return axis->row_bytes / (int64_t)setting->accumulator->bytes >= PP_WIDENING_CELLS &&
               window->stride <= RUNNING_STRIDE &&
               (window->dilation > 1 || window->kernel > 2 * window->stride);
    }
    if (cells >= PP_WIDENING_CELLS) return true;
    const int64_t row_cost =
        RUNNING_GROUP_COST * (cells / RUNNING_GROUP_CELLS) + cells % RUNNING_GROUP_CELLS;
    return axis->window.dilation == 1 && setting->pulse_frames &&
           setting->pulse_frames * row_cost <=
               LIFT_COST + LEVEL_COST * (int64_t)pp_doubling_levels(axis->window.kernel);
}
#endif

#if PP_SHORTCUTS
static bool has_short_window(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    const pp_accumulator_kernels *kernels = setting->accumulator->kernels;
    return setting->pulse_frames && axis->window.dilation == 1 &&
           axis->window.kernel <= PP_SHORT_WINDOW_TAPS &&
           kernels->short_windows[axis->window.kernel] &&
           axis->row_bytes >= (int64_t)kernels->vector_bytes;
}
#endif

#if PP_WITH_FRAME_POOLS
static bool can_widen(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    (void)axis;
    return setting->has_cells && setting->accumulator->widening.direct;
}

static bool widening_pays(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    return axis->row_bytes / (int64_t)setting->accumulator->bytes >= PP_WIDENING_CELLS &&
           (axis->window.kernel <= DIRECT_TAPS || has_little_overlap(axis));
}

static bool can_permute(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    const pp_line line = pp_line_of(&axis->window, axis->length);
    return axis->row_bytes <= NARROW_ROW_BYTES &&
           pp_permute_windows(&line, (size_t)axis->row_bytes, setting->accumulator).vector_rows;
}

/* It takes a call for each line, unless one line's windows lead straight on to the next one's. */
static bool permuting_pays(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    enum { LEAST_WINDOWS = 4 };
    const pp_line line = pp_line_of(&axis->window, axis->length);
    (void)setting;
    return pp_line_step(&line) > 1 &&
           (pp_lines_are_seamless(&line) || line.inner_to - line.inner_from >= LEAST_WINDOWS);
}

/* The direct kernel's vectors run along a row, or at a stride of 1 along a line's inner windows. If
 * both are short, it is quicker to work out a window at every position and drop most of them. */
static bool flat_pays(const pp_axis_spec *axis, const pp_axis_setting *setting) {
    const pp_line line = pp_line_of(&axis->window, axis->length);
    const size_t inner = line.inner_to - line.inner_from;
    const size_t in_a_row = axis->window.stride == 1 ? inner : 1;
    const size_t rows_to_fill = (size_t)(NARROW_ROW_BYTES / axis->row_bytes);
    (void)setting;
    return in_a_row < rows_to_fill && inner && line.length / inner <= rows_to_fill;
}
#endif

/* A row that this build leaves out has no name. */
const pp_pool_method pp_pool_methods[PP_METHOD_END] = {
    [PP_METHOD_COPY] = {.name = "copy",
                        .kind = PP_AXIS_OF_TIME,
                        .order = PP_ORDER_NONE,
                        .can_run = takes_every_frame},
    [PP_METHOD_DECIMATE] = {.name = "decimate",
                            .kind = PP_AXIS_OF_TIME,
                            .order = PP_ORDER_NONE,
                            .plan_time = pp_plan_decimation},
#if PP_WITH_TOTALS
    [PP_METHOD_CUMULATIVE] = {.name = "cumulative",
                              .kind = PP_AXIS_ALL_OF_TIME,
                              .order = PP_ORDER_NONE,
                              .plan_time = pp_plan_cumulative},
#endif
#if PP_WITH_I32_LANES || PP_WITH_U32
    [PP_METHOD_RUNNING_SUM] = {.name = "running sum",
                               .kind = PP_AXIS_OF_TIME,
                               .order = PP_ORDER_ANY,
                               .can_run = can_keep_running_sum,
                               .pays = running_sum_pays,
                               .reads_cells = true,
                               .plan_time = pp_plan_sliding_windows,
                               .plan_sliding = pp_plan_running_sum},
#endif
    [PP_METHOD_RAW_DIRECT] = {.name = "direct from history",
                              .kind = PP_AXIS_OF_TIME,
                              .order = PP_ORDER_SERIAL},
#if PP_WITH_SPREADS
    [PP_METHOD_PIVOTED_SUMS] = {.name = "pivoted sums",
                                .kind = PP_AXIS_OF_TIME,
                                .order = PP_ORDER_PIVOTED},
#endif
    [PP_METHOD_STRIDED_PAIRWISE] = {.name = "strided pairwise",
                                    .kind = PP_AXIS_OF_TIME,
                                    .order = PP_ORDER_PAIRWISE,
                                    .plan_time = pp_plan_strided},
    [PP_METHOD_VAN_HERK] = {.name = "van Herk",
                            .kind = PP_AXIS_OF_TIME,
                            .order = PP_ORDER_BLOCKS,
                            .plan_time = pp_plan_sliding_windows,
                            .plan_sliding = pp_plan_van_herk},
#if PP_SHORTCUTS
    [PP_METHOD_SHORT_WINDOW] = {.name = "short window",
                                .kind = PP_AXIS_OF_TIME,
                                .order = PP_ORDER_DOUBLING,
                                .can_run = has_short_window,
                                .plan_time = pp_plan_sliding_windows,
                                .plan_sliding = pp_plan_short_window},
#endif
    [PP_METHOD_DOUBLING] = {.name = "doubling",
                            .kind = PP_AXIS_OF_TIME,
                            .order = PP_ORDER_DOUBLING,
                            .plan_time = pp_plan_sliding_windows,
                            .plan_sliding = pp_plan_doubling},
#if PP_WITH_FRAME_POOLS
    [PP_METHOD_WIDENING_DIRECT] = {.name = "widening direct",
                                   .kind = PP_AXIS_OF_FRAME,
                                   .order = PP_ORDER_ANY,
                                   .can_run = can_widen,
                                   .pays = widening_pays,
                                   .reads_cells = true,
                                   .plan_frame = pp_plan_widening_direct},
    [PP_METHOD_PERMUTED_DIRECT] = {.name = "permuted direct",
                                   .kind = PP_AXIS_OF_FRAME,
                                   .order = PP_ORDER_SERIAL,
                                   .can_run = can_permute,
                                   .pays = permuting_pays,
                                   .plan_frame = pp_plan_permuted_direct},
    [PP_METHOD_FLAT_DIRECT] = {.name = "flat direct",
                               .kind = PP_AXIS_OF_FRAME,
                               .order = PP_ORDER_SERIAL,
                               .pays = flat_pays,
                               .plan_frame = pp_plan_flat_direct},
    [PP_METHOD_DIRECT] = {.name = "direct",
                          .kind = PP_AXIS_OF_FRAME,
                          .order = PP_ORDER_SERIAL,
                          .plan_frame = pp_plan_direct},
    [PP_METHOD_FRAME_PAIRWISE] = {.name = "pairwise",
                                  .kind = PP_AXIS_OF_FRAME,
                                  .order = PP_ORDER_PAIRWISE,
                                  .plan_frame = pp_plan_frame_pairwise},
    [PP_METHOD_FRAME_DOUBLING] = {.name = "doubling",
                                  .kind = PP_AXIS_OF_FRAME,
                                  .order = PP_ORDER_DOUBLING,
                                  .plan_frame = pp_plan_frame_doubling},
#endif
};

static bool can_run(const pp_pool_method *method, pp_sum_order order, const pp_axis_spec *axis,
                    const pp_axis_setting *setting) {
    return method->name && method->kind == axis->kind &&
           (method->order == order || method->order == PP_ORDER_ANY) &&
           (!method->can_run || method->can_run(axis, setting));
}

const pp_pool_method *pp_choose_method(const pp_axis_spec *axis, const pp_axis_setting *setting,
                                       int forced) {
    const pp_sum_order order = pp_choose_order(axis, forced);
    if (can_run(&pp_pool_methods[forced], order, axis, setting)) return &pp_pool_methods[forced];
    const pp_pool_method *method = pp_pool_methods;
    while (!can_run(method, order, axis, setting) ||
           (method->pays && !method->pays(axis, setting))) {
        method++;
        /* Each order ends with a row that always serves. */
        assert(method < pp_pool_methods + PP_METHOD_END);
    }
    return method;
}
