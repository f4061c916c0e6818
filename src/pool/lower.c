#include "pool/lower.h"

#include <assert.h>
#include <string.h>

#include "pointwise/powers.h"
#include "pool/divisors.h"
#include "pool/indices.h"
#include "pool/moments.h"
#include "pool/pivoted.h"
#include "pool/process.h"
#include "pool/raw_direct.h"
#include "pool/tiling.h"
#include "pulse/lower.h"

static const pp_window one_tap = {.kernel = 1, .stride = 1, .dilation = 1, .span = 1};

pp_method_id pp_pool_raw_method(const pp_builder *builder, const pp_pool_node *pool) {
    const pp_pool_spec *spec = pool->spec;
    const pp_facts *in = pool->source->facts;
    /* If no frame axis comes before time, the step has no other. */
    const bool is_alone = pool->node.inputs[0]->facts == in;
    if (!pp_pool_has_delay(pool) || !is_alone) return 0;
    const pp_axis_spec axis = {
        .kind = PP_AXIS_OF_TIME,
        .window = spec->windows[0],
        .row_bytes = (int64_t)in->frame_bytes,
        .is_only_axis = true,
        .has_raw_lanes =
            pp_accumulator_types[spec->accumulator].dtype == in->dtype && spec->op <= PP_POOL_AVG,
        .is_f32_spread = pp_is_spread(spec->op) && in->dtype == PP_F32 && !spec->skipnan};
    const pp_sum_order order = pp_choose_order(&axis, builder->forced_pool_method);
    return order == PP_ORDER_SERIAL    ? PP_METHOD_RAW_DIRECT
           : order == PP_ORDER_PIVOTED ? PP_METHOD_PIVOTED_SUMS
                                       : 0;
}

/* Lift and finish */

static bool choose_lifts_and_finishes(pp_builder *builder, pp_pool_step *pool,
                                      const pp_pool_node *node) {
    const pp_pool_spec *spec = node->spec;
    const pp_dtype from = node->source->facts->dtype, to = node->node.facts->dtype;
    const pp_dtype lanes = pool->accumulator.dtype;
    const pp_isa isa = pool->accumulator.isa;
    const pp_type_kernels *kernels = pp_type_kernels_for(lanes, isa);
    pp_lane_map maps[5], *next = maps;
    const bool squares = spec->op == PP_POOL_RMS || (spec->op == PP_POOL_LP && spec->p == 2);
    const bool takes_abs = PP_WITH_LP && spec->op == PP_POOL_LP && !squares;
    const bool takes_power = takes_abs && spec->p != 1;
    const pp_moment_kernels *moments =
        pp_is_spread(spec->op) ? PP_TABLE_FOR(pp_moment_kernels, isa) : NULL;

    if (from != lanes) *next++ = (pp_lane_map){.run = pp_cast_kernel(from, lanes, isa)};
    if (squares) *next++ = (pp_lane_map){.run = kernels->square};
    if (takes_abs) *next++ = (pp_lane_map){.run = kernels->abs};
    if (takes_power)
        *next++ = (pp_lane_map){.run = pp_pow_kernel(lanes, spec->p, isa), .number.value = spec->p};
    if (moments)
        *next++ = (pp_lane_map){.run = spec->skipnan ? moments->lift_skipping_nan : moments->lift};
    pool->lift_count = (int)(next - maps);

    if (moments)
        *next++ = (pp_lane_map){.run = moments->variance, .number.value = (double)spec->ddof};
    if (squares || (moments && spec->op == PP_POOL_STD))
        *next++ = (pp_lane_map){.run = kernels->sqrt};
    if (takes_power) {
        const double root = 1 / spec->p;
        *next++ = (pp_lane_map){.run = pp_pow_kernel(lanes, root, isa), .number.value = root};
    }
    if (to != lanes) *next++ = (pp_lane_map){.run = pp_cast_kernel(lanes, to, isa)};
    pool->finish_count = (int)(next - maps) - pool->lift_count;

    const size_t bytes = (size_t)(next - maps) * sizeof *maps;
    void *kept = pp_builder_allocate(builder, bytes);
    if (!kept) return false;
    pool->lifts = memcpy(kept, maps, bytes);
    pool->finishes = pool->lifts + pool->lift_count;
    return true;
}

/* Frame axes */

