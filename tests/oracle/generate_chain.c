/* Random graphs. Each move reads the newest wire, and first adds whatever makes it valid. A full
 * chain takes no more steps, so a move may stop half way: the chain is valid after every step. */
#include "oracle/generate.h"

struct author {
    struct dice *dice;
    const struct scope *scope;
    struct chain *chain;
};

/* The new wire, or the source if the step could not be added. */
static int add(struct author *author, struct step step) {
    int wire = chain_append(author->chain, &step);
    return wire < 0 ? step.source : wire;
}

static const wire_form *form_of(const struct author *author, int wire) {
    return &author->chain->wires[wire];
}

static int add_cast(struct author *author, int source, pp_dtype dtype) {
    return add(author, (struct step){.kind = STEP_CAST, .source = source, .dtype = dtype});
}

static int add_pool(struct author *author, int source, pp_pool pool) {
    return add(author, (struct step){.kind = STEP_POOL, .source = source, .pool = pool});
}

/* Back to the input's rate, or part of the way. */
static int add_repeat(struct author *author, int source) {
    const int64_t stride = form_of(author, source)->stride;
    int64_t times =
        chance(author->dice, 50) ? stride : roll(author->dice, 1, smaller(stride, 1000));
    while (stride % times != 0)
        times--;
    return add(author, (struct step){.kind = STEP_REPEAT, .source = source, .times = times});
}

static int add_shift(struct author *author, int source) {
    struct dice *dice = author->dice;
    if (author->scope->repeats && form_of(author, source)->stride > 1 && chance(dice, 50))
        return add_repeat(author, source);
    int64_t most = larger(author->scope->most_shift, 4), frames = roll_size(dice, 0, most);
    struct step step = {
        .kind = PICK(dice, step_kind, STEP_PAD, STEP_PAD, STEP_PAD, STEP_DELAY, STEP_SKIP),
        .source = source};
    *(step.kind == STEP_SKIP ? &step.from : &step.pad.before) = frames;
    if (step.kind == STEP_PAD) {
        step.pad.after = roll_size(dice, 0, most);
        step.pad.mode = (pp_pad_mode)roll(dice, PP_PAD_CONSTANT, PP_PAD_SYMMETRIC);
        if (step.pad.mode == PP_PAD_CONSTANT)
            step.pad.value = draw_number(dice, form_of(author, source)->dtype);
    }
    return add(author, step);
}

/* Often makes `operand` a param, old or new. One of seconds serves only where that is asked for. */
static bool draw_param(struct author *author, param_kind kind, pp_dtype dtype,
                       struct operand *operand) {
    struct dice *dice = author->dice;
    struct chain *chain = author->chain;
    if (!author->scope->params || chance(dice, 30)) return false;
    int index = (int)roll(dice, 0, smaller(chain->param_count, CHAIN_MAX_PARAMS - 1));
    if (index == chain->param_count) {
        const double value = draw_param_value(dice, kind, dtype);
        chain->params[index] = kind == PARAM_SECONDS ? fabs(value) : value;
        chain->param_kinds[chain->param_count++] = kind;
    }
    if (chain->param_kinds[index] == PARAM_SECONDS && kind != PARAM_SECONDS) return false;
    *operand = (struct operand){.kind = OPERAND_PARAM, .index = index};
    return true;
}

static struct operand draw_constant(struct author *author, pp_dtype dtype) {
    struct dice *dice = author->dice;
    struct operand param;
    if (draw_param(author, PARAM_NUMBER, dtype, &param)) return param;
    if (is_float(dtype) || chance(dice, 70))
        return (struct operand){.kind = OPERAND_NUMBER, .number = draw_number(dice, dtype)};
    struct operand integer = {.kind = OPERAND_INTEGER, .negative = chance(dice, 40)};
    integer.magnitude = PICK(dice, uint64_t, UINT64_MAX, INT64_MAX, (UINT64_C(1) << 53) + 2);
    integer.magnitude -= (uint64_t)roll(dice, 0, 2);
    return integer;
}

static double constant_value(const struct chain *chain, const struct operand *constant) {
    if (constant->kind == OPERAND_PARAM) return chain->params[constant->index];
    if (constant->kind == OPERAND_NUMBER) return constant->number;
    return constant->negative ? -(double)constant->magnitude : (double)constant->magnitude;
}

static void draw_bounds(struct author *author, pp_dtype dtype, struct operand bounds[2]) {
    int side = chance(author->dice, 50);
    bounds[side] = draw_constant(author, dtype);
    if (chance(author->dice, 50)) return;
    struct operand other = draw_constant(author, dtype);
    double gap =
        constant_value(author->chain, &other) - constant_value(author->chain, &bounds[side]);
    if (side == 0 ? gap > 0 : gap < 0) bounds[!side] = other;
}

