/** Lowers a pool to the parts that pool_stage.h describes. */
#include "pointwise/powers.h"
#include "pulse/pool_stage.h"

static int64_t ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    if (pool->reach == PP_REACH_WHOLE) return ended && arrived[0] > 0;
    const int64_t length = pp_min(arrived[0], PP_MAX_POSITION + PP_MAX_POSITION / 2);
    return ended ? pp_window_count(&pool->pad.window, length)
                 : pp_window_complete(&pool->pad.window, length);
}

static bool is_pooled(const pp_window *window) {
    return window->kernel > 1 || window->stride > 1;
}

static void set_facts(pp_pool_stage *pool, const pp_pool_shape *shape) {
    pp_wire *wire = &pool->wire;
    for (int axis = 0; axis < wire->facts.rank; axis++) {
        const pp_window *window = &shape->windows[axis + 1];
        wire->facts.shape[axis] = pp_window_count(window, wire->facts.shape[axis]);
        wire->facts.frame_strides[axis] = pp_times(wire->facts.frame_strides[axis], window->stride);
    }
    wire->timing = shape->reach == PP_REACH_WHOLE
                       ? pp_timing_after_total(wire->timing)
                       : pp_timing_after_window(wire->timing, &shape->windows[0]);
    wire->has_indices = shape->spec.indices;
    wire->needs_length = shape->needs_length;
    pool->reach = shape->reach;
    pool->pad = pp_pulse_pad_plan(&shape->windows[0], shape->spec.include_pad);
    pool->is_min = shape->spec.op == PP_POOL_MIN;
}

static void choose_lanes(pp_pool_stage *pool, const pp_pool_shape *shape, pp_isa isa) {
    pp_accumulator *lanes = &pool->lanes;
    *lanes = pp_accumulator_choose(&shape->spec, shape->dtype, shape->taps,
                                   shape->reach != PP_REACH_WINDOW, isa);
    if (PP_WITH_FRAME_POOLS && shape->summed_taps) {
        lanes->cell_bytes = lanes->bytes;
        lanes->widening = (pp_widening){NULL, NULL};
    }
    pool->wire.facts.dtype = PP_WITH_FRAME_POOLS && shape->gives_sums ? lanes->dtype : shape->dtype;
    pool->out_cell_bytes = pp_dtype_bytes(pool->wire.facts.dtype);
}

static void choose_lift_and_finish(pp_pool_stage *pool, const pp_pool *spec) {
    if (spec->indices) return;
    const pp_dtype from = pool->wire.inputs[0]->facts.dtype;
    const pp_dtype to = pool->wire.facts.dtype;
    const pp_dtype lanes = pool->lanes.dtype;
    const pp_isa isa = pool->lanes.isa;
    const pp_type_kernels *kernels = pp_type_kernels_for(lanes, isa);
    if (from != lanes) pool->lifts[pool->lift_count++] = pp_cast_map(from, lanes, isa);
    if (spec->op == PP_POOL_RMS || (spec->op == PP_POOL_LP && spec->p == 2)) {
        pool->lifts[pool->lift_count++] = (pp_map){kernels->square, {0, 0}, "square"};
        pool->finishes[pool->finish_count++] = (pp_map){kernels->sqrt, {0, 0}, "sqrt"};
    } else if (PP_WITH_LP && spec->op == PP_POOL_LP) {
        pool->lifts[pool->lift_count++] = (pp_map){kernels->abs, {0, 0}, "abs"};
        if (spec->p != 1) {
            pool->lifts[pool->lift_count++] = pp_pow_map(lanes, spec->p, isa);
            pool->finishes[pool->finish_count++] = pp_pow_map(lanes, 1 / spec->p, isa);
        }
    }
    if (to != lanes) pool->finishes[pool->finish_count++] = pp_cast_map(lanes, to, isa);
}

