/** Lowers a pool to the parts that pool_stage.h describes. */
#include "pointwise/powers.h"
#include "pulse/pool_stage.h"

/* Two buffers of this size and the history in use should stay in the first-level cache. */
enum { TILE_BYTES = 12288 };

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
    const pp_facts *facts = &pool->wire.facts;
    int64_t taps = 1;
    for (int axis = 0; axis <= facts->rank; axis++)
        taps = pp_times(taps, shape->windows[axis].kernel);
    pool->lanes =
        pp_lanes_choose(&shape->spec, facts->dtype, taps, shape->reach != PP_REACH_WINDOW, isa);
}

static void choose_lift_and_finish(pp_pool_stage *pool, const pp_pool *spec) {
    if (spec->indices) return;
    const pp_dtype cells = pool->wire.facts.dtype;
    const pp_dtype lanes = pool->lanes.dtype;
    const pp_isa isa = pool->lanes.isa;
    const pp_type_kernels *kernels = pp_type_kernels_for(lanes, isa);
    if (cells != lanes) pool->lifts[pool->lift_count++] = pp_cast_step(cells, lanes, isa);
    if (spec->op == PP_POOL_RMS || (spec->op == PP_POOL_LP && spec->p == 2)) {
        pool->lifts[pool->lift_count++] = (pp_step){kernels->square, {0, 0}, "square"};
        pool->finishes[pool->finish_count++] = (pp_step){kernels->sqrt, {0, 0}, "sqrt"};
    } else if (PP_WITH_LP && spec->op == PP_POOL_LP) {
        pool->lifts[pool->lift_count++] = (pp_step){kernels->abs, {0, 0}, "abs"};
        if (spec->p != 1) {
            pool->lifts[pool->lift_count++] = pp_pow_step(lanes, spec->p, isa);
            pool->finishes[pool->finish_count++] = pp_pow_step(lanes, 1 / spec->p, isa);
        }
    }
    if (cells != lanes) pool->finishes[pool->finish_count++] = pp_cast_step(lanes, cells, isa);
}

