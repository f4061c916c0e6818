/* Walks a chain's steps, and says which cells each one reads. */
#include "oracle/oracle.h"

#include <inttypes.h>
#include <stdlib.h>

void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)larger(count, 1), size);
    if (!memory) abort();
    return memory;
}

static struct series series_create(const wire_form *form, bool has_indices) {
    int64_t count = form->extent[0] * frame_cells(form);
    return (struct series){*form, allocate(count, sizeof(cell)),
                           has_indices ? allocate(count, sizeof(int64_t)) : NULL};
}

void series_free(struct series *series) {
    free(series->cells);
    free(series->indices);
}

/* The frame of `length` that stands at `position` once they are padded; -1 for a constant. */
static int64_t padded_frame(pp_pad_mode mode, int64_t position, int64_t length) {
    if (position >= 0 && position < length) return position;
    if (mode == PP_PAD_CONSTANT) return -1;
    if (mode == PP_PAD_EDGE || length == 1) return position < 0 ? 0 : length - 1;
    const int64_t repeats_end = mode == PP_PAD_SYMMETRIC;
    while (position < 0 || position >= length)
        position =
            position < 0 ? -position - repeats_end : 2 * (length - 1) - position + repeats_end;
    return position;
}

/* The cell of `in` that lies at `offset` of `out`, with axes of size 1 broadcast. */
static cell broadcast_cell(const struct series *in, const wire_form *out, int64_t offset) {
    int64_t at = 0, step_cells = 1;
    for (int axis = out->axes - 1; axis > 0; axis--) {
        if (in->form.extent[axis] > 1) at += offset % out->extent[axis] * step_cells;
        offset /= out->extent[axis];
        step_cells *= in->form.extent[axis];
    }
    return in->cells[(in->form.is_summary ? 0 : offset) * step_cells + at];
}

/* Where a cell lies with respect to one frame axis. */
typedef struct place {
    int64_t line, position, inner, inner_cells;
} place;

static place place_of(const wire_form *form, int index, int64_t offset) {
    int64_t inner_cells = 1;
    for (int axis = index + 1; axis < form->axes; axis++)
        inner_cells *= form->extent[axis];
    return (place){.line = offset / inner_cells / form->extent[index],
                   .position = offset / inner_cells % form->extent[index],
                   .inner = offset % inner_cells,
                   .inner_cells = inner_cells};
}

static int64_t extent_on(const struct series *in, int index) {
    return in->form.axes > 1 ? in->form.extent[index] : 1;
}

/* The cell of `in` at that place, but at `position` on the axis. */
static cell cell_along(const struct series *in, int index, place at, int64_t position) {
    const int64_t offset = (at.line * extent_on(in, index) + position) * at.inner_cells + at.inner;
    return in->cells[in->form.is_summary ? offset % frame_cells(&in->form) : offset];
}

/* For slice, concat, and pad on a frame axis. */
static cell moved_cell(const struct step *step, const struct series *wires, const wire_form *out,
                       int64_t offset) {
    const struct series *in = &wires[step->source];
    const pp_pad *pad = &step->frame_pad;
    const int index = axis_index(out, step->kind == STEP_FRAME_PAD ? pad->axis : step->axis);
    const place at = place_of(out, index, offset);
    const int64_t length = extent_on(in, index);
    if (step->kind == STEP_FRAME_PAD) {
        const int64_t from = padded_frame(pad->mode, at.position - pad->before, length);
        return from < 0 ? cell_from_double(out->dtype, pad->value)
                        : cell_along(in, index, at, from);
    }
    if (at.position < length) return cell_along(in, index, at, step->from + at.position);
    return cell_along(&wires[step->operands[0].index], index, at, at.position - length);
}

static void evaluate_mono(const struct series *in, const struct series *out) {
    const pp_pool mean = {PP_POOL_AVG, .kernel = {1, PP_ALL}, .stride = {1, 1}, .dilation = {1, 1}};
    struct series channels = *in, means = *out;
    channels.form.extent[1] = last_extent(&in->form);
    means.form.extent[1] = 1;
    channels.form.axes = means.form.axes = 2;
    oracle_pool(&mean, &channels, &means);
}

struct operand operand_at(const struct example *example, struct operand given,
                          int64_t input_frame) {
    if (given.kind != OPERAND_PARAM) return given;
    struct operand number = {.kind = OPERAND_NUMBER, .number = example->chain.params[given.index]};
    for (int i = 0; i < example->turn_count; i++) {
        const param_turn *turn = &example->turns[i];
        if (turn->param == given.index && turn->frame <= input_frame) number.number = turn->value;
    }
    return number;
}

