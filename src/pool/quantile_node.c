#include "pool/quantile_node.h"

#include "pool/frame_axis.h"
#include "pool/node.h"
#include "pool/quantile/direct.h"
#include "pool/quantile_steps.h"
#include "pulse/lower.h"

enum {
    SORTED_BATCH_FRAMES = 16,   /* that a sorted window should take while it is in the cache */
    MOST_ABREAST_ROWS = 1 << 14 /* longer lines would take too much scratch side by side */
};

/* The first axis that has several taps, or time if none has. Each pooled axis has several, as
 * `decimate` has taken the bare strides. */
static int first_pooled_axis(const pp_pool_spec *spec) {
    int axis = 0;
    while (spec->extent == PP_TIME_WINDOW && spec->pooled_axes && spec->windows[axis].kernel == 1)
        axis++;
    return axis;
}

/* A window in time over the whole of the frame's first axes, as k=100,all, is a longer one that
 * slides over the rows of each frame in turn. Gives those rows, or 0 for any other window. */
static int64_t rows_in_time(const pp_pool_spec *spec, const pp_facts *in, const pp_facts *out) {
    const pp_window *time = &spec->windows[0];
    int64_t rows = 1;
    int axis = 1;
    for (; axis <= in->rank && out->shape[axis - 1] == 1; axis++) {
        const int64_t length = in->shape[axis - 1];
        if (pp_window_taps(&spec->windows[axis], 0, 0, length).count < length) return 0;
        rows *= length;
    }
    for (; axis <= in->rank; axis++) {
        if (pp_is_pooled(&spec->windows[axis])) return 0;
    }
    const bool fits = pp_times(pp_max(time->kernel, time->stride), rows) <= PP_MAX_COUNT;
    return time->kernel > 1 && (time->dilation == 1 || rows == 1) && fits ? rows : 0;
}

/* How the windows of a usual push lie on the frame's axes. */
static void measure_frame(pp_quantile_work *work, const pp_pool_spec *spec, const pp_facts *in) {
    for (int axis = 1; axis <= in->rank; axis++) {
        const pp_window *window = &spec->windows[axis];
        const int64_t length = in->shape[axis - 1];
        const pp_line line = pp_line_of(window, length);
        const int64_t inner = (int64_t)(line.inner_to - line.inner_from);
        work->real_taps = pp_times(work->real_taps, pp_min(window->kernel, length));
        work->windows *= (double)pp_max(inner, 1);
        if (pp_is_pooled(window)) work->is_dense = window->stride == 1 && inner > 1;
        if (window->kernel == 1 &&
            length * (int64_t)pp_dtype_bytes(in->dtype) > PP_NETWORK_BYTES / 2)
            work->is_dense = true;
    }
}

static void measure_sliding_in_time(pp_quantile_plan *plan, int64_t frames) {
    const int64_t rows = plan->frame_rows;
    pp_window *window = &plan->time;
    *window = plan->spec->windows[0];
    window->kernel *= rows, window->span *= rows, window->stride *= rows;
    window->before *= rows, window->after *= rows;
    plan->axis = 0;
    plan->work.window = window;
    plan->row_cells = plan->work.cells /= rows;
    plan->work.moves = (double)window->stride;
    plan->work.positions = (double)(frames * rows);
}

/* Narrow rows fill the lanes if several lines are laid side by side. */
static void measure_sliding_on_frames(pp_quantile_plan *plan, const pp_facts *in,
                                      const pp_facts *out, int64_t pulse) {
    pp_quantile_work *work = &plan->work;
    const int64_t length = in->shape[plan->axis - 1], windows = out->shape[plan->axis - 1];
    plan->frame_lines = 1;
    for (int axis = 1; axis < plan->axis; axis++)
        plan->frame_lines *= in->shape[axis - 1];
    plan->row_cells = in->frame_cells / plan->frame_lines / length;
    if (work->kernels && length <= MOST_ABREAST_ROWS) {
        const int64_t fitting = (int64_t)work->kernels->vector_cells / plan->row_cells;
        plan->abreast = pp_max(pp_min(fitting, pp_times(pulse, plan->frame_lines)), 1);
    }
    work->window = &plan->spec->windows[plan->axis];
    work->cells = plan->row_cells * plan->abreast;
    work->positions = (double)pp_rows_under(work->window, windows);
    work->moves = work->positions / (double)windows;
}

static void measure(pp_quantile_plan *plan, const pp_builder *builder, const pp_node *node) {
    const pp_pool_spec *spec = plan->spec;
    const pp_facts *in = node->inputs[0]->facts;
    const pp_window *time = &spec->windows[0];
    const int64_t pulse = pp_ceil_div(builder->input.pulse, node->inputs[0]->timing.stride);
    const int64_t frames = pp_max(pp_min(pulse, PP_BLOCK_BYTES / (int64_t)in->frame_bytes), 1);
    pp_quantile_work *work = &plan->work;
    *work = (pp_quantile_work){
        .rule = &plan->rule,
        .kernels = PP_TABLE_FOR(pp_quantile_kernels, builder->plan.info.isa)->types[in->dtype],
        .real_taps = spec->extent == PP_TIME_GLOBAL ? in->length : time->kernel,
        .cells = in->frame_cells,
        .windows = spec->extent == PP_TIME_GLOBAL ? 1 : (double)pp_ceil_div(frames, time->stride),
        .is_dense = time->stride == 1};
    measure_frame(work, spec, in);
    if (work->windows < (double)PP_LEAST_NETWORK_WINDOWS) {
        work->lone_share = 1;
    } else if (in->frame_cells * time->dilation < PP_LEAST_NETWORK_WINDOWS * time->stride) {
        /* Windows go together only until one of their taps meets the end of the Delay's ring. */
        work->lone_share = (double)(time->span - 1) / (double)(time->span - 1 + frames);
    }

    plan->abreast = 1;
    plan->axis =
        spec->pooled_axes == 1 && spec->extent == PP_TIME_WINDOW ? first_pooled_axis(spec) : -1;
    plan->frame_rows = rows_in_time(spec, in, node->facts);
    if (plan->frame_rows) {
        measure_sliding_in_time(plan, frames);
    } else if (plan->axis > 0) {
        measure_sliding_on_frames(plan, in, node->facts, pulse);
    }
}

