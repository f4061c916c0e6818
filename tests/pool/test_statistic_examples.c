/* Medians, spreads and missing values, with results and refusals that are stated here. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <string.h>

enum { MOST_FRAMES = 8 };

static const struct example_row {
    const char *chain;
    size_t frames;
    float in[MOST_FRAMES];
    size_t results;
    float out[MOST_FRAMES];
} examples[] = {
    {"median k=4", 6, {1, 9, 2, 8, 3, 7}, 3, {5, 5.5F, 5}},
    {"quantile q=0.25 k=4", 6, {1, 9, 2, 8, 3, 7}, 3, {1.75F, 2.75F, 2.75F}},
    {"median k=3 pad=same", 6, {1, 9, 2, 8, 3, 7}, 6, {5, 2, 8, 3, 7, 5}},
    {"median k=3", 7, {5, 1, NAN, 4, 2, 8, 3}, 5, {NAN, NAN, NAN, 4, 3}},
    {"median k=3 skipnan", 7, {5, 1, NAN, 4, 2, 8, 3}, 5, {3, 2.5F, 3, 4, 3}},
    {"median k=4", 4, {1, INFINITY, INFINITY, INFINITY}, 1, {INFINITY}},
    {"median k=2", 2, {0x1p127F, 0x1.8p127F}, 1, {0x1.4p127F}},
    {"cast to=u8 | median k=2 | cast to=f32", 3, {255, 254, 1}, 2, {255, 128}},
    {"cast to=i16 | median k=2 | cast to=f32", 3, {-3, -2, 5}, 2, {-3, 2}},
    {"median k=all,all", 5, {4, 1, 9, 7, 2}, 1, {4}},
    {"median k=2 d=3 pad=1:1", 2, {6, 8}, 1, {0}},
    {"var k=2", 4, {10000, 10001, 10003, 10003}, 3, {0.25F, 1, 0}},
    {"std k=3 ddof=1 pad=causal", 5, {2, 2, 2, INFINITY, 2}, 5, {NAN, 0, 0, NAN, NAN}},
    {"var k=all pad=causal skipnan", 4, {NAN, 1, NAN, 5}, 4, {NAN, 0, 0, 4}},
    {"avg k=3 pad=causal skipnan",
     8,
     {1, NAN, 3, NAN, NAN, NAN, 5, 7},
     8,
     {1, 1, 2, 3, 3, NAN, 5, 6}},
    {"sum k=2 skipnan min_count=0", 4, {1, NAN, NAN, 2}, 3, {1, 0, 2}},
    {"max k=2 skipnan min_count=0", 3, {-1, NAN, NAN}, 2, {-1, -INFINITY}},
    {"max k=3 pad=causal min_count=2", 4, {1, 2, 0, NAN}, 4, {NAN, 2, 2, NAN}},
};

START_TEST(results_are_as_stated) {
    const struct example_row *example = &examples[_i];
    const pp_input input = {PP_F32, .has_length = true, .length = (int64_t)example->frames};
    pp_plan *plan = plan_or_fail(example->chain, &input, NULL);
    struct outcome outcome = run_in_pulses(plan, example->in, example->frames, 2);
    ck_assert_uint_eq(outcome.frames, example->results);
    for (size_t i = 0; i < outcome.frames; i++) {
        const float got = ((const float *)outcome.values)[i], wanted = example->out[i];
        ck_assert_msg(got == wanted || (isnan(got) && isnan(wanted)),
                      "'%s' gives %g at %zu, not %g", example->chain, got, i, wanted);
    }
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

static const struct {
    const char *chain, *words;
} refusals[] = {
    {"quantile k=3", "needs q="},
    {"quantile q=90 k=3", "q=0.9"},
    {"quantile q=nan k=3", "from 0 to 1"},
    {"median k=3 q=0.5", "no such option"},
    {"median k=all", "length is not known"},
    {"median k=all pad=causal", "no running k=all"},
    {"median k=2000000000", sizeof(size_t) == 8 ? "bytes of state" : "can address"},
    {"cast to=u8 | std k=3", "std"},
    {"var k=3 ddof=-1", "whole number"},
    {"cast to=i16 | median k=3 skipnan", "i16 has no NaN"},
    {"cast to=i16 | max k=3 min_count=2", "i16 has no NaN"},
    {"avg k=3 include_pad skipnan", "does not go with include_pad"},
    {"max k=3 indices min_count=0", "does not go with indices"},
    {"max k=3,all,2", "too many axes"},
};

START_TEST(a_refusal_names_its_cause) {
    const pp_input input = {.dtype = PP_F32};
    pp_plan *plan;
    pp_error error;
    ck_assert_int_ne(pp_plan_parse(refusals[_i].chain, &input, NULL, &plan, &error), PP_OK);
    ck_assert_msg(strstr(error.message, refusals[_i].words), "%s", error.message);
}
END_TEST

START_TEST(a_median_of_all_time_takes_any_stream_up_to_the_length) {
    const pp_input input = {PP_F32, .has_length = true, .length = 4};
    const float in[] = {3, 9, 5, 1, 1};
    pp_plan *plan = plan_or_fail("median k=all", &input, NULL);
    pp_stream *stream = stream_or_fail(plan);
    float out = 0;
    size_t produced;
    ck_assert_int_eq(pp_stream_push(stream, in, 3, &out, 1, &produced), PP_OK);
    ck_assert_int_eq(pp_stream_push(stream, in + 3, 2, &out, 1, &produced), PP_ERROR_LENGTH);
    ck_assert_int_eq(pp_stream_flush(stream, &out, 1, &produced), PP_OK);
    ck_assert_uint_eq(produced, 1);
    ck_assert_float_eq(out, 5);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* The slower method would take in proportion to the taps, or keep state for each phase. */