/* Sets out the step's frame axes, outermost first, and puts the method of each in `methods`. */
static bool choose_frame_methods(pp_builder *builder, pp_pool_step *pool, pp_pool_node *host,
                                 const pp_pool_method **methods) {
    const pp_pool_spec *spec = host->spec;
    const pp_facts *in = host->source->facts;
    size_t count = 0, lines = 1, row_bytes = pool->in_cells * pool->accumulator.bytes;
    for (int axis = 1; axis <= in->rank; axis++)
        count += pp_pool_node_for_axis(host, axis) != NULL;
    pool->axes = pp_builder_allocate(builder, count * sizeof *pool->axes);
    if (!pool->axes) return false;

    for (int axis = 1; axis <= in->rank; axis++) {
        pp_node *node = pp_pool_node_for_axis(host, axis);
        const int64_t length = in->shape[axis - 1];
        row_bytes /= (size_t)length;
        if (!node) {
            lines *= (size_t)length;
            continue;
        }
        const pp_axis_spec axis_spec = {
            .kind = PP_AXIS_OF_FRAME,
            .window = spec->windows[axis],
            .length = length,
            .row_bytes = (int64_t)row_bytes,
            .f32_sum_axes = spec->accumulator == PP_SUM_F32 ? spec->pooled_axes : 0};
        const pp_axis_setting setting = {.accumulator = &pool->accumulator,
                                         .has_cells = pool->axis_count == 0};
        const pp_pool_method *method =
            pp_choose_method(&axis_spec, &setting, builder->forced_pool_method);
        node->method = method->name;
        if (method->reads_cells) pool->lift_count = 0;
        methods[pool->axis_count] = method;
        pool->axes[pool->axis_count++] =
            (pp_frame_axis){.accumulator = &pool->accumulator,
                            .line = pp_line_of(&spec->windows[axis], length),
                            .lines = lines,
                            .row_bytes = row_bytes,
                            .src_row_bytes = row_bytes};
        lines = 1;
    }
    return true;
}

static pp_level *allocate_levels(pp_builder *builder, int64_t taps) {
    return pp_builder_allocate(builder, pp_doubling_levels(taps) * sizeof(pp_level));
}

static bool plan_frame_axes(pp_builder *builder, pp_pool_step *pool,
                            const pp_pool_method *const *methods) {
    pp_frame_needs needs = {.scratch = &pool->step.scratch_layout,
                            .lines = pp_max((int64_t)pool->tiling.lines, 1),
                            .windows = (int64_t)pool->tiling.windows};
    for (int i = 0; methods[i]; i++) {
        pp_frame_axis *axis = &pool->axes[i];
        if (i) {
            needs.lines = pp_times(pp_times(needs.lines, needs.windows), (int64_t)axis->lines);
            needs.windows = (int64_t)axis->line.windows;
        }
        const bool doubles = methods[i]->order == PP_ORDER_DOUBLING;
        needs.levels = allocate_levels(builder, doubles ? axis->line.window.kernel : 1);
        if (!needs.levels) return false;
        methods[i]->plan_frame(axis, &needs);
    }
    return true;
}

/* Time */

/* The start of the history: a pp_pool_history, and the counters of any method for this window. */
static size_t head_bytes(const pp_window *window) {
    return sizeof(pp_pool_history) +
           (PP_TIME_COUNTERS + pp_doubling_levels(window->kernel)) * sizeof(size_t);
}

/* Skipping cuts the input at every window, so the gap has to be worth more than that costs. */
static size_t gap_to_skip(const pp_pool_step *pool, int64_t bands) {
    enum { LEAST_GAP_BYTES = 1024 };
    const pp_window *window = &pool->pad.window;
    const int64_t gap = window->stride - window->span;
    const bool reads_gap = !pp_pool_starts_with_time(pool) || window->dilation > 1;
    const int64_t gap_bytes =
        pp_times(pp_times(gap, (int64_t)pool->in_cells * bands), (int64_t)pool->accumulator.bytes);
    return reads_gap && gap_bytes >= LEAST_GAP_BYTES ? (size_t)gap : 0;
}

/* The method that slides over the totals of a strided window's strides, which it does in place. */
static const pp_pool_method *method_over_strides(const pp_builder *builder,
                                                 const pp_time_axis *time) {
    const int64_t strides = time->window.kernel / time->window.stride;
    const pp_axis_spec axis = {
        .kind = PP_AXIS_OF_TIME,
        .window = {.kernel = pp_max(strides, 1), .stride = 1, .dilation = 1, .span = strides},
        .row_bytes = (int64_t)time->frame_bytes,
        .bands = builder->bands_in_frame};
    return pp_choose_method(&axis, &(pp_axis_setting){.accumulator = time->accumulator},
                            builder->forced_pool_method);
}