static bool choose_passes(pp_builder *builder, pp_pool_stage *pool, const pp_pool_shape *shape) {
    const pp_facts *input = &pool->wire.inputs[0]->facts;
    size_t count = 0;
    for (int axis = 1; axis <= input->rank; axis++)
        count += is_pooled(&shape->windows[axis]);
    pool->passes = pp_builder_allocate(builder, count * sizeof *pool->passes);
    if (!pool->passes) return false;
    const bool sparing = pool->lanes.op == PP_SUM_F32 && shape->pooled_axes > 3;
    size_t lines = 1;
    size_t row_cells = (size_t)input->frame_cells;
    for (int axis = 1; axis <= input->rank; axis++) {
        const int64_t length = input->shape[axis - 1];
        row_cells /= (size_t)length;
        if (is_pooled(&shape->windows[axis])) {
            const pp_frame_axis pass = pp_frame_axis_choose(axis, &shape->windows[axis], length,
                                                            row_cells * pool->lanes.bytes, sparing);
            pool->passes[pool->pass_count++] = (pp_frame_pass){pass, lines};
            lines = 1;
        } else {
            lines *= (size_t)length;
        }
    }
    if (count && pp_frame_axis_take_cells(&pool->passes[0].axis, &pool->lanes))
        pool->lift_count = 0;
    return true;
}

static bool plan_passes(pp_builder *builder, pp_pool_stage *pool) {
    int64_t lines = pp_max((int64_t)pool->tiling.lines, 1);
    int64_t windows = (int64_t)pool->tiling.windows;
    for (int i = 0; i < pool->pass_count; i++) {
        pp_frame_pass *pass = &pool->passes[i];
        if (i) {
            lines = pp_times(pp_times(lines, windows), (int64_t)pass->lines);
            windows = (int64_t)pass->axis.line.windows;
        }
        pp_level *levels =
            pp_builder_allocate(builder, pp_frame_axis_levels(&pass->axis) * sizeof *levels);
        if (!levels) return false;
        pp_frame_axis_plan(&pass->axis, levels, &pool->wire.layout, &pool->lanes, lines, windows);
    }
    return true;
}

/* Skipping cuts the input at every window, so the gap has to be worth more than that costs. */
static size_t gap_to_skip(const pp_pool_stage *pool) {
    enum { LEAST_GAP_BYTES = 1024 };
    const pp_window *window = &pool->pad.window;
    const int64_t gap = window->stride - window->span;
    const bool reads_gap =
        pool->lift_count || pool->pass_count || pool->wire.has_indices || window->dilation > 1;
    const int64_t gap_bytes = pp_times(pp_times(gap, pool->wire.inputs[0]->facts.frame_cells),
                                       (int64_t)pool->lanes.bytes);
    return reads_gap && gap_bytes >= LEAST_GAP_BYTES ? (size_t)gap : 0;
}

static bool plan_time(pp_builder *builder, pp_pool_stage *pool) {
    pp_time_axis *time = &pool->time;
    pp_state_layout *layout = &pool->wire.layout;
    time->lanes = &pool->lanes;
    time->window = pool->pad.window;
    pool->gap = gap_to_skip(pool);
    time->window.stride -= (int64_t)pool->gap;
    time->frame_bytes = (size_t)pool->wire.facts.frame_cells * pool->lanes.bytes;
    const pp_time_needs needs = {
        layout,
        pp_builder_allocate(builder, pp_doubling_levels(time->window.kernel) * sizeof(pp_level)),
        (int64_t)pool->tiling.frames,
        pp_min(pp_ceil_div(builder->input.pulse, pool->wire.inputs[0]->timing.stride),
               (int64_t)pool->tiling.frames),
        pool->pass_count == 0};
    if (!needs.levels) return false;
    const int64_t start = layout->bytes;
    if (pool->reach == PP_REACH_WINDOW) {
        pp_time_axis_plan(time, &needs);
        if (pp_sliding_takes_cells(&time->sliding)) pool->lift_count = 0;
    } else if (PP_WITH_TOTALS) {
        time->total.is_running = pool->reach == PP_REACH_RUNNING;
        pp_time_total_plan(time, &needs);
    }
    pool->history_bytes = (size_t)(layout->bytes - start);
    return true;
}