static const struct {
    const char *chain, *method;
    pp_dtype dtype;
} choices[] = {{"median k=3001,all", "two heaps", PP_F32},
               {"median k=100000", "two heaps", PP_U8},
               {"median k=3 d=3000000", "selection", PP_I32},
               {"std k=2048 s=17", "pivoted sums", PP_F32}};

START_TEST(long_windows_get_a_method_that_suits_them) {
    const pp_input input = {choices[_i].dtype, .rank = 1, .shape = {2}};
    pp_plan *plan = plan_or_fail(choices[_i].chain, &input, NULL);
    pp_stage_info stage;
    pp_plan_stage(plan, pp_plan_describe(plan)->stage_count - 1, &stage);
    ck_assert_str_eq(stage.method, choices[_i].method);
    pp_plan_destroy(plan);
}
END_TEST

/* One for each method. */
static const struct {
    const char *chain;
    size_t taps;
} spreads[] = {{"cast to=f32 | var k=5 | cast to=f64", 5},
               {"cast to=f32 | var k=150 | cast to=f64", 150},
               {"cast to=f32 | var k=65536 | cast to=f64", 65536},
               {"var k=150", 150},
               {"var k=20000", 20000},
               {"var k=1000 s=500", 1000}};

/* Neighbouring floats far from zero take turns, after a giant. */
START_TEST(a_giant_and_an_offset_leave_the_variance_alone) {
    const size_t taps = spreads[_i].taps, frames = 3 * taps;
    double *in = allocate((int64_t)frames, sizeof *in);
    for (size_t i = 0; i < frames; i++)
        in[i] = i == 0 ? 3e18 : 0x1p23 + (double)(i % 2);
    pp_plan *plan = plan_or_fail(spreads[_i].chain, &(pp_input){.dtype = PP_F64}, NULL);
    struct outcome outcome = run_in_pulses(plan, in, frames, 999);
    const double exact = taps % 2 ? 0.25 - 0.25 / (double)(taps * taps) : 0.25;
    double worst = 0;
    for (size_t i = 1; i < outcome.frames; i++)
        worst = fmax(worst, fabs(((const double *)outcome.values)[i] - exact));
    ck_assert_uint_gt(outcome.frames, 1);
    ck_assert_double_gt(*(const double *)outcome.values, 1e30);
    ck_assert_double_le(worst, 1e-14 * 0x1p23 * 0.5);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
    free(in);
}
END_TEST

/* A mean that took each step in one word would stop moving, or drift. */
START_TEST(the_variance_of_a_long_ramp_keeps_its_bound) {
    enum { FRAMES = 1 << 20 };
    const double step = 0x1.8p-29, offset = 0x1p20;
    double *in = allocate(FRAMES, sizeof *in);
    for (size_t i = 0; i < FRAMES; i++)
        in[i] = offset + (double)i * step;
    pp_plan *plan = plan_or_fail("var k=all", &(pp_input){.dtype = PP_F64}, NULL);
    struct outcome outcome = run_in_pulses(plan, in, FRAMES, 4096);
    const double exact = step * step * ((double)FRAMES * (double)FRAMES - 1) / 12;
    ck_assert_double_eq_tol(*(const double *)outcome.values, exact, 1e-14 * offset * sqrt(exact));
    outcome_free(&outcome);
    pp_plan_destroy(plan);
    free(in);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("statistic examples");
    TCase *tcase = tcase_create("examples");
    tcase_add_loop_test(tcase, results_are_as_stated, 0, COUNT_OF(examples));
    tcase_add_loop_test(tcase, a_refusal_names_its_cause, 0, COUNT_OF(refusals));
    tcase_add_loop_test(tcase, long_windows_get_a_method_that_suits_them, 0, COUNT_OF(choices));
    tcase_add_test(tcase, a_median_of_all_time_takes_any_stream_up_to_the_length);
    tcase_add_loop_test(tcase, a_giant_and_an_offset_leave_the_variance_alone, 0,
                        COUNT_OF(spreads));
    tcase_add_test(tcase, the_variance_of_a_long_ramp_keeps_its_bound);
    suite_add_tcase(suite, tcase);
    return suite;
}
