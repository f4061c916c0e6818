/* An example's frames, length and turns. */
#include "oracle/generate.h"

#include <stdlib.h>
#include <string.h>

pp_dtype draw_dtype(struct dice *dice) {
    return chance(dice, 30) ? PP_F32 : (pp_dtype)roll(dice, PP_F16, PP_U64);
}

/* Splits about `cells` over the frame's axes. */
static void draw_extents(struct dice *dice, wire_form *form, int rank, int64_t cells) {
    form->axes = rank + 1;
    for (int axis = 1; axis < rank; axis++) {
        form->extent[axis] = roll_size(dice, 1, cells);
        cells /= form->extent[axis];
    }
    if (rank > 0) form->extent[rank] = cells;
}

static void draw_large_extents(struct dice *dice, wire_form *form) {
    int64_t cells = roll(dice, 200000, 700000) / (int64_t)cell_bytes(form->dtype);
    int64_t channels = PICK(dice, int64_t, 0, 0, 1, 2, 3, 3, 4, 64);
    form->axes = channels ? 4 : 3;
    form->extent[3] = channels;
    cells /= larger(channels, 1);
    form->extent[1] = roll_size(dice, 5, smaller(cells / 8, 1000));
    form->extent[2] = cells / form->extent[1];
}

static wire_form draw_input_form(struct dice *dice, const struct scope *scope) {
    wire_form form = {.dtype = scope->dtype ? scope->dtype : draw_dtype(dice), .stride = 1};
    if (scope->pool_kind > POOLS_QUANTILES && !is_float(form.dtype))
        form.dtype = PICK(dice, pp_dtype, PP_F32, PP_F32, PP_F64, PP_F16);
    if (scope->short_integers)
        form.dtype = PICK(dice, pp_dtype, PP_U8, PP_U8, PP_I8, PP_I16, PP_U16);
    int rank = PICK(dice, int, 0, 1, 1, 1, 2);
    switch (scope->frames) {
    case FRAMES_NARROW:
        draw_extents(dice, &form, rank,
                     chance(dice, 50) ? roll(dice, 1, 17) : roll_size(dice, 1, 8));
        break;
    case FRAMES_WIDE: draw_extents(dice, &form, rank ? rank : 3, roll_size(dice, 60, 300)); break;
    case FRAMES_LONG_ROWS:
        form.axes = rank == 1 ? 2 : 3;
        form.extent[1] = form.extent[2] = roll_size(dice, 1, 9);
        form.extent[larger(rank, 1)] = roll_size(dice, 100, 5000);
        break;
    case FRAMES_MANY_AXES:
        form.axes = (int)roll(dice, 5, PP_MAX_AXES);
        for (int axis = 1; axis < form.axes; axis++)
            form.extent[axis] = roll(dice, 1, 3);
        break;
    case FRAMES_TILED:
        draw_extents(dice, &form, rank ? rank : 3,
                     roll_size(dice, 5000, 60000) / (int64_t)cell_bytes(form.dtype));
        break;
    case FRAMES_LARGE: draw_large_extents(dice, &form); break;
    }
    return form;
}

/* About how many input frames it takes for every stage to be past its start. */
static int64_t warm_up_frames(const struct chain *chain) {
    int64_t frames = 0;
    for (int i = 0; i < chain->step_count; i++) {
        const struct step *step = &chain->steps[i];
        int64_t own = step->pad.before + (step->kind == STEP_SKIP ? step->from : 0);
        if (step->kind == STEP_POOL) own = windows_on_axis(&step->pool, 0, 1).span;
        frames += own * chain->wires[step->source].stride;
    }
    return frames;
}

static int64_t draw_length(struct dice *dice, const struct scope *scope,
                           const struct chain *chain) {
    int64_t warm_up = warm_up_frames(chain), stride = chain_output(chain)->stride;
    switch (roll(dice, 0, 19)) {
    case 0: return roll(dice, 0, 2);
    case 1:
    case 2: return roll(dice, 0, warm_up);
    case 3: return larger(warm_up + roll(dice, -1, 1), 0);
    case 4:
    case 5: return warm_up + roll(dice, 1000, 3000); /* past the rings of the default pulse */
    default: break;
    }
    int64_t length = roll(dice, warm_up, 4 * warm_up);
    return scope->least_frames + length + roll(dice, 2 * stride, 40 * stride);
}

static void draw_turns(struct dice *dice, struct example *example) {
    const struct chain *chain = &example->chain;
    int64_t length = chain->wires[0].extent[0], frame = 0;
    example->turn_count = chain->param_count ? (int)roll(dice, 0, EXAMPLE_MAX_TURNS) : 0;
    for (int i = 0; i < example->turn_count; i++) {
        param_turn *turn = &example->turns[i];
        frame += roll(dice, 0, chance(dice, 30) ? 1 : 3 * length / example->turn_count);
        turn->frame = smaller(frame, length);
        turn->param = (int)roll(dice, 0, chain->param_count - 1);
        turn->value =
            draw_param_value(dice, chain->param_kinds[turn->param], chain->wires[0].dtype);
    }
}

static void draw_side_inputs(struct dice *dice, struct example *example) {
    const struct chain *chain = &example->chain;
    for (int wire = 1; wire <= chain->step_count; wire++) {
        if (chain->steps[wire - 1].kind != STEP_INPUT) continue;
        const size_t start = input_offset(chain, wire), end = input_offset(chain, wire + 1);
        unsigned char *all = allocate((int64_t)end, 1),
                      *own = draw_signal(dice, &chain->wires[wire]);
        memcpy(all, example->input, start);
        memcpy(all + start, own, end - start);
        free(own);
        free(example->input);
        example->input = all;
    }
}

void draw_example(struct dice *dice, const struct scope *scope, struct example *example) {
    memset(example, 0, sizeof *example);
    example->forcing = scope->forcing;
    struct chain *chain = &example->chain;
    chain->wires[0] = draw_input_form(dice, scope);
    draw_chain(dice, scope, chain);

    int64_t most_frames = larger(scope->most_cells, 20000) / frame_cells(&chain->wires[0]);
    int64_t length = draw_length(dice, scope, chain);
    if (length > most_frames) length = larger(roll(dice, most_frames * 3 / 4, most_frames), 4);
    chain_set_length(chain, length);
    example->input = draw_signal(dice, &chain->wires[0]);
    draw_side_inputs(dice, example);
    bool skips_nan = false;
    for (int i = 0; i < chain->step_count; i++)
        skips_nan |= chain->steps[i].pool.skipnan;
    if (skips_nan) scatter_gaps(dice, &chain->wires[0], example->input);
    draw_turns(dice, example);
}