/* The method decides what the Delay must keep, so it is chosen before pulsify. */
static bool expand(pp_builder *builder, pp_node *node) {
    const pp_pool_spec *spec = pp_spec_after(node);
    pp_quantile_plan *plan = pp_builder_allocate(builder, sizeof *plan);
    if (!plan) return false;
    plan->spec = spec;
    plan->rule = (pp_quantile_rule){
        .dtype = spec->dtype, .q = spec->q, .min_count = spec->min_count, .skipnan = spec->skipnan};
    measure(plan, builder, node);
    plan->method = pp_choose_quantile_method(&plan->work, builder->forced_quantile_method);
    if (plan->method != PP_QUANTILE_SORTED_LANES) plan->abreast = 1;
    ((pp_pool_node *)node)->quantile = plan;
    node->method = pp_quantile_method_name(plan->method);
    node->needs_length_limit = spec->extent == PP_TIME_GLOBAL;
    return true;
}

static const pp_quantile_plan *plan_of(const pp_node *node) {
    return ((const pp_pool_node *)node)->quantile;
}

static bool reads_window(const pp_node *node, pp_window_request *request) {
    const pp_window *time = &pp_spec_after(node)->windows[0];
    *request =
        (pp_window_request){.window = time, .slides = pp_quantile_slides(plan_of(node)->method)};
    return time->kernel > 1;
}

static bool reads_rows(const pp_node *node, const pp_window **window) {
    const pp_pool_spec *spec = pp_spec_after(node);
    if (spec->extent != PP_TIME_WINDOW || spec->windows[0].kernel > 1 || node->facts->rank == 0)
        return false;
    if (spec->windows[1].kernel == 1) return true;
    *window = &spec->windows[1];
    return !pp_quantile_slides(plan_of(node)->method);
}

static int64_t batch_frames(const pp_builder *builder, const pp_node *node) {
    const pp_quantile_plan *plan = plan_of(node);
    (void)builder;
    if (plan->method != PP_QUANTILE_SORTED_LANES) return 1;
    return plan->axis ? pp_ceil_div(plan->abreast, plan->frame_lines) : SORTED_BATCH_FRAMES;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    return pp_quantile_lower(builder, node, plan_of(node));
}

/* A stage has room for one axis: the first with several taps. `taps` counts those of all. */
static void describe(const pp_node *node, pp_stage_info *info) {
    const pp_pool_spec *spec = pp_spec_after(node);
    pp_describe_pool_axis(spec, first_pooled_axis(spec), info);
    info->taps = spec->pooled_axes + (spec->extent != PP_TIME_WINDOW) > 1 ? spec->taps : 0;
}

/* An axis with one tap and a stride only drops cells. An ordinary pool does that first. */
static const pp_node *decimate(pp_builder *builder, const pp_node *source, pp_pool *pool) {
    pp_pool strides = {.op = PP_POOL_MAX};
    bool drops = false;
    for (int axis = 0; axis <= source->facts->rank; axis++) {
        const bool is_one_tap = pool->kernel[axis] == 0 || pool->kernel[axis] == 1;
        if (!is_one_tap || pool->stride[axis] <= 1) continue;
        strides.stride[axis] = pool->stride[axis];
        pool->stride[axis] = 1;
        drops = true;
    }
    return drops ? pp_add_accumulating_pool(builder, source, &strides) : source;
}

const pp_node *pp_add_quantile(pp_builder *builder, const pp_node *source, const pp_pool *pool) {
    static const pp_operation operation = {.kind = "Pool",
                                           .expand = expand,
                                           .reads_window = reads_window,
                                           .reads_rows = reads_rows,
                                           .batch_frames = batch_frames,
                                           .lower = lower,
                                           .describe = describe};
    if (pool->kernel[0] == PP_ALL && pool->padding[0] == PP_PADDING_CAUSAL) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "pad",
                               "%s has no running k=all; give it a window, as k=1000 pad=causal",
                               pp_pool_op_name(pool->op));
    }
    if (pool->kernel[0] == PP_ALL && !source->facts->has_length) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "kernel",
                               "%s stores all of time, and the stream's length is not known; give "
                               "a length that it will not pass, or use a window",
                               pp_pool_op_name(pool->op));
    }
    pp_pool rest = *pool;
    source = decimate(builder, source, &rest);
    return pp_pool_node_add(builder, &operation, source, &rest);
}