static pp_join_op draw_join_op(struct dice *dice) {
    if (chance(dice, 30)) return (pp_join_op)roll(dice, PP_JOIN_EQ, PP_JOIN_MINIMUM);
    return (pp_join_op)roll(dice, PP_JOIN_ADD, PP_JOIN_DIV);
}

/* A frame axis, counted from either end. */
static int draw_axis(struct dice *dice, const wire_form *form) {
    const int axis = (int)roll(dice, 1, larger(form->axes - 1, 1));
    return chance(dice, 50) ? axis : -axis;
}

static step_kind draw_map_kind(struct author *author, pp_dtype dtype) {
    struct dice *dice = author->dice;
    const bool can_follow = dtype == PP_F32 || dtype == PP_F64;
    if (chance(dice, author->scope->followers ? 80 : 15)) {
        return can_follow && chance(dice, 70)
                   ? PICK(dice, step_kind, STEP_SMOOTH, STEP_SMOOTH, STEP_DECAY)
                   : PICK(dice, step_kind, STEP_HOLD, STEP_DEBOUNCE);
    }
    if (author->scope->params && chance(dice, 50))
        return PICK(dice, step_kind, STEP_JOIN, STEP_JOIN, STEP_CLAMP, STEP_CLAMP, STEP_WHERE);
    if (chance(dice, 25))
        return PICK(dice, step_kind, STEP_SLICE, STEP_SLICE, STEP_FRAME_PAD, STEP_FRAME_PAD,
                    STEP_MONO, STEP_REQUIRE, STEP_LABEL, STEP_LABEL, STEP_WHERE);
    if (!is_float(dtype) || chance(dice, 45))
        return PICK(dice, step_kind, STEP_ABS, STEP_CLAMP, STEP_CAST, STEP_CAST, STEP_JOIN,
                    STEP_JOIN, STEP_JOIN);
    return PICK(dice, step_kind, STEP_SQUARE, STEP_SQRT, STEP_POW, STEP_EXP, STEP_LOG, STEP_DB);
}

static struct operand draw_factor(struct author *author, bool takes_seconds) {
    struct dice *dice = author->dice;
    struct operand factor = {.kind = OPERAND_NUMBER};
    factor.number = fmin(fabs(draw_param_value(dice, PARAM_FACTOR, PP_F64)), 1);
    draw_param(author, takes_seconds && chance(dice, 50) ? PARAM_SECONDS : PARAM_FACTOR, PP_F64,
               &factor);
    return factor;
}

static struct operand draw_count(struct author *author, pp_dtype dtype) {
    struct dice *dice = author->dice;
    struct operand count = {.kind = OPERAND_NUMBER, .number = (double)roll_size(dice, 0, 30)};
    draw_param(author, chance(dice, 50) ? PARAM_SECONDS : PARAM_NUMBER, dtype, &count);
    return count;
}

/* The padding may be longer than a short axis, and so mirrored more than once. */
static pp_pad draw_frame_pad(struct dice *dice, const wire_form *form) {
    pp_pad pad = {.axis = draw_axis(dice, form)};
    const int64_t most = frame_cells(form) < 100 ? 9 : 1;
    pad.before = roll_size(dice, 0, most);
    pad.after = roll_size(dice, 0, most);
    pad.mode = (pp_pad_mode)roll(dice, PP_PAD_CONSTANT, PP_PAD_SYMMETRIC);
    if (pad.mode == PP_PAD_CONSTANT) pad.value = draw_number(dice, form->dtype);
    return pad;
}

/* A source for a timer that is true only now and then. */
static int add_threshold(struct author *author, int source) {
    struct step threshold = {.kind = STEP_JOIN, .source = source, .op = PP_JOIN_GT};
    threshold.operands[0] = (struct operand){.kind = OPERAND_NUMBER, .number = 1.5};
    return add(author, threshold);
}

