/** Maps: stages that give each cell from that cell alone. */
#include <math.h>

#include "core/half.h"
#include "pointwise/powers.h"
#include "pulse/lower.h"

typedef struct map_stage {
    pp_wire wire;
    pp_step step;
    int param; /* for flow_with_param, where it stands in for the step's number */
    bool as_half;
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
    const pp_step *step = &((const map_stage *)wire)->step;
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

static map_stage *open_map(pp_builder *builder, const pp_wire *source, pp_step step) {
    static const pp_stage_ops ops = {pp_ready_in_step, NULL, pp_run_in_step, NULL};
    map_stage *map = pp_stage_open(builder, sizeof *map, &ops, source, "Map", step.name);
    if (!map) return NULL;
    map->step = step;
    map->wire.flow = flow;
    return map;
}

const pp_wire *pp_lower_cast(pp_builder *builder, const pp_wire *source, pp_dtype to) {
    if (!source || source->facts.dtype == to) return source;
    map_stage *map =
        open_map(builder, source, pp_cast_step(source->facts.dtype, to, builder->plan.info.isa));
    if (!map) return NULL;
    map->wire.facts.dtype = to;
    return pp_stage_close(builder, &map->wire);
}

static pp_dtype computed_dtype(const pp_wire *source) {
    return source->facts.dtype == PP_F16 ? PP_F32 : source->facts.dtype;
}

const pp_wire *pp_lower_widen(pp_builder *builder, const pp_wire *source) {
    return pp_lower_cast(builder, source, computed_dtype(source));
}

static const pp_type_kernels *kernels_of(const pp_builder *builder, const pp_wire *source) {
    return pp_type_kernels_for(computed_dtype(source), builder->plan.info.isa);
}

static const pp_wire *add_step(pp_builder *builder, const pp_wire *source, pp_step step) {
    map_stage *map = open_map(builder, pp_lower_widen(builder, source), step);
    if (!map) return NULL;
    return pp_lower_cast(builder, pp_stage_close(builder, &map->wire), source->facts.dtype);
}

static const pp_wire *add_param_step(pp_builder *builder, const pp_wire *source, pp_step step,
                                     int param) {
    const bool as_half = source->facts.dtype == PP_F16;
    const pp_wire *result = pp_lower_widen(builder, source);
    /* Where frame j is made in the push that brings input j stride, the value is at hand. */
    const pp_timing sampled = pp_timing_start(source->timing.stride);
    if (source->timing.only_at_end || pp_timing_lead(source->timing, sampled) ||
        pp_timing_lead(sampled, source->timing)) {
        result = pp_lower_param_join(builder, result, step, param, as_half);
    } else {
        map_stage *map = open_map(builder, result, step);
        if (!map) return NULL;
        map->wire.flow = flow_with_param;
        map->param = param;
        map->as_half = as_half;
        result = pp_stage_close(builder, &map->wire);
    }
    return pp_lower_cast(builder, result, source->facts.dtype);
}

const pp_wire *pp_lower_operand(pp_builder *builder, const pp_wire *source, int op,
                                const pp_operand *operand) {
    if (!source) return NULL;
    pp_step step = {kernels_of(builder, source)->with_number[op], operand->number, pp_op_name(op)};
    if (source->facts.dtype == PP_F16) step.number = pp_number_for(step.number.value, true);
    return operand->param < 0 ? add_step(builder, source, step)
                              : add_param_step(builder, source, step, operand->param);
}

static bool admit_float(pp_builder *builder, const pp_wire *source, const char *stage) {
    return pp_builder_admit(builder, source) && pp_builder_check_float(builder, source, stage);
}

const pp_wire *pp_add_abs(pp_builder *builder, const pp_wire *source) {
    if (!pp_builder_admit(builder, source)) return NULL;
    if (!pp_is_signed(source->facts.dtype)) return source;
    return add_step(builder, source, (pp_step){kernels_of(builder, source)->abs, {0, 0}, "abs"});
}

const pp_wire *pp_add_square(pp_builder *builder, const pp_wire *source) {
    if (!admit_float(builder, source, "square")) return NULL;
    return add_step(builder, source,
                    (pp_step){kernels_of(builder, source)->square, {0, 0}, "square"});
}

const pp_wire *pp_add_sqrt(pp_builder *builder, const pp_wire *source) {
    if (!admit_float(builder, source, "sqrt")) return NULL;
    return add_step(builder, source, (pp_step){kernels_of(builder, source)->sqrt, {0, 0}, "sqrt"});
}

static bool check_number(pp_builder *builder, double value, const char *argument) {
    return !isnan(value) || pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                                            "%s must be a number, not NaN", argument);
}

const pp_wire *pp_add_pow(pp_builder *builder, const pp_wire *source, double p) {
    if (!admit_float(builder, source, "pow") || !check_number(builder, p, "p")) return NULL;
    return add_step(builder, source,
                    pp_pow_step(computed_dtype(source), p, builder->plan.info.isa));
}

const pp_wire *pp_add_log(pp_builder *builder, const pp_wire *source, double floor) {
    if (!admit_float(builder, source, "log") || !check_number(builder, floor, "floor")) return NULL;
    return add_step(builder, source,
                    pp_log_step(computed_dtype(source), floor, builder->plan.info.isa));
}

const pp_wire *pp_add_db(pp_builder *builder, const pp_wire *source, double floor, bool amplitude) {
    if (!admit_float(builder, source, "db") || !check_number(builder, floor, "floor")) return NULL;
    return add_step(builder, source,
                    pp_db_step(computed_dtype(source), floor, amplitude, builder->plan.info.isa));
}

static bool check_bound(pp_builder *builder, const pp_wire *bound, const char *argument) {
    if (!bound) return true;
    if (!pp_builder_check_wire(builder, bound, argument)) return false;
    if (pp_as_operand(bound))
        return check_number(builder, pp_as_operand(bound)->number.value, argument);
    return pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                           "a bound of clamp is a number or a param, not a stream");
}

const pp_wire *pp_add_clamp(pp_builder *builder, const pp_wire *source, const pp_wire *min,
                            const pp_wire *max) {
    if (!pp_builder_admit(builder, source)) return NULL;
    if (!check_bound(builder, min, "min") || !check_bound(builder, max, "max")) return NULL;
    const pp_operand *low = min ? pp_as_operand(min) : NULL;
    const pp_operand *high = max ? pp_as_operand(max) : NULL;
    if (low && high && low->param < 0 && high->param < 0 &&
        low->number.value > high->number.value) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "min",
                               "clamp's min must not be above its max");
    }
    if (low) source = pp_lower_operand(builder, source, PP_OP_AT_LEAST, low);
    return high ? pp_lower_operand(builder, source, PP_OP_AT_MOST, high) : source;
}

const pp_wire *pp_add_cast(pp_builder *builder, const pp_wire *source, pp_dtype to) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_dtype(builder, to, "to"))
        return NULL;
    return pp_lower_cast(builder, source, to);
}
