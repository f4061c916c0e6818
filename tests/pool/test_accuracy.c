/* The bound on a float sum's error, on the input that is worst for it: one cell of 1, in dust that
 * is each half of 1's last bit. Every addition of a lone grain to the 1 is rounded away, so about
 * 67 of them in a row would break the bound, where noise would take many thousands. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <stdio.h>
#include <stdlib.h>

static const float dust = 0x1p-24F;

/* Every window is full, with `taps` taps, so each has one of two sums. */
static void assert_accurate(const char *chain, const pp_input *input, int64_t taps) {
    pp_plan *plan = plan_or_fail(chain, input, NULL);
    const pp_plan_info *info = pp_plan_describe(plan);
    const int64_t cells = input->length * info->input.frame_cells;
    float *in = allocate(cells, sizeof *in);
    for (int64_t i = 0; i < cells; i++)
        in[i] = dust;
    const int64_t places[] = {0, cells / 2, cells / 2 + cells / 7, cells - 1};
    int64_t windows_with_the_one = 0;
    for (size_t place = 0; place < COUNT_OF(places); place++) {
        in[places[place]] = 1;
        struct outcome outcome = run_in_pulses(plan, in, (size_t)input->length, 1000);
        const float *sums = outcome.values;
        for (size_t i = 0; i < outcome.frames * (size_t)info->output.frame_cells; i++) {
            double exact = (double)(taps - 1) * dust + (sums[i] >= 1 ? 1 : dust);
            windows_with_the_one += sums[i] >= 1;
            if (!(fabs(sums[i] - exact) <= 4e-6 * exact))
                ck_abort_msg("'%s' on frames of %d cells is off by %.2g", chain,
                             (int)info->input.frame_cells, fabs(sums[i] / exact - 1));
        }
        outcome_free(&outcome);
        in[places[place]] = dust;
    }
    ck_assert_int_gt(windows_with_the_one, 0);
    free(in);
    pp_plan_destroy(plan);
}

static const int widths[] = {1, 2, 3, 8, 16, 17, 64, 300};
static const int kernels[] = {100, 256, 1001, 4800};

START_TEST(along_time) {
    const int width = widths[_i];
    char chain[64];
    for (size_t i = 0; i < COUNT_OF(kernels) && kernels[i] * width < 400000; i++) {
        const int k = kernels[i], strides[] = {1, 3, k / 4, k};
        const pp_input input = {PP_F32, .rank = 1, .shape = {width}, .has_length = true,
                                .length = 2 * k};
        for (size_t j = 0; j < COUNT_OF(strides); j++) {
            snprintf(chain, sizeof chain, "sum k=%d s=%d", k, strides[j]);
            assert_accurate(chain, &input, k);
        }
        assert_accurate("sum k=all", &input, input.length);
    }
}
END_TEST

START_TEST(along_a_frame_axis) {
    const int width = widths[_i];
    char chain[64];
    for (size_t i = 0; i < COUNT_OF(kernels) && kernels[i] * width < 400000; i++) {
        const int k = kernels[i], strides[] = {1, 3, k / 4, k};
        const pp_input input = {PP_F32, .rank = 2, .shape = {2 * k, width}, .has_length = true,
                                .length = 1};
        for (size_t j = 0; j < COUNT_OF(strides); j++) {
            snprintf(chain, sizeof chain, "sum k=1,%d s=1,%d", k, strides[j]);
            assert_accurate(chain, &input, k);
        }
        assert_accurate("sum k=1,all", &input, input.shape[0]);
    }
}
END_TEST

/* Dust along each axis from the 1, so that what every pass rounds away adds up. */
START_TEST(along_four_axes_with_time_first) {
    enum { FRAMES = 4224, STRIDE = 128, SIDE = 16, CELLS = SIDE * SIDE * SIDE, MIDDLE = 1920 };
    float *in = calloc((size_t)FRAMES * CELLS, sizeof *in);
    ck_assert_ptr_nonnull(in);
    float *one = in + (size_t)MIDDLE * CELLS;
    for (size_t frame = 0; frame < FRAMES; frame += STRIDE)
        in[frame * CELLS] = dust;
    for (size_t i = 1; i < SIDE; i++)
        one[i * CELLS] = one[i * SIDE * SIDE] = one[i * SIDE] = one[i] = dust;
    for (size_t frame = 16; frame < STRIDE; frame *= 2)
        one[frame * CELLS] = dust;
    *one = 1;
    double exact = 0;
    for (size_t i = 0; i < (size_t)FRAMES * CELLS; i++)
        exact += in[i];
    const pp_input input = {PP_F32, .rank = 3, .shape = {SIDE, SIDE, SIDE}};
    pp_plan *plan =
        plan_or_fail("sum k=4224,16,16,16 s=128,4,4,4 pad=0,0:15,0:15,0:15", &input, NULL);
    struct outcome outcome = run_in_pulses(plan, in, FRAMES, 100);
    ck_assert_double_eq_tol(*(float *)outcome.values, exact, 4e-6 * exact);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
    free(in);
}
END_TEST

/* With dust only on the axes through the 1, every axis's pass adds lone grains to it. */
START_TEST(along_six_axes_at_once) {
    enum { AXES = 6, TAPS = 16, CELLS = 1 << 24 };
    float *in = allocate(CELLS, sizeof *in);
    in[0] = 1;
    for (size_t step = 1; step < CELLS; step *= TAPS)
        for (size_t tap = 1; tap < TAPS; tap++)
            in[tap * step] = dust;
    const pp_input input = {PP_F32, .rank = AXES - 1, .shape = {TAPS, TAPS, TAPS, TAPS, TAPS}};
    pp_plan *plan = plan_or_fail("sum k=16,16,16,16,16,16", &input, NULL);
    struct outcome outcome = run_in_pulses(plan, in, TAPS, 1);
    ck_assert_uint_eq(outcome.frames, 1);
    ck_assert_double_eq_tol(*(const float *)outcome.values,
                            1 + (double)dust * (double)AXES * (TAPS - 1), 4e-6);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
    free(in);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("accuracy");
    TCase *tcase = tcase_create("accuracy");
    tcase_add_loop_test(tcase, along_time, 0, COUNT_OF(widths));
    tcase_add_loop_test(tcase, along_a_frame_axis, 0, COUNT_OF(widths));
    tcase_add_test(tcase, along_four_axes_with_time_first);
    tcase_add_test(tcase, along_six_axes_at_once);
    suite_add_tcase(suite, tcase);
    return suite;
}
