/* Random firs on any axis, against a sum that is written straight from the definition. */
#include "filter/linear_trial.h"
#include "oracle/oracle.h"
#include "pulsepool/filter.h"

#include <math.h>

typedef struct fir {
    double taps[PP_MAX_FIR_TAPS];
    int64_t count, stride, dilation, before, windows;
    int axis;
} fir;

static int64_t length_of(const linear_case *c, int axis) {
    return axis ? c->input.shape[axis - 1] : c->input.length;
}

static void draw_padding(linear_case *c, fir *f) {
    const int64_t length = length_of(c, f->axis), span = (f->count - 1) * f->dilation + 1;
    const int64_t kind = roll(&c->dice, 0, 4);
    int64_t after = 0;
    if (kind <= 1 || (f->axis && length < span)) {
        f->windows = (length + f->stride - 1) / f->stride;
        const int64_t needed = (f->windows - 1) * f->stride + span - length;
        f->before = needed < 0 ? 0 : kind ? needed / 2 : needed - needed / 2;
        case_write(c, kind ? " pad=same" : " pad=same_lower");
        return;
    }
    if (kind == 2) {
        f->before = span > f->stride ? span - f->stride : 0;
        case_write(c, " pad=causal");
    } else if (kind == 3) {
        f->before = roll(&c->dice, 0, span - 1);
        after = roll(&c->dice, 0, span - 1);
        case_write(c, " pad=%d:%d", (int)f->before, (int)after);
    }
    const int64_t slack = length + f->before + after - span;
    f->windows = length == 0 || slack < 0 ? 0 : slack / f->stride + 1;
}

static void write_fir(linear_case *c, fir *f) {
    const int axis = chance(&c->dice, 30) ? f->axis - c->input.rank - 1 : f->axis;
    case_write(c, "fir axis=%d s=%d d=%d", axis, (int)f->stride, (int)f->dilation);
    draw_padding(c, f);
    for (int64_t i = 0; i < f->count; i++)
        case_write(c, "%s%g", i ? "," : " taps=", f->taps[i]);
}

static void try_fir(linear_case *c, const fir *f) {
    const int64_t length = length_of(c, f->axis);
    int64_t lines = 1, inner = 1;
    for (int axis = 0; axis <= c->input.rank; axis++) {
        if (axis != f->axis) *(axis < f->axis ? &lines : &inner) *= length_of(c, axis);
    }
    const int64_t cells = lines * f->windows * inner;
    exact_cell *exact = allocate(cells, sizeof *exact);
    for (int64_t i = 0; i < cells; i++) {
        const int64_t window = i / inner % f->windows, line = i / inner / f->windows;
        exact[i] = (exact_cell){0, 0};
        for (int64_t tap = 0; tap < f->count; tap++) {
            const int64_t at = window * f->stride - f->before + tap * f->dilation;
            if (at < 0 || at >= length) continue;
            const long double term =
                f->taps[f->count - 1 - tap] *
                case_cell(c, (size_t)((line * length + at) * inner + i % inner));
            exact[i].value += term;
            exact[i].tolerance += case_sum_bound(c) * fabsl(term);
        }
    }
    case_try(c, exact, (size_t)cells);
    free(exact);
}

/* Draws the signal and the filter, for a case that has its frame. */
static void try_random_fir(linear_case *c, int axis, int64_t most_frames, int64_t most_taps) {
    struct dice *dice = &c->dice;
    fir f = {.axis = axis, .count = roll_size(dice, 1, most_taps)};
    f.stride = chance(dice, 50) ? 1 : roll_size(dice, 1, 24);
    f.dilation = chance(dice, 60) ? 1 : roll_size(dice, 1, 40);
    for (int64_t i = 0; i < f.count; i++)
        f.taps[i] = (double)roll(dice, -999, 999) / 100;
    if (chance(dice, 10)) f.taps[roll(dice, 0, f.count - 1)] = PICK(dice, double, INFINITY, NAN);
    case_draw_signal(c, chance(dice, 70) ? most_frames : roll_size(dice, 1, most_frames) - 1);
    const int64_t cells = c->input.length * (int64_t)c->frame_cells;
    if (cells && chance(dice, 20))
        case_set_cell(c, (size_t)roll(dice, 0, cells - 1),
                      PICK(dice, double, -INFINITY, NAN, 1e30));
    /* A stage on each side gives it small blocks, and with large frames a section to be part of. */
    if (chance(dice, 50)) case_write(c, "mul 1 | ");
    write_fir(c, &f);
    if (chance(dice, 50)) case_write(c, " | mul 1");
    try_fir(c, &f);
}

START_TEST(a_few_channels_in_time) {
    for (int number = 0; number < scaled_cases(400); number++) {
        linear_case *c = case_create(number);
        if (chance(&c->dice, 70)) case_add_axis(c, roll_size(&c->dice, 1, 6));
        try_random_fir(c, 0, roll_size(&c->dice, 50, 3000), 70);
        case_free(c);
    }
}
END_TEST

START_TEST(wide_frames_in_time) {
    for (int number = 0; number < scaled_cases(150); number++) {
        linear_case *c = case_create(number);
        case_add_axis(c, roll(&c->dice, 7, 150));
        try_random_fir(c, 0, 60, 40);
        case_free(c);
    }
}
END_TEST

START_TEST(any_axis_of_a_frame) {
    bool has_bands[4] = {false};
    for (int number = 0; number < scaled_cases(500) || !has_bands[1] || !has_bands[2]; number++) {
        linear_case *c = case_create(number);
        const int rank = (int)roll(&c->dice, 1, 3), axis = (int)roll(&c->dice, 1, rank);
        for (int i = 0; i < rank; i++)
            case_add_axis(c, roll_size(&c->dice, 1, rank == 1 ? 3000 : rank == 2 ? 130 : 20));
        try_random_fir(c, axis, c->frame_cells < 100 ? 40 : 3, 40);
        has_bands[axis] |= c->is_banded;
        case_free(c);
        if (number > scaled_cases(500) + 500) ck_abort_msg("no fir ran in bands");
    }
}
END_TEST

/* Equal terms round the same way at every addition, so a serial sum would be far off. */
START_TEST(the_longest_filters_keep_the_bound_on_a_constant) {
    static const int64_t counts[] = {513, 512, 2049, 1000, PP_MAX_FIR_TAPS, PP_MAX_FIR_TAPS - 1};
    linear_case *c = case_create(_i);
    fir f = {.count = counts[_i], .stride = 1 + _i % 2, .dilation = 1};
    c->input.dtype = _i == 2 ? PP_F64 : PP_F32;
    case_draw_signal(c, f.count + 100);
    for (int64_t i = 0; i < f.count; i++)
        f.taps[i] = 0.1;
    for (int64_t i = 0; i < c->input.length; i++)
        case_set_cell(c, (size_t)i, 0.7);
    write_fir(c, &f);
    try_fir(c, &f);
    case_free(c);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("fir");
    TCase *tests = tcase_create("fir");
    tcase_add_test(tests, a_few_channels_in_time);
    tcase_add_test(tests, wide_frames_in_time);
    tcase_add_test(tests, any_axis_of_a_frame);
    tcase_add_loop_test(tests, the_longest_filters_keep_the_bound_on_a_constant, 0,
                        test_scale() < 1 ? 1 : 6);
    suite_add_tcase(suite, tests);
    return suite;
}