static const pp_wire *lower(pp_builder *builder, const pp_wire *source,
                            const pp_pool_shape *shape) {
    static const pp_stage_ops ops = {ready, pp_pool_stage_reset, pp_pool_stage_run,
                                     pp_pool_stage_describe};
    pp_pool_stage *stage = pp_stage_open(builder, sizeof *stage, &ops, source, "Pool",
                                         pp_pool_op_name(shape->spec.op));
    if (!stage) return NULL;
    set_facts(stage, shape);
    choose_lanes(stage, shape, builder->plan.info.isa);
    if (!pp_stage_close(builder, &stage->wire)) return NULL;

    pp_reserve(&stage->wire.layout, 1, sizeof(pp_time_position));
    choose_lift_and_finish(stage, &shape->spec);
    if (PP_WITH_FRAME_POOLS && !choose_passes(builder, stage, shape)) return NULL;
    pp_pool_plan_division(stage, shape);
    pp_pool_plan_tiling(builder, stage);
    if (PP_WITH_FRAME_POOLS && !plan_passes(builder, stage)) return NULL;
    if (!plan_time(builder, stage)) return NULL;
    pp_pool_plan_scale(stage);
    pp_pool_plan_flow(stage);
    stage->wire.parts = pp_pool_stage_parts(stage);
    return &stage->wire;
}

/* Integers are rounded once, at the end, so the stage that divides must know each sum's taps. */
static bool can_pass_sums(const pp_pool_shape *shape) {
    const pp_window *time = &shape->windows[0];
    const bool is_padded = time->before || time->after;
    const bool is_always_full = !time->ceil && (shape->spec.include_pad || !is_padded);
    return !pp_is_float(shape->dtype) && shape->reach == PP_REACH_WINDOW &&
           (shape->spec.op == PP_POOL_SUM || (shape->spec.op == PP_POOL_AVG && is_always_full));
}

/* Frame axes go first, as they shrink the history, unless time shrinks the work more. Only a pool
 * whose halves need no rounding or root between them can be turned round. */
static bool time_goes_first(const pp_pool_shape *shape, const pp_facts *input) {
    const pp_pool_op op = shape->spec.op;
    const bool is_linear = (op == PP_POOL_SUM || op == PP_POOL_AVG) &&
                           (input->dtype == PP_F32 || input->dtype == PP_F64);
    const bool passes_sums = can_pass_sums(shape);
    if (shape->spec.indices ||
        !(is_linear || passes_sums || op == PP_POOL_MAX || op == PP_POOL_MIN))
        return false;
    int64_t cells = 1;
    bool pools_frame = false;
    for (int axis = 1; axis <= input->rank; axis++) {
        cells = pp_times(cells, pp_window_count(&shape->windows[axis], input->shape[axis - 1]));
        pools_frame |= is_pooled(&shape->windows[axis]);
    }
    /* A first pass that sheds half the cells widens small integers as it reads them. */
    if (passes_sums && pp_times(cells, 2) <= input->frame_cells) return false;
    const pp_window *time = &shape->windows[0];
    /* Dilated windows slide over every frame, so their stride saves less. */
    const int64_t shrinks_by = pp_min(time->dilation > 1 ? 2 : time->kernel, time->stride);
    return pools_frame && time->kernel > 1 && shrinks_by > 1 &&
           pp_times(cells, shrinks_by) > input->frame_cells;
}

const pp_wire *pp_add_pool(pp_builder *builder, const pp_wire *source, const pp_pool *pool) {
    static const pp_window one_tap = {1, 1, 1, 1, 0, 0, false};
    pp_pool_shape shape;
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, pool) ||
        !pp_pool_resolve(builder, source, pool, &shape)) {
        return NULL;
    }
    shape.dtype = source->facts.dtype;
    shape.taps = 1;
    for (int axis = 0; axis <= source->facts.rank; axis++) {
        shape.pooled_axes += is_pooled(&shape.windows[axis]);
        shape.taps = pp_times(shape.taps, shape.windows[axis].kernel);
    }
    if (PP_WITH_FRAME_POOLS && time_goes_first(&shape, &source->facts)) {
        pp_pool_shape in_time = shape;
        for (int axis = 1; axis < PP_MAX_AXES; axis++)
            in_time.windows[axis] = one_tap;
        in_time.gives_sums = can_pass_sums(&shape);
        if (in_time.gives_sums) shape.summed_taps = shape.windows[0].kernel;
        source = lower(builder, source, &in_time);
        shape.windows[0] = one_tap;
    }
    return lower(builder, source, &shape);
}