static void evaluate_frame(const struct example *example, const struct step *step,
                           const struct series *wires, int64_t frame, struct series *out) {
    const struct series *in = &wires[step->source];
    pp_dtype dtype = in->form.dtype;
    int64_t cells = frame_cells(&out->form);
    struct operand first = operand_at(example, step->operands[0], frame * out->form.stride);
    struct operand second = operand_at(example, step->operands[1], frame * out->form.stride);
    struct step map = *step;
    if (step->kind == STEP_POW && first.kind != OPERAND_NONE) map.number = first.number;

    for (int64_t at = frame * cells; at < (frame + 1) * cells; at++) {
        cell *y = &out->cells[at];
        switch (step->kind) {
        case STEP_PAD:
        case STEP_DELAY: {
            int64_t from =
                padded_frame(step->pad.mode, frame - step->pad.before, in->form.extent[0]);
            *y = from < 0 ? cell_from_double(dtype, step->pad.value)
                          : in->cells[at + (from - frame) * cells];
            break;
        }
        case STEP_SKIP: *y = in->cells[at + step->from * cells]; break;
        case STEP_REPEAT: *y = in->cells[at + (frame / step->times - frame) * cells]; break;
        case STEP_SLICE:
        case STEP_CONCAT:
        case STEP_FRAME_PAD: *y = moved_cell(step, wires, &out->form, at); break;
        case STEP_REQUIRE:
        case STEP_LABEL: *y = in->cells[at]; break;
        case STEP_WHERE: {
            const cell_truth condition =
                first.kind == OPERAND_WIRE
                    ? truth_of(dtype, broadcast_cell(&wires[first.index], &out->form, at))
                    : (cell_truth)(first.kind == OPERAND_INTEGER || first.number != 0);
            *y = oracle_where(dtype, broadcast_cell(in, &out->form, at), condition, &second);
            break;
        }
        case STEP_JOIN:
            *y = first.kind == OPERAND_WIRE
                     ? oracle_join(step->op, dtype, broadcast_cell(in, &out->form, at),
                                   broadcast_cell(&wires[first.index], &out->form, at))
                     : oracle_join_number(step->op, dtype, in->cells[at], &first);
            break;
        case STEP_CLAMP: *y = oracle_clamp(dtype, in->cells[at], &first, &second); break;
        default: *y = oracle_map(&map, dtype, in->cells[at]); break;
        }
    }
}

size_t input_offset(const struct chain *chain, int wire) {
    size_t offset = 0;
    for (int earlier = 0; earlier < wire; earlier++) {
        const wire_form *form = &chain->wires[earlier];
        if (earlier == 0 || chain->steps[earlier - 1].kind == STEP_INPUT)
            offset += (size_t)(form->extent[0] * frame_cells(form)) * cell_bytes(form->dtype);
    }
    return offset;
}

static void load_input(const struct example *example, int wire, struct series *in) {
    const unsigned char *bytes = example->input + input_offset(&example->chain, wire);
    size_t count = (size_t)(in->form.extent[0] * frame_cells(&in->form));
    for (size_t i = 0; i < count; i++)
        in->cells[i] = cell_load(in->form.dtype, bytes + i * cell_bytes(in->form.dtype));
}

struct series oracle_evaluate(const struct example *example) {
    const struct chain *chain = &example->chain;
    struct series wires[CHAIN_MAX_STEPS + 1];
    wires[0] = series_create(&chain->wires[0], false);
    load_input(example, 0, &wires[0]);
    for (int i = 0; i < chain->step_count; i++) {
        const struct step *step = &chain->steps[i];
        struct series *out = &wires[i + 1];
        *out = series_create(&chain->wires[i + 1], step->pool.indices);
        if (step->kind == STEP_INPUT)
            load_input(example, i + 1, out);
        else if (step->kind == STEP_POOL)
            oracle_pool(&step->pool, &wires[step->source], out);
        else if (step->kind == STEP_SMOOTH || step->kind == STEP_DECAY)
            oracle_follow(example, step, &wires[step->source], out);
        else if (step->kind == STEP_HOLD || step->kind == STEP_DEBOUNCE)
            oracle_time(example, step, &wires[step->source], out);
        else if (step->kind == STEP_MONO)
            evaluate_mono(&wires[step->source], out);
        else
            for (int64_t frame = 0; frame < out->form.extent[0]; frame++)
                evaluate_frame(example, step, wires, frame, out);
    }
    for (int i = 0; i < chain->step_count; i++)
        series_free(&wires[i]);
    return wires[chain->step_count];
}

void example_print(const struct example *example, FILE *file) {
    const wire_form *in = &example->chain.wires[0];
    char text[CHAIN_TEXT_BYTES];
    chain_print(&example->chain, text);
    fprintf(file, "%s# on %s [", text, pp_dtype_name(in->dtype));
    for (int axis = 0; axis < in->axes; axis++)
        fprintf(file, "%s%" PRId64, axis ? "," : "", in->extent[axis]);
    fprintf(file, "], time first\n");
    for (const param_turn *turn = example->turns; turn < example->turns + example->turn_count;
         turn++)
        fprintf(file, "# p%d becomes %.17g at input %" PRId64 "\n", turn->param, turn->value,
                turn->frame);
    fflush(file);
}
