/* Random dcts, against the definition in long double. */
#include "filter/linear_trial.h"
#include "oracle/oracle.h"

#include <math.h>

static const long double pi = 3.14159265358979323846264L;

static void try_dct(linear_case *c, size_t terms, double lifter) {
    const size_t length = (size_t)c->input.shape[0], inner = c->frame_cells / length;
    const size_t lines = (size_t)c->input.length * inner;
    case_write(c, "dct lifter=%g", lifter);
    if (terms < length) case_write(c, " n=%zu", terms);
    exact_cell *exact = allocate((int64_t)(lines * terms), sizeof *exact);
    long double *cosines = allocate((int64_t)length, sizeof *cosines);
    for (size_t m = 0; m < terms; m++) {
        const long double norm = sqrtl((m ? 2.0L : 1.0L) / length);
        const long double lift = lifter == 0 ? 1 : 1 + lifter / 2 * sinl(pi * m / lifter);
        for (size_t i = 0; i < length; i++)
            cosines[i] = cosl(pi * m * (i + 0.5L) / length);
        for (size_t line = 0; line < lines; line++) {
            exact_cell *term = &exact[(line / inner * terms + m) * inner + line % inner];
            *term = (exact_cell){0, 0};
            for (size_t i = 0; i < length; i++) {
                const long double x =
                    case_cell(c, (line / inner * length + i) * inner + line % inner);
                term->value += norm * lift * cosines[i] * x;
                term->tolerance += case_sum_bound(c) * norm * (1 + lifter / 2) * fabsl(x);
            }
        }
    }
    case_try(c, exact, lines * terms);
    free(cosines);
    free(exact);
}

START_TEST(any_size_on_any_frame) {
    for (int number = 0; number < scaled_cases(200); number++) {
        linear_case *c = case_create(number);
        case_add_axis(c, roll_size(&c->dice, 1, 130));
        for (int64_t axes = roll(&c->dice, 0, 2); axes; axes--)
            case_add_axis(c, roll_size(&c->dice, 1, 7));
        case_draw_signal(c, roll(&c->dice, 0, 12));
        const int64_t length = c->input.shape[0];
        try_dct(c, (size_t)(chance(&c->dice, 30) ? length : roll(&c->dice, 1, length)),
                PICK(&c->dice, double, 0, 0, 22, 1.5));
        case_free(c);
    }
}
END_TEST

START_TEST(a_long_constant_line_keeps_the_bound) {
    linear_case *c = case_create(0);
    c->input.dtype = PP_F32;
    case_add_axis(c, 8193);
    case_draw_signal(c, 1);
    for (size_t i = 0; i < c->frame_cells; i++)
        case_set_cell(c, i, 0.7);
    try_dct(c, 5, 0);
    case_free(c);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("dct");
    TCase *tests = tcase_create("dct");
    tcase_add_test(tests, any_size_on_any_frame);
    tcase_add_test(tests, a_long_constant_line_keeps_the_bound);
    suite_add_tcase(suite, tests);
    return suite;
}
