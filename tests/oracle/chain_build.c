/* A chain as calls to the typed builder. */
#include "oracle/chain.h"
#include "pulsepool/require.h"

#include <math.h>
#include <stdio.h>

static const pp_wire *add_input(const struct chain *chain, int wire, pp_builder *builder) {
    const wire_form *form = &chain->wires[wire];
    char name[16];
    snprintf(name, sizeof name, "w%d", wire);
    pp_side_input input = {.name = name, .dtype = form->dtype, .rank = form->axes - 1};
    for (int axis = 1; axis < form->axes; axis++)
        input.shape[axis - 1] = form->extent[axis];
    return pp_add_input(builder, &input);
}

void chain_add_inputs(const struct chain *chain, pp_builder *builder) {
    for (int i = 0; i < chain->step_count; i++)
        if (chain->steps[i].kind == STEP_INPUT) add_input(chain, i + 1, builder);
}

struct built {
    const struct chain *chain;
    pp_builder *builder;
    const pp_wire *wires[CHAIN_MAX_STEPS + 1];
    const pp_wire *params[CHAIN_MAX_PARAMS];
};

static const pp_wire *build_operand(const struct built *built, const struct operand *operand) {
    switch (operand->kind) {
    case OPERAND_NONE: break;
    case OPERAND_NUMBER: return pp_add_number(built->builder, operand->number);
    case OPERAND_INTEGER:
        return pp_add_integer(built->builder, operand->negative, operand->magnitude);
    case OPERAND_PARAM: return built->params[operand->index];
    case OPERAND_WIRE: return built->wires[operand->index];
    }
    return NULL;
}

static const pp_wire *build_require(pp_builder *builder, const pp_wire *source,
                                    const wire_form *form) {
    const pp_requirement needs = {.rate = (double)CHAIN_RATE / (double)form->stride,
                                  .dtype = form->dtype,
                                  .least_channels = last_extent(form),
                                  .most_channels = last_extent(form)};
    return pp_add_require(builder, source, &needs);
}

static const pp_wire *build_label(pp_builder *builder, const pp_wire *source,
                                  const wire_form *form) {
    const char *names[CHAIN_MAX_LABELS];
    for (int i = 0; i < CHAIN_MAX_LABELS; i++)
        names[i] = "x";
    return pp_add_label(builder, source, names, (size_t)last_extent(form));
}

/* With numbers, each has a simpler call. */
static const pp_wire *build_follower(pp_builder *builder, const pp_wire *source,
                                     const struct step *step, const pp_wire *up,
                                     const pp_wire *down) {
    const struct operand *given = step->operands;
    const bool has_param = given[0].kind == OPERAND_PARAM || given[1].kind == OPERAND_PARAM;
    if (step->kind == STEP_DECAY) {
        return has_param ? pp_add_decay_with(builder, source, up)
                         : pp_add_decay(builder, source, given[0].number);
    }
    const bool starts_at_first = isnan(step->number);
    if (!has_param && !starts_at_first && down)
        return pp_add_smooth(builder, source, given[0].number, given[1].number, step->number);
    const pp_smooth smooth = {.up = up,
                              .down = down,
                              .init = starts_at_first ? 0 : step->number,
                              .starts_at_first = starts_at_first};
    return pp_add_smooth_with(builder, source, &smooth);
}

static const pp_wire *build_step(const struct built *built, const struct step *step) {
    pp_builder *builder = built->builder;
    const pp_wire *source = built->wires[step->source];
    const pp_wire *first = build_operand(built, &step->operands[0]);
    const pp_wire *second = build_operand(built, &step->operands[1]);
    switch (step->kind) {
    case STEP_POOL: return pp_add_pool(builder, source, &step->pool);
    case STEP_PAD: return pp_add_pad(builder, source, &step->pad);
    case STEP_DELAY: return pp_add_delay(builder, source, step->pad.before);
    case STEP_SKIP: return pp_add_skip(builder, source, step->from);
    case STEP_REPEAT: return pp_add_repeat(builder, source, step->times);
    case STEP_INPUT: return add_input(built->chain, (int)(step - built->chain->steps) + 1, builder);
    case STEP_ABS: return pp_add_abs(builder, source);
    case STEP_SQUARE: return pp_add_square(builder, source);
    case STEP_SQRT: return pp_add_sqrt(builder, source);
    case STEP_EXP: return pp_add_exp(builder, source);
    case STEP_POW:
        return first ? pp_add_pow_with(builder, source, first)
                     : pp_add_pow(builder, source, step->number);
    case STEP_LOG: return pp_add_log(builder, source, step->number);
    case STEP_DB: return pp_add_db(builder, source, step->number, step->amplitude);
    case STEP_CLAMP: return pp_add_clamp(builder, source, first, second);
    case STEP_CAST: return pp_add_cast(builder, source, step->dtype);
    case STEP_SLICE: return pp_add_slice_axis(builder, source, step->axis, step->from, step->to);
    case STEP_JOIN: return pp_add_join(builder, source, step->op, first);
    case STEP_CONCAT: return pp_add_concat_axis(builder, source, step->axis, first);
    case STEP_WHERE: return pp_add_where(builder, source, first, second);
    case STEP_FRAME_PAD: return pp_add_pad(builder, source, &step->frame_pad);
    case STEP_MONO: return pp_add_mono(builder, source);
    case STEP_REQUIRE: return build_require(builder, source, &built->chain->wires[step->source]);
    case STEP_LABEL: return build_label(builder, source, &built->chain->wires[step->source]);
    case STEP_HOLD: return pp_add_hold(builder, source, first);
    case STEP_DEBOUNCE: return pp_add_debounce(builder, source, first);
    case STEP_SMOOTH:
    case STEP_DECAY: return build_follower(builder, source, step, first, second);
    }
    return NULL;
}

const pp_wire *chain_build(const struct chain *chain, pp_builder *builder) {
    struct built built = {.chain = chain, .builder = builder, .wires = {pp_builder_input(builder)}};
    for (int i = 0; i < chain->param_count; i++) {
        const char name[] = {'p', (char)('0' + i), '\0'};
        built.params[i] = (chain->param_kinds[i] == PARAM_SECONDS
                               ? pp_add_duration_param
                               : pp_add_param)(builder, name, chain->params[i]);
    }
    for (int i = 0; i < chain->step_count; i++) {
        char name[16];
        snprintf(name, sizeof name, "w%d", i + 1);
        built.wires[i + 1] = build_step(&built, &chain->steps[i]);
        if (chain->steps[i].is_output) pp_add_output(builder, name, built.wires[i + 1]);
    }
    return built.wires[chain_main_wire(chain)];
}