static int add_map(struct author *author, int source) {
    struct dice *dice = author->dice;
    const wire_form *form = form_of(author, source);
    struct step map = {.kind = draw_map_kind(author, form->dtype), .source = source};
    /* Roots of negative numbers would leave little but NaN for the rest of a chain to work on. */
    if ((map.kind == STEP_SQRT || map.kind == STEP_POW) && chance(dice, 75))
        map.source = add(author, (struct step){.kind = STEP_ABS, .source = source});
    switch (map.kind) {
    case STEP_POW:
        map.number = PICK(dice, double, 2, 3, -1, -2, 0.5, 0.3, -1.5, 1, 0);
        /* Only after abs, so that the trial need not know which of its values see a zero's sign. */
        if (map.source != source) draw_param(author, PARAM_NUMBER, form->dtype, &map.operands[0]);
        break;
    case STEP_LOG:
    case STEP_DB:
        map.number = PICK(dice, double, 1e-10, 1e-3, 2);
        map.amplitude = map.kind == STEP_DB && chance(dice, 50);
        break;
    case STEP_CLAMP: draw_bounds(author, form->dtype, map.operands); break;
    case STEP_CAST: map.dtype = draw_dtype(dice); break;
    case STEP_SLICE: {
        map.axis = draw_axis(dice, form);
        int64_t cells = form->axes > 1 ? form->extent[axis_index(form, map.axis)] : 1;
        map.from = roll(dice, 0, cells - 1);
        map.to = chance(dice, 30) ? PP_ALL : roll(dice, map.from + 1, cells);
        break;
    }
    case STEP_JOIN:
        map.op = draw_join_op(dice);
        map.operands[0] = draw_constant(author, form->dtype);
        break;
    case STEP_WHERE:
        map.operands[0] = draw_constant(author, form->dtype);
        if (chance(dice, 70)) map.operands[1] = draw_constant(author, form->dtype);
        break;
    case STEP_FRAME_PAD: map.frame_pad = draw_frame_pad(dice, form); break;
    case STEP_HOLD:
    case STEP_DEBOUNCE:
        if (chance(dice, 60)) map.source = add_threshold(author, source);
        map.operands[0] = draw_count(author, form->dtype);
        break;
    case STEP_SMOOTH:
        map.operands[0] = draw_factor(author, true);
        if (chance(dice, 75)) map.operands[1] = draw_factor(author, true);
        map.number = PICK(dice, double, 0, 0, 1, -2.5, NAN, NAN);
        break;
    case STEP_DECAY: map.operands[0] = draw_factor(author, false); break;
    default: break;
    }
    return add(author, map);
}

/* A video's background: its two casts can run in the follower's kernel. */
static int add_background(struct author *author, int source) {
    const pp_dtype pixels = form_of(author, source)->dtype;
    return add_cast(author, add_map(author, add_cast(author, source, PP_F32)), pixels);
}

static int add_unary(struct author *author, int source) {
    const struct scope *scope = author->scope;
    int64_t ticket = roll(author->dice, 1, scope->pools + scope->shifts + scope->maps);
    if (ticket <= scope->pools)
        return add_pool(author, source, draw_pool(author->dice, scope, form_of(author, source)));
    if (ticket <= scope->pools + scope->shifts) return add_shift(author, source);
    const bool is_pixels = scope->followers && !is_float(form_of(author, source)->dtype);
    return is_pixels && chance(author->dice, 60) ? add_background(author, source)
                                                 : add_map(author, source);
}

/* Pools `wire` so that it has the stride, the timing and a shape to be paired with `other`.
 * `concat` is the index of the axis on which they may differ, or 0 if they are to be broadcast. */
static int fit_to(struct author *author, int wire, int other, int concat) {
    struct dice *dice = author->dice;
    const wire_form *ours = form_of(author, wire), *theirs = form_of(author, other);
    pp_pool pool = unit_pool((pp_pool_op)roll(dice, PP_POOL_MAX, PP_POOL_AVG));
    while (ours->stride * pool.stride[0] % theirs->stride != 0)
        pool.stride[0]++;
    if (pool.stride[0] > 1) {
        pool.kernel[0] = roll_size(dice, 1, 2 * pool.stride[0]);
        pool.before[0] = roll(dice, 0, pool.kernel[0] - 1);
        pool.ceil = chance(dice, 50);
        wire = add_pool(author, wire, pool);
        pool = unit_pool(pool.op);
    }
    bool changes = theirs->only_at_end && !ours->only_at_end;
    if (changes) pool.kernel[0] = PP_ALL;
    for (int axis = 1; axis < ours->axes; axis++) {
        int64_t extra = ours->extent[axis] - theirs->extent[axis];
        if (extra <= 0 || axis == concat || (!concat && theirs->extent[axis] == 1)) continue;
        pool.kernel[axis] = concat || chance(dice, 50) ? extra + 1 : PP_ALL;
        changes = true;
    }
    return changes ? add_pool(author, wire, pool) : wire;
}

static int count_inputs(const struct chain *chain) {
    int count = 1;
    for (int i = 0; i < chain->step_count; i++)
        count += chain->steps[i].kind == STEP_INPUT;
    return count;
}

static int draw_branch_start(struct author *author, int newest) {
    struct dice *dice = author->dice;
    if (!author->scope->ports || count_inputs(author->chain) == PP_MAX_PORTS || chance(dice, 40))
        return (int)roll(dice, 0, newest);
    const pp_dtype dtype = chance(dice, 60) ? form_of(author, 0)->dtype : draw_dtype(dice);
    return add(author,
               (struct step){.kind = STEP_INPUT, .dtype = dtype, .is_narrow = chance(dice, 40)});
}

