/** Shows a fused pool as the stages that it is made of. */
#include "pulse/pool_stage.h"

static bool pads_time(const pp_pool_stage *pool) {
    const pp_window *window = &pool->pad.window;
    return window->before || window->after || (window->ceil && window->stride > 1);
}

static bool keeps_history(const pp_pool_stage *pool) {
    return pool->pad.window.kernel > 1;
}

/* A pool that changes nothing in time shows no stage for it, unless it has no other. */
static bool shows_time(const pp_pool_stage *pool) {
    return pool->time.method || pool->pass_count == 0;
}

int pp_pool_stage_parts(const pp_pool_stage *pool) {
    return pool->pass_count + (shows_time(pool) ? pads_time(pool) + keeps_history(pool) + 1 : 0);
}

/* The input's timing, with the frame that the first `passes` passes leave. */
static pp_facts facts_after(const pp_pool_stage *pool, int passes) {
    pp_facts facts = pool->wire.inputs[0]->facts;
    for (int i = 0; i < passes; i++) {
        const int axis = pool->passes[i].axis.axis - 1;
        facts.frame_cells =
            pp_times(facts.frame_cells / facts.shape[axis], pool->wire.facts.shape[axis]);
        facts.shape[axis] = pool->wire.facts.shape[axis];
        facts.frame_strides[axis] = pool->wire.facts.frame_strides[axis];
    }
    if (pool->lanes.dtype) facts.dtype = pool->lanes.dtype;
    facts.frame_bytes = (size_t)facts.frame_cells * pp_dtype_bytes(facts.dtype);
    return facts;
}

static void describe_window(const pp_window *window, pp_stage_info *info) {
    info->kernel = window->kernel;
    info->stride = window->stride;
    info->dilation = window->dilation;
}

void pp_pool_stage_describe(const pp_wire *wire, int part, pp_stage_info *info) {
    const pp_pool_stage *pool = (const pp_pool_stage *)wire;
    const pp_window *window = &pool->pad.window;
    const bool is_last = part + 1 == wire->parts;
    if (is_last) {
        info->state_bytes -= keeps_history(pool) ? pool->history_bytes : 0;
    } else {
        info->state_bytes = 0;
        info->output = facts_after(pool, (int)pp_min(part + 1, pool->pass_count));
    }
    if (part < pool->pass_count) {
        const pp_frame_axis *pass = &pool->passes[part].axis;
        describe_window(&pass->line.window, info);
        info->axis = pass->axis;
        info->method = pp_axis_method_name(pass->method);
        info->before = pass->line.window.before;
        info->after = pass->line.window.after;
    } else if (is_last) {
        describe_window(window, info);
        if (pool->reach != PP_REACH_WINDOW) info->kernel = PP_ALL;
        info->method = pool->time.method ? pool->time.method->name : "copy";
        if (!info->method) info->method = pp_sliding_name(&pool->time.sliding);
    } else if (part == pool->pass_count && pads_time(pool)) {
        info->kind = "PulsePad";
        info->op = "";
        info->before = window->before;
        info->after = window->after;
    } else {
        info->kind = "Delay";
        info->op = "";
        info->overlap = window->span - 1;
        info->state_bytes = pool->history_bytes;
    }
}
