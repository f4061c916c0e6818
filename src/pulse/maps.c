/** The maps that a caller can add: each is checked here, and lowered to a step. */
#include <math.h>

#include "pointwise/powers.h"
#include "pulse/map_stage.h"

static bool admit_float(pp_builder *builder, const pp_wire *source, const char *stage) {
    return pp_builder_admit(builder, source) && pp_builder_check_float(builder, source, stage);
}

const pp_wire *pp_add_abs(pp_builder *builder, const pp_wire *source) {
    if (!pp_builder_admit(builder, source)) return NULL;
    if (!pp_is_signed(source->facts.dtype)) return source;
    return pp_lower_step(builder, source,
                         (pp_map){pp_map_kernels_for(builder, source)->abs, {0, 0}, "abs"});
}

const pp_wire *pp_add_square(pp_builder *builder, const pp_wire *source) {
    if (!admit_float(builder, source, "square")) return NULL;
    return pp_lower_step(builder, source,
                         (pp_map){pp_map_kernels_for(builder, source)->square, {0, 0}, "square"});
}

const pp_wire *pp_add_sqrt(pp_builder *builder, const pp_wire *source) {
    if (!admit_float(builder, source, "sqrt")) return NULL;
    return pp_lower_step(builder, source,
                         (pp_map){pp_map_kernels_for(builder, source)->sqrt, {0, 0}, "sqrt"});
}

static bool check_number(pp_builder *builder, double value, const char *argument) {
    return !isnan(value) || pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                                            "%s must be a number, not NaN", argument);
}

const pp_wire *pp_add_pow(pp_builder *builder, const pp_wire *source, double p) {
    if (!admit_float(builder, source, "pow") || !check_number(builder, p, "p")) return NULL;
    return pp_lower_step(builder, source,
                         pp_pow_map(pp_computed_dtype(source), p, builder->plan.info.isa));
}

const pp_wire *pp_add_log(pp_builder *builder, const pp_wire *source, double floor) {
    if (!admit_float(builder, source, "log") || !check_number(builder, floor, "floor")) return NULL;
    return pp_lower_step(builder, source,
                         pp_log_map(pp_computed_dtype(source), floor, builder->plan.info.isa));
}

const pp_wire *pp_add_db(pp_builder *builder, const pp_wire *source, double floor, bool amplitude) {
    if (!admit_float(builder, source, "db") || !check_number(builder, floor, "floor")) return NULL;
    return pp_lower_step(
        builder, source,
        pp_db_map(pp_computed_dtype(source), floor, amplitude, builder->plan.info.isa));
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