/* A concat along `axis` unless that is 0, and otherwise a join or a where. */
static int add_pair(struct author *author, int source, int other, int axis) {
    struct dice *dice = author->dice;
    struct step step = {.kind = axis               ? STEP_CONCAT
                                : chance(dice, 20) ? STEP_WHERE
                                                   : STEP_JOIN,
                        .source = source,
                        .axis = axis,
                        .operands = {{.kind = OPERAND_WIRE, .index = other}}};
    step.op = draw_join_op(dice);
    if (step.kind == STEP_WHERE && chance(dice, 70))
        step.operands[1] = draw_constant(author, form_of(author, source)->dtype);
    return add(author, step);
}

static int add_meeting(struct author *author, int source, int other) {
    struct dice *dice = author->dice;
    const wire_form *form = form_of(author, source);
    const bool concat =
        chance(dice, 20) && frame_cells(form) <= 2 * frame_cells(form_of(author, 0));
    pp_pool total = unit_pool((pp_pool_op)roll(dice, PP_POOL_MAX, PP_POOL_AVG));
    total.kernel[0] = PP_ALL;
    for (int axis = 1; axis < form->axes; axis++)
        if (form_of(author, other)->extent[axis] != form->extent[axis] || chance(dice, 30))
            total.kernel[axis] = PP_ALL;
    const int summary = add_pool(author, other, total);
    return add_pair(author, source, summary, concat ? draw_axis(dice, form) : 0);
}

/* Joins `source` with a branch that grows from any earlier wire. */
static int add_pairing(struct author *author, int source) {
    struct dice *dice = author->dice;
    int other = draw_branch_start(author, source);
    for (int64_t moves = roll(dice, 0, 2); moves > 0; moves--)
        other = add_unary(author, other);
    const wire_form *form = form_of(author, source);
    if (form_of(author, other)->axes != form->axes) other = source;
    if (form_of(author, other)->dtype != form->dtype) other = add_cast(author, other, form->dtype);
    if (author->scope->summaries && chance(dice, 50)) return add_meeting(author, source, other);
    if (author->scope->repeats && chance(dice, 60)) other = add_repeat(author, other);
    if (author->scope->repeats && chance(dice, 40)) source = add_repeat(author, source);

    bool concat = chance(dice, 25) && frame_cells(form) <= 2 * frame_cells(form_of(author, 0));
    const int axis = concat ? draw_axis(dice, form) : 0;
    const int index = concat ? axis_index(form, axis) : 0;
    other = fit_to(author, other, source, index);
    source = fit_to(author, source, other, index);
    bool swap = chance(dice, 50);
    if (!author->scope->summaries &&
        form_of(author, source)->only_at_end != form_of(author, other)->only_at_end)
        return source;
    return add_pair(author, swap ? other : source, swap ? source : other, axis);
}

/* Names some wires as outputs. If the last is one of them, an earlier one is the main output. */
static void draw_outputs(struct dice *dice, struct chain *chain) {
    const int last = chain->step_count - 1;
    for (int64_t left = roll(dice, 0, PP_MAX_PORTS - 2); left > 0; left--) {
        const int index = (int)roll(dice, 0, last);
        chain->steps[index].is_output = index < last && chain->steps[index].kind != STEP_INPUT;
    }
    chain->steps[last].is_output = !chain_has_indices(chain) && chance(dice, 60);
    chain->main_wire = (int)roll(dice, 0, last);
}

void draw_chain(struct dice *dice, const struct scope *scope, struct chain *chain) {
    struct author author = {dice, scope, chain};
    int all_odds = scope->pools + scope->shifts + scope->maps + scope->joins;
    int64_t most_moves = larger(scope->most_moves, 1);
    for (int64_t moves = roll(dice, (most_moves + 2) / 3, most_moves); moves > 0; moves--)
        (roll(dice, 1, all_odds) <= scope->joins ? add_pairing : add_unary)(&author,
                                                                            chain->step_count);
    while (chain->step_count > 0 && chain->steps[chain->step_count - 1].kind == STEP_INPUT)
        chain->step_count--;
    if (chain->step_count == 0) add(&author, (struct step){.kind = STEP_ABS});

    pp_pool *last = &chain->steps[chain->step_count - 1].pool;
    last->indices = (last->op == PP_POOL_MAX || last->op == PP_POOL_MIN) && !last->skipnan &&
                    !last->min_count && (scope->indices_only || chance(dice, 35));
    if (scope->ports) draw_outputs(dice, chain);
}
