#include "pulse/map_stage.h"

#include "core/compiler.h"
#include "core/half.h"
#include "pointwise/fused.h"

enum { MOST_FUSED = 8 };

/* A fused stage stands for the `parts` maps that lead to it, and reads the first one's input. The
 * others then run only if something else reads them. */
typedef struct map_stage {
    pp_wire wire;
    pp_map step;
    int param; /* if it is not negative, it stands in for the step's number */
    bool as_half;
    const struct map_stage *earlier; /* in a fused stage, the map before its own */
    pp_fused_kernel *fused;
    pp_fused_map steps[];
} map_stage;

pp_number pp_number_for(double value, bool as_half) {
    return (pp_number){as_half ? pp_half_to_float(pp_half_from_double(value)) : value, 0};
}

const char *pp_op_name(int op) {
    static const char *const names[PP_OP_COUNT] = {"",    "add",       "sub",      "absdiff", "mul",
                                                   "div", "eq",        "gt",       "ge",      "lt",
                                                   "le",  "clamp min", "clamp max"};
    return names[op];
}

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    const pp_map *step = &((const map_stage *)wire)->step;
    (void)state, (void)extras;
    step->run(out, in, frames * (size_t)wire->facts.frame_cells, &step->number);
    return frames;
}

static size_t flow_with_param(const pp_wire *wire, char *state, char *out, const char *in,
                              size_t frames, const pp_flow_extras *extras) {
    const map_stage *map = (const map_stage *)wire;
    const pp_number number = pp_number_for(extras->params[map->param], map->as_half);
    (void)state;
    map->step.run(out, in, frames * (size_t)wire->facts.frame_cells, &number);
    return frames;
}

static size_t flow_fused(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                         const pp_flow_extras *extras) {
    const map_stage *map = (const map_stage *)wire;
    (void)state;
    map->fused(out, in, frames * wire->facts.frame_bytes, map->steps,
               extras ? extras->params : NULL);
    return frames;
}

static void describe(const pp_wire *wire, int part, pp_stage_info *info) {
    const map_stage *map = (const map_stage *)wire;
    if (map->earlier) info->method = "fused";
    while (map->earlier && map->wire.parts > part + 1)
        map = map->earlier;
    info->op = map->step.name;
}

static const pp_stage_ops ops = {pp_ready_in_step, NULL, pp_run_in_step,
                                 PP_SHORTCUTS ? describe : NULL};

static map_stage *open_map(pp_builder *builder, const pp_wire *source, pp_map step,
                           size_t fused_steps) {
    map_stage *map = pp_stage_open(builder, sizeof *map + fused_steps * sizeof *map->steps, &ops,
                                   source, "Map", step.name);
    if (!map) return NULL;
    map->step = step;
    map->param = -1;
    map->wire.flow = flow;
    return map;
}

/* `source`, if it is a map that `step` can be fused with. */
static const map_stage *fusible(const pp_wire *source, pp_map step, pp_isa isa) {
    if (!source || source->ops != &ops || source->parts == MOST_FUSED) return NULL;
    const map_stage *earlier = (const map_stage *)source;
    return pp_fused_op_for(earlier->step.run, isa) && pp_fused_op_for(step.run, isa) ? earlier
                                                                                     : NULL;
}

static void fuse(map_stage *map, const map_stage *earlier, pp_isa isa) {
    map->earlier = earlier;
    map->fused = PP_TABLE_FOR(pp_fused_kernels, isa)->maps;
    map->wire.flow = flow_fused;
    map->wire.inputs[0] = earlier->wire.inputs[0];
    map->wire.parts = earlier->wire.parts + 1;
    map->steps[map->wire.parts] = (pp_fused_map){PP_FUSED_NONE, -1, 0};
    for (const map_stage *part = map; part; part = part->earlier) {
        pp_fused_map *step = &map->steps[part->wire.parts - 1];
        *step = (pp_fused_map){pp_fused_op_for(part->step.run, isa), part->param, 0};
        pp_store_number(&step->number, PP_F32, part->step.number.value);
    }
}

static const pp_wire *add_map(pp_builder *builder, const pp_wire *source, pp_map step, int param,
                              bool as_half) {
    const pp_isa isa = builder->plan.info.isa;
    const map_stage *earlier = PP_SHORTCUTS ? fusible(source, step, isa) : NULL;
    map_stage *map = open_map(builder, source, step, earlier ? (size_t)source->parts + 2 : 0);
    if (!map) return NULL;
    map->param = param;
    map->as_half = as_half;
    if (param >= 0) map->wire.flow = flow_with_param;
    if (earlier) fuse(map, earlier, isa);
    return pp_stage_close(builder, &map->wire);
}

const pp_wire *pp_lower_cast(pp_builder *builder, const pp_wire *source, pp_dtype to) {
    if (!source || source->facts.dtype == to) return source;
    map_stage *map =
        open_map(builder, source, pp_cast_map(source->facts.dtype, to, builder->plan.info.isa), 0);
    if (!map) return NULL;
    map->wire.facts.dtype = to;
    return pp_stage_close(builder, &map->wire);
}

const pp_wire *pp_lower_widen(pp_builder *builder, const pp_wire *source) {
    return pp_lower_cast(builder, source, pp_computed_dtype(source));
}

const pp_wire *pp_lower_step(pp_builder *builder, const pp_wire *source, pp_map step) {
    const pp_wire *mapped = add_map(builder, pp_lower_widen(builder, source), step, -1, false);
    return pp_lower_cast(builder, mapped, source->facts.dtype);
}

static const pp_wire *add_param_step(pp_builder *builder, const pp_wire *source, pp_map step,
                                     int param) {
    const bool as_half = source->facts.dtype == PP_F16;
    const pp_wire *result = pp_lower_widen(builder, source);
    /* Where frame j is made in the push that brings input j stride, the value is at hand. */
    const pp_timing sampled = pp_timing_start(source->timing.stride);
    if (source->timing.only_at_end || pp_timing_lead(source->timing, sampled) ||
        pp_timing_lead(sampled, source->timing)) {
        result = pp_lower_param_join(builder, result, step, param, as_half);
    } else {
        result = add_map(builder, result, step, param, as_half);
    }
    return pp_lower_cast(builder, result, source->facts.dtype);
}

const pp_wire *pp_lower_operand(pp_builder *builder, const pp_wire *source, int op,
                                const pp_operand *operand) {
    if (!source) return NULL;
    pp_map step = {pp_map_kernels_for(builder, source)->with_number[op], operand->number,
                   pp_op_name(op)};
    if (source->facts.dtype == PP_F16) step.number = pp_number_for(step.number.value, true);
    return operand->param < 0 ? pp_lower_step(builder, source, step)
                              : add_param_step(builder, source, step, operand->param);
}