static bool choose_passes(pp_builder *builder, pp_pool_stage *pool, const pp_pool_shape *shape) {
    const pp_facts *input = &pool->wire.inputs[0]->facts;
    size_t count = 0;
    for (int axis = 1; axis <= input->rank; axis++)
        count += is_pooled(&shape->windows[axis]);
    pool->passes = pp_builder_allocate(builder, count * sizeof *pool->passes);
    if (!pool->passes) return false;
    size_t lines = 1;
    size_t row_cells = (size_t)input->frame_cells;
    for (int axis = 1; axis <= input->rank; axis++) {
        const int64_t length = input->shape[axis - 1];
        row_cells /= (size_t)length;
        if (is_pooled(&shape->windows[axis])) {
            const pp_frame_axis pass = pp_frame_axis_choose(axis, &shape->windows[axis], length,
                                                            row_cells * pool->lanes.bytes);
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

static void divide_whole(void *dst, const void *sums, size_t cells, int64_t count,
                         const void *divisors) {
    for (size_t i = 0; i < cells; i++) {
        const double by = (double)count * (divisors ? ((const double *)divisors)[i] : 1);
        ((double *)dst)[i] = pp_round_div_whole(((const double *)sums)[i], by);
    }
}

/* The divisor that all of a line's windows share, or 0. */
static int64_t shared_divisor(const pp_line *line, bool include_pad) {
    const int64_t length = (int64_t)line->length;
    const int64_t first = pp_window_divisor(&line->window, 0, length, include_pad);
    const int64_t last =
        pp_window_divisor(&line->window, (int64_t)line->windows - 1, length, include_pad);
    return line->windows == 1 || (first == line->window.kernel && last == first) ? first : 0;
}

static void choose_divide(pp_pool_stage *pool, bool whole) {
    const pp_lanes *lanes = &pool->lanes;
    const pp_type_kernels *cells = pp_type_kernels_for(pool->wire.facts.dtype, lanes->isa);
    if (lanes->op == PP_SUM_I16 || lanes->op == PP_SUM_I32) {
        pool->divide = lanes->op == PP_SUM_I16 ? cells->mean_of_i16 : cells->mean_of_i32;
        pool->mean_bytes = lanes->cell_bytes;
        pool->finish_count = 0;
        return;
    }
    int64_t taps = pool->pad.window.kernel;
    for (int i = 0; i < pool->pass_count; i++)
        taps = pp_times(taps, pool->passes[i].axis.line.window.kernel);
    const bool cast_rounds = lanes->cell_bytes < sizeof(int64_t) && taps <= PP_EXACT_MEAN_TAPS;
    pool->divide = PP_WITH_F64_LANES && whole && !cast_rounds
                       ? divide_whole
                       : pp_type_kernels_for(lanes->dtype, lanes->isa)->divide;
    pool->mean_bytes = lanes->bytes;
}

static void plan_division(pp_pool_stage *pool, const pp_pool *spec) {
    pool->frame_divisor = 1;
    if (spec->op != PP_POOL_AVG && spec->op != PP_POOL_RMS) return;
    for (int i = 0; PP_WITH_FRAME_POOLS && i < pool->pass_count; i++) {
        pool->frame_divisor = pp_times(
            pool->frame_divisor, shared_divisor(&pool->passes[i].axis.line, spec->include_pad));
    }
    if (pool->frame_divisor == 0) {
        pool->divisors =
            pp_reserve(&pool->wire.layout, pool->wire.facts.frame_cells, pool->lanes.bytes);
    }
    const bool whole =
        PP_WITH_F64_LANES && pool->lanes.rounds && !pp_is_float(pool->wire.facts.dtype);
    if (pool->reach == PP_REACH_WINDOW) {
        pool->full_divisor = pp_times(pool->pad.window.kernel, pp_max(pool->frame_divisor, 1));
        choose_divide(pool, whole);
    } else {
        pool->time.total.divides = true;
        pool->time.total.whole = whole;
        pool->time.total.divisors = pool->divisors;
        pool->time.total.frame_divisor = pool->frame_divisor;
    }
}

/* The most cells that one window of the first pass comes to, after any pass. */
static int64_t widest_window_cells(const pp_pool_stage *pool) {
    int64_t widest = 1;
    int64_t rows = 1;
    for (int i = 0; PP_WITH_FRAME_POOLS && i < pool->pass_count; i++) {
        const pp_frame_pass *pass = &pool->passes[i];
        if (i)
            rows = pp_times(rows, pp_times((int64_t)pass->lines, (int64_t)pass->axis.line.windows));
        widest =
            pp_max(widest, pp_times(rows, (int64_t)(pass->axis.row_bytes / pool->lanes.bytes)));
    }
    return widest;
}

/* Whether a frame is split rests on the spec alone, as the time axis may order its sums by it. */
static void choose_tiling(const pp_builder *builder, pp_pool_stage *pool) {
    static const pp_line one_cell = {{1, 1, 1, 1, 0, 0, false}, 1, 1, 0, 1};
    const pp_wire *source = pool->wire.inputs[0];
    const bool has_passes = PP_WITH_FRAME_POOLS && pool->pass_count;
    const pp_line *line = has_passes ? &pool->passes[0].axis.line : &one_cell;
    const pp_window *window = &line->window;
    const int64_t lane_bytes = (int64_t)pool->lanes.bytes;
    const int64_t lines = has_passes ? (int64_t)pool->passes[0].lines : source->facts.frame_cells;
    const int64_t windows = (int64_t)line->windows;
    const int64_t row_cells = source->facts.frame_cells / lines / (int64_t)line->length;
    pp_tiling *tiling = &pool->tiling;
    *tiling = (pp_tiling){.frame_lines = (size_t)lines,
                          .line_cells = (size_t)row_cells * line->length,
                          .row_cells = (size_t)row_cells,
                          .line_windows = line->windows,
                          .window_cells = (size_t)(pool->wire.facts.frame_cells / lines / windows)};

    const int64_t window_bytes = pp_times(widest_window_cells(pool), lane_bytes);
    const int64_t lifted_row_bytes =
        pool->lift_count || pool->wire.has_indices ? row_cells * lane_bytes : 0;
    const int64_t line_bytes =
        pp_max(pp_times(windows, window_bytes), lifted_row_bytes * (int64_t)line->length);
    const int64_t frame_bytes = pp_times(lines, line_bytes);
    int64_t bytes = 0;
    if (frame_bytes <= TILE_BYTES) {
        tiling->frames = (size_t)pp_builder_block(builder, source, frame_bytes, TILE_BYTES);
        tiling->lines = tiling->frames * (size_t)lines;
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->frames * frame_bytes;
    } else if (line_bytes <= TILE_BYTES) {
        tiling->lines = (size_t)(TILE_BYTES / line_bytes);
        tiling->windows = line->windows;
        bytes = (int64_t)tiling->lines * line_bytes;
    } else if (has_passes) {
        /* Rows that two bands share are lifted, or climb the ladder, twice: keep them to a quarter.
         */
        const bool repeats = lifted_row_bytes || pool->passes[0].axis.method == PP_AXIS_LADDER;
        const int64_t least = repeats ? 4 * (window->span - window->stride) / window->stride : 1;
        const int64_t fitting =
            TILE_BYTES /
            pp_max(pp_max(window_bytes, pp_times(lifted_row_bytes, window->stride)), 1);
        const int64_t band = pp_min(pp_max(pp_max(fitting, least), 1), windows);
        const int64_t rows =
            pp_min((band - 1) * window->stride + window->span, (int64_t)line->length);
        tiling->windows = (size_t)band;
        bytes = pp_max(pp_times(band, window_bytes), rows * lifted_row_bytes);
    }
    tiling->buffer_bytes = (size_t)bytes;
    for (int i = 0; i < 2; i++)
        tiling->buffers[i] = pp_reserve(&pool->wire.layout, bytes, 1);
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
        pp_rung *rungs =
            pp_builder_allocate(builder, pp_frame_axis_rungs(&pass->axis) * sizeof *rungs);
        if (!rungs) return false;
        pp_frame_axis_plan(&pass->axis, rungs, &pool->wire.layout, &pool->lanes, lines, windows);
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
        pp_builder_allocate(builder, pp_ladder_rungs(time->window.kernel) * sizeof(pp_rung)),
        (int64_t)pool->tiling.frames, pool->pass_count == 0};
    if (!needs.rungs) return false;
    const int64_t start = layout->bytes;
    if (pool->reach == PP_REACH_WINDOW) {
        pp_time_axis_plan(time, &needs);
        if (pp_sliding_takes_cells(&time->sliding)) pool->lift_count = 0;
    } else if (PP_WITH_TOTALS) {
        time->total.is_running = pool->reach == PP_REACH_RUNNING;
        pp_time_total_plan(time, &needs);
    }
    pool->history_bytes = (size_t)(layout->bytes - start);

    const int64_t divisor = pool->full_divisor;
    const bool has_exact_reciprocal = (divisor & (divisor - 1)) == 0;
    pool->time_scales = pool->divide && pool->frame_divisor && time->method &&
                        time->method->scales && pool->lanes.rounds &&
                        !(PP_WITH_F64_LANES && pool->divide == divide_whole);
    if (pool->time_scales)
        pool->scale = (pp_scale){has_exact_reciprocal ? 1 / (double)divisor : (double)divisor,
                                 !has_exact_reciprocal};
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
    if (!pp_stage_close(builder, &stage->wire)) return NULL;

    pp_reserve(&stage->wire.layout, 1, sizeof(pp_time_position));
    choose_lanes(stage, shape, builder->plan.info.isa);
    choose_lift_and_finish(stage, &shape->spec);
    if (PP_WITH_FRAME_POOLS && !choose_passes(builder, stage, shape)) return NULL;
    plan_division(stage, &shape->spec);
    choose_tiling(builder, stage);
    if (PP_WITH_FRAME_POOLS && !plan_passes(builder, stage)) return NULL;
    if (!plan_time(builder, stage)) return NULL;
    pp_pool_stage_plan_flow(stage);
    stage->wire.parts = pp_pool_stage_parts(stage);
    return &stage->wire;
}

/* Frame axes go first, as they shrink the history, unless time shrinks the work more. Only a pool
 * whose halves need no rounding or root between them can be turned round. */
static bool time_goes_first(const pp_pool_shape *shape, const pp_facts *input) {
    const pp_pool_op op = shape->spec.op;
    const bool is_linear = (op == PP_POOL_SUM || op == PP_POOL_AVG) &&
                           (input->dtype == PP_F32 || input->dtype == PP_F64);
    if (shape->spec.indices || !(is_linear || op == PP_POOL_MAX || op == PP_POOL_MIN)) return false;
    int64_t cells = 1;
    bool pools_frame = false;
    for (int axis = 1; axis <= input->rank; axis++) {
        cells = pp_times(cells, pp_window_count(&shape->windows[axis], input->shape[axis - 1]));
        pools_frame |= is_pooled(&shape->windows[axis]);
    }
    const pp_window *time = &shape->windows[0];
    const int64_t shrinks_by = time->dilation > 1 ? 1 : pp_min(time->stride, time->kernel);
    return pools_frame && shrinks_by > 1 && pp_times(cells, shrinks_by) > input->frame_cells;
}

const pp_wire *pp_add_pool(pp_builder *builder, const pp_wire *source, const pp_pool *pool) {
    static const pp_window one_tap = {1, 1, 1, 1, 0, 0, false};
    pp_pool_shape shape;
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, pool) ||
        !pp_pool_resolve(builder, source, pool, &shape)) {
        return NULL;
    }
    if (PP_WITH_FRAME_POOLS && time_goes_first(&shape, &source->facts)) {
        pp_pool_shape in_time = shape;
        for (int axis = 1; axis < PP_MAX_AXES; axis++)
            in_time.windows[axis] = one_tap;
        source = lower(builder, source, &in_time);
        shape.windows[0] = one_tap;
    }
    return lower(builder, source, &shape);
}