static const pp_pool_method *plan_time(pp_builder *builder, pp_pool_step *pool,
                                       const pp_node *source) {
    pp_time_axis *time = &pool->time;
    time->accumulator = time->sliding.accumulator = &pool->accumulator;
    time->frame_bytes = pool->out_cells * pool->accumulator.bytes;
    time->window = pool->pad.window;
    if (pool->extent == PP_TIME_GLOBAL) time->cumulative.is_global = true;
    pool->gap = gap_to_skip(pool, builder->bands_in_frame);
    time->window.stride -= (int64_t)pool->gap;

    const int64_t tile_frames = (int64_t)pool->tiling.frames;
    const pp_axis_spec axis = {.kind = pool->extent == PP_TIME_WINDOW ? PP_AXIS_OF_TIME
                                                                      : PP_AXIS_ALL_OF_TIME,
                               .window = time->window,
                               .row_bytes = (int64_t)time->frame_bytes,
                               .bands = builder->bands_in_frame,
                               .is_only_axis = pool->axis_count == 0};
    const pp_axis_setting setting = {
        .accumulator = &pool->accumulator,
        .has_cells = axis.is_only_axis,
        .pulse_frames =
            pp_min(pp_ceil_div(builder->input.pulse, source->timing.stride), tile_frames)};
    const pp_pool_method *method = pp_choose_method(&axis, &setting, builder->forced_pool_method);
    if (method->reads_cells) pool->lift_count = 0;

    pp_time_memory memory = {.counters = sizeof(pp_pool_history),
                             .bands = builder->bands_in_frame,
                             .lanes = &pool->step.history_layout,
                             .scratch = &pool->step.scratch_layout,
                             .levels = allocate_levels(builder, time->window.kernel)};
    if (!memory.levels) return NULL;
    const pp_pool_method *slid =
        method->order == PP_ORDER_PAIRWISE ? method_over_strides(builder, time) : method;
    const pp_time_needs needs = {.memory = &memory,
                                 .plan_sliding = slid->plan_sliding,
                                 .tile_frames = tile_frames,
                                 .is_only_axis = axis.is_only_axis};
    pool->lanes = (size_t)memory.lanes->bytes;
    if (method->plan_time) method->plan_time(time, &needs);
    assert(memory.counters <= head_bytes(&time->window));
    return method;
}

/* The plan shows the lanes of the time axis as the history of the Delay that they replace. */
static void credit_time(const pp_pool_step *pool, pp_pool_node *host, const char *method) {
    host->node.method = method;
    if (!pp_pool_has_delay(host)) return;
    pp_node *delay = host->node.inputs[0];
    assert(delay->host == &host->node);
    delay->method = method;
    delay->history_bytes = (size_t)pool->step.history_layout.bytes - pool->lanes;
}

static void start_step(const pp_builder *builder, pp_pool_step *pool, const pp_pool_node *host) {
    const pp_pool_spec *spec = host->spec;
    const pp_facts *in = host->source->facts;
    const pp_window *time = host->axis == 0 ? &spec->windows[0] : &one_tap;
    pool->in_frame_bytes = in->frame_bytes;
    pool->in_cells = (size_t)in->frame_cells;
    pool->out_cells = (size_t)host->node.facts->frame_cells;
    pool->out_cell_bytes = pp_dtype_bytes(host->node.facts->dtype);
    pool->extent = spec->extent;
    /* Without a divisor, padding in front changes nothing. */
    const bool divides = spec->op == PP_POOL_AVG || spec->op == PP_POOL_RMS;
    pool->pad = pp_pulse_pad_plan(time, spec->include_pad || !divides);
    pp_accumulator_plan(&pool->accumulator, spec->accumulator, in->dtype, builder->plan.info.isa);
    /* Sums from the step before need no widening. */
    if (host->takes_sums) pool->accumulator.widening = (pp_widening){.running = NULL};
    pp_reserve(&pool->step.history_layout, 1, head_bytes(time));
}

pp_step *pp_pool_lower(pp_builder *builder, pp_node *node) {
    pp_pool_node *host = (pp_pool_node *)node;
    if (host->raw_method) {
        node->method = pp_pool_methods[host->raw_method].name;
        return PP_WITH_SPREADS && host->raw_method == PP_METHOD_PIVOTED_SUMS
                   ? pp_pivoted_lower(builder, host)
                   : pp_raw_direct_lower(builder, host);
    }
    pp_pool_step *pool = pp_step_create(builder, sizeof *pool, node);
    if (!pool) return NULL;
    start_step(builder, pool, host);
    if (PP_WITH_INDICES && host->spec->indices) {
        pp_pool_plan_indices(builder, pool, host->spec);
    } else if (!choose_lifts_and_finishes(builder, pool, host)) {
        return NULL;
    }

    const pp_pool_method *frame_methods[PP_MAX_RANK + 1] = {NULL};
    if (PP_WITH_FRAME_POOLS && !choose_frame_methods(builder, pool, host, frame_methods))
        return NULL;
    pp_pool_plan_division(pool, host);
    pp_pool_plan_tiling(builder, host->source, pool,
                        frame_methods[0] && frame_methods[0]->order == PP_ORDER_DOUBLING);
    if (PP_WITH_FRAME_POOLS && !plan_frame_axes(builder, pool, frame_methods)) return NULL;

    const pp_pool_method *method = plan_time(builder, pool, host->source);
    if (!method) return NULL;
    if (host->axis == 0) credit_time(pool, host, method->name);
    pp_pool_plan_scale(pool, host);
    pp_pool_plan_process(pool);
    return &pool->step;
}
