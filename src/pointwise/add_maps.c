/** The maps that a caller can add: their checks, and which kernel each will take. */
#include <math.h>

#include "pointwise/knob.h"
#include "pointwise/map.h"
#include "pointwise/powers.h"

static bool admit_float(pp_builder *builder, const pp_wire *source, const char *stage) {
    return pp_builder_admit(builder, source) && pp_builder_check_float(builder, source, stage);
}

static pp_map_kernel *choose_abs(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_type_kernels_for(dtype, isa)->abs;
}

const pp_wire *pp_add_abs(pp_builder *builder, const pp_wire *source) {
    if (!pp_builder_admit(builder, source)) return NULL;
    if (!pp_is_signed(source->facts->dtype)) return source;
    return pp_map_add(builder, source, "abs", (pp_map_spec){.choose = choose_abs});
}

static pp_map_kernel *choose_square(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_type_kernels_for(dtype, isa)->square;
}

const pp_node *pp_map_add_square(pp_builder *builder, const pp_node *source) {
    return pp_map_add(builder, source, "square", (pp_map_spec){.choose = choose_square});
}

const pp_wire *pp_add_square(pp_builder *builder, const pp_wire *source) {
    return admit_float(builder, source, "square") ? pp_map_add_square(builder, source) : NULL;
}

static pp_map_kernel *choose_sqrt(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_type_kernels_for(dtype, isa)->sqrt;
}

const pp_node *pp_map_add_sqrt(pp_builder *builder, const pp_node *source) {
    return pp_map_add(builder, source, "sqrt", (pp_map_spec){.choose = choose_sqrt});
}

const pp_wire *pp_add_sqrt(pp_builder *builder, const pp_wire *source) {
    return admit_float(builder, source, "sqrt") ? pp_map_add_sqrt(builder, source) : NULL;
}

static bool check_number(pp_builder *builder, double value, const char *argument) {
    return !isnan(value) || pp_builder_fail(builder, PP_ERROR_CHAIN, argument,
                                            "%s must be a number, not NaN", argument);
}

static pp_map_kernel *choose_pow(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    return pp_pow_kernel(dtype, spec->number.value, isa);
}

static const pp_node *add_pow(pp_builder *builder, const pp_node *source, double p) {
    if (!check_number(builder, p, "p")) return NULL;
    return pp_map_add(builder, source, "pow",
                      (pp_map_spec){.choose = choose_pow, .number.value = p});
}

const pp_wire *pp_add_pow(pp_builder *builder, const pp_wire *source, double p) {
    return admit_float(builder, source, "pow") ? add_pow(builder, source, p) : NULL;
}

static pp_map_kernel *choose_any_pow(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_any_pow_kernel(dtype, isa);
}

const pp_wire *pp_add_pow_with(pp_builder *builder, const pp_wire *source, const pp_wire *p) {
    if (!admit_float(builder, source, "pow")) return NULL;
    const pp_operand *exponent = pp_knob_operand(builder, source, p, "p", false);
    if (!exponent) return NULL;
    if (exponent->param < 0) return add_pow(builder, source, exponent->number.value);
    return pp_map_add_with_param(builder, source, "pow", (pp_map_spec){.choose = choose_any_pow},
                                 exponent);
}

static pp_map_kernel *choose_exp(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_exp_kernel(dtype, isa);
}

const pp_wire *pp_add_exp(pp_builder *builder, const pp_wire *source) {
    if (!admit_float(builder, source, "exp")) return NULL;
    return pp_map_add(builder, source, "exp", (pp_map_spec){.choose = choose_exp});
}

static pp_map_kernel *choose_log(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return pp_log_kernel(dtype, isa);
}

const pp_wire *pp_add_log(pp_builder *builder, const pp_wire *source, double floor) {
    if (!admit_float(builder, source, "log") || !check_number(builder, floor, "floor")) return NULL;
    return pp_map_add(builder, source, "log",
                      (pp_map_spec){.choose = choose_log, .number.value = floor});
}

static pp_map_kernel *choose_db(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    return pp_db_kernel(dtype, spec->variant != 0, isa);
}

const pp_wire *pp_add_db(pp_builder *builder, const pp_wire *source, double floor, bool amplitude) {
    if (!admit_float(builder, source, "db") || !check_number(builder, floor, "floor")) return NULL;
    return pp_map_add(
        builder, source, "db",
        (pp_map_spec){.choose = choose_db, .variant = amplitude, .number.value = floor});
}

static bool check_bound(pp_builder *builder, const pp_wire *bound, const char *argument) {
    if (!bound) return true;
    if (!pp_builder_check_wire(builder, bound, argument) ||
        !pp_check_no_duration(builder, bound, argument))
        return false;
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
    if (low) source = pp_map_add_operand(builder, source, PP_OP_AT_LEAST, low, "clamp min");
    return high ? pp_map_add_operand(builder, source, PP_OP_AT_MOST, high, "clamp max") : source;
}

const pp_wire *pp_add_cast(pp_builder *builder, const pp_wire *source, pp_dtype to) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_dtype(builder, to, "to"))
        return NULL;
    return pp_map_add_cast(builder, source, to);
}
