/* What the planner says of the filters, and what it refuses. */
#include "oracle/dice.h"
#include "pulsepool/filter.h"
#include "support/running.h"

#include <math.h>
#include <string.h>

static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 16000};

static pp_stage_info stage_of_kind(const pp_plan *plan, int index, const char *kind) {
    pp_stage_info stage;
    ck_assert_int_eq(pp_plan_stage(plan, index, &stage), PP_OK);
    ck_assert_str_eq(stage.kind, kind);
    return stage;
}

START_TEST(a_plan_shows_a_fir_as_it_does_a_pool) {
    pp_plan *plan = plan_or_fail(
        "fir taps=1,2,3 s=1ms d=2ms pad=1ms:3 | lowpass f=10 | fir axis=-1 taps=1,1 pad=1 s=2",
        &stereo, NULL);
    ck_assert_int_eq(stage_of_kind(plan, 0, "PulsePad").before, 16);
    ck_assert_int_eq(stage_of_kind(plan, 1, "Delay").overlap, 65 - 16);
    ck_assert_int_eq(stage_of_kind(plan, 2, "Fir").kernel, 3);
    ck_assert_int_eq(stage_of_kind(plan, 2, "Fir").dilation, 32);
    ck_assert_str_eq(stage_of_kind(plan, 3, "Filter").op, "lowpass");
    ck_assert_int_eq(stage_of_kind(plan, 4, "Fir").axis, 1);
    ck_assert_int_eq(stage_of_kind(plan, 4, "Fir").after, 1);
    const pp_facts *output = &pp_plan_describe(plan)->output;
    ck_assert_int_eq(output->lookahead, 64 - 16);
    ck_assert_int_eq(output->frame_strides[0], 2);
    ck_assert(output->rate == 1000);
    pp_plan_destroy(plan);
}
END_TEST

static const struct {
    const char *chain, *word, *advice;
    pp_status status;
} refusals[] = {
    {"fir", "fir", "taps=0.25", PP_ERROR_CHAIN},
    {"fir taps=1,,2", "taps", "empty", PP_ERROR_CHAIN},
    {"fir taps=1,2,", "taps", "empty", PP_ERROR_CHAIN},
    {"fir taps=1,two,3", "two", "a number", PP_ERROR_CHAIN},
    {"fir taps=1,1e39", "taps", "cast to=f64", PP_ERROR_CHAIN},
    {"fir taps=1 axis=2", "axis", "from -2 to 1", PP_ERROR_CHAIN},
    {"fir taps=1 axis=-3", "axis", "from -2 to 1", PP_ERROR_CHAIN},
    {"fir taps=1 axis=1e30", "axis", "0 for time", PP_ERROR_CHAIN},
    {"fir taps=1 axis=0.5", "axis", "0 for time", PP_ERROR_CHAIN},
    {"fir taps=1,1 s=1,2", "s=1,2", "one axis", PP_ERROR_CHAIN},
    {"fir taps=1,1 s=0", "s=0", "from 1 up", PP_ERROR_CHAIN},
    {"fir taps=1,1 axis=1 d=1ms", "d=", "only the time axis", PP_ERROR_CHAIN},
    {"fir taps=1,1 pad=2", "pad", "from 0 to 1", PP_ERROR_CHAIN},
    {"fir taps=1,1,1 s=2 pad=same", "pad", "length", PP_ERROR_CHAIN},
    {"fir taps=1,1,1 axis=-1", "taps", "only 2 cells", PP_ERROR_CHAIN},
    {"fir taps=1,1,1 d=2000000000", "d=", "2147483647", PP_ERROR_LIMIT},
    {"fir taps=1,1 ceil", "ceil", "no such option", PP_ERROR_CHAIN},
    {"cast to=f16 | fir taps=1", "fir", "cast to=f32", PP_ERROR_CHAIN},
    {"cast to=i16 | lowpass f=1", "lowpass", "cast to=f32", PP_ERROR_CHAIN},
    {"biquad b=1", "biquad", "needs a=", PP_ERROR_CHAIN},
    {"biquad a=1", "biquad", "needs b=", PP_ERROR_CHAIN},
    {"biquad b=1,2,3,4 a=1", "b=", "each second-order section", PP_ERROR_CHAIN},
    {"biquad b=1 a=0,1", "a=", "must not be 0", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,nan", "a=", "finite", PP_ERROR_CHAIN},
    {"biquad b=inf a=1", "b=", "finite", PP_ERROR_CHAIN},
    {"biquad b=1e300 a=1e-300", "b=", "finite", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,-1", "a=", "unstable", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,1", "a=", "unstable", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,0.5,1", "a=", "unstable", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,0,-1", "a=", "unstable", PP_ERROR_CHAIN},
    {"biquad b=1 a=1,-1.14,0.14", "a=", "unstable", PP_ERROR_CHAIN},
    {"lowpass q=1", "lowpass", "f=1000", PP_ERROR_CHAIN},
    {"lowpass f=0", "f=", "8000 Hz", PP_ERROR_CHAIN},
    {"highpass f=8000", "f=", "8000 Hz", PP_ERROR_CHAIN},
    {"highpass f=nan", "f=", "8000 Hz", PP_ERROR_CHAIN},
    {"avg k=4 s=4 | lowpass f=2000", "f=", "2000 Hz", PP_ERROR_CHAIN},
    {"lowpass f=1e-9", "f=", "further from 0", PP_ERROR_CHAIN},
    {"lowpass f=100 q=0", "q=", "above 0", PP_ERROR_CHAIN},
    {"lowpass f=100 q=1e30", "q=", "nearer to 1", PP_ERROR_CHAIN},
    {"weight curve=c", "curve", "k, a", PP_ERROR_CHAIN},
    {"avg k=5 s=5 | weight curve=k", "curve", "above 3364 Hz", PP_ERROR_CHAIN},
    {"avg k=8 s=8 | weight curve=a", "curve", "above 2000 Hz", PP_ERROR_CHAIN},
};

START_TEST(a_refusal_points_at_the_word_and_says_what_would_work) {
    const char *chain = refusals[_i].chain;
    pp_plan *plan = NULL;
    pp_error error;
    ck_assert_int_eq(pp_plan_parse(chain, &stereo, NULL, &plan, &error), refusals[_i].status);
    ck_assert_msg(strstr(error.message, refusals[_i].advice), "%s", error.message);
    ck_assert_int_eq(error.column, strstr(chain, refusals[_i].word) - chain + 1);
}
END_TEST

START_TEST(only_filters_in_hertz_need_a_rate) {
    const pp_input input = {.dtype = PP_F32};
    pp_plan *plan = NULL;
    pp_error error;
    pp_plan_destroy(plan_or_fail("fir taps=1,1 | biquad b=1 a=1,0.5", &input, NULL));
    const char *chain = (const char *[]){"lowpass f=1", "highpass f=1", "weight curve=a"}[_i];
    ck_assert_int_eq(pp_plan_parse(chain, &input, NULL, &plan, &error), PP_ERROR_CHAIN);
    ck_assert_ptr_nonnull(strstr(error.message, "needs a rate"));
}
END_TEST

START_TEST(one_tap_past_the_limit_is_refused) {
    char chain[16 + 2 * PP_MAX_FIR_TAPS] = "fir taps=1";
    for (size_t i = 0, at = strlen(chain); i < PP_MAX_FIR_TAPS; i++, at += 2)
        memcpy(chain + at, ",1", sizeof ",1");
    pp_plan *plan = NULL;
    pp_error error;
    ck_assert_int_eq(pp_plan_parse(chain, &stereo, NULL, &plan, &error), PP_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "4096"));
}
END_TEST

/* Values that chain text cannot bring to the builder. */
static const char *misuse(pp_builder *builder, int number) {
    static const double one[3] = {1};
    const pp_wire *in = pp_builder_input(builder);
    pp_fir fir = {.taps = one, .tap_count = 3};
    switch (number) {
    case 0: return pp_add_fir(builder, in, NULL) ? NULL : "null";
    case 1: return pp_add_fir(builder, NULL, &fir) ? NULL : "null";
    case 2: fir.taps = NULL; return pp_add_fir(builder, in, &fir) ? NULL : "taps are null";
    case 3: fir.tap_count = 0; return pp_add_fir(builder, in, &fir) ? NULL : "from 1 to 4096";
    case 4: fir.stride = -1; return pp_add_fir(builder, in, &fir) ? NULL : "stride must";
    case 5: fir.padding = (pp_padding)9; return pp_add_fir(builder, in, &fir) ? NULL : "padding";
    case 6: fir.reserved[3] = 1; return pp_add_fir(builder, in, &fir) ? NULL : "reserved";
    case 7: return pp_add_biquad(builder, in, one, NULL) ? NULL : "null";
    case 8: return pp_add_highpass(builder, in, 100, -1) ? NULL : "q must";
    default: return pp_add_weight(builder, in, (pp_weight_curve)0) ? NULL : "PP_WEIGHT_K";
    }
}

START_TEST(the_builder_names_a_wrong_field) {
    pp_builder *builder = NULL;
    pp_error error;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const char *cause = misuse(builder, _i);
    ck_assert_ptr_nonnull(cause);
    ck_assert_int_ne(pp_builder_status(builder, &error), PP_OK);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
    pp_builder_destroy(builder);
}
END_TEST

START_TEST(taps_are_copied_and_tell_two_filters_apart) {
    pp_builder *builder = NULL;
    pp_plan *plan = NULL;
    double taps[] = {1, 2, 3};
    const pp_fir fir = {.taps = taps, .tap_count = 3, .padding = PP_PADDING_CAUSAL};
    ck_assert_int_eq(pp_builder_create(&(pp_input){.dtype = PP_F32}, NULL, &builder, NULL), PP_OK);
    const pp_wire *first = pp_add_fir(builder, pp_builder_input(builder), &fir);
    taps[0] = 5;
    const pp_wire *second = pp_add_fir(builder, pp_builder_input(builder), &fir);
    taps[0] = taps[1] = taps[2] = NAN;
    ck_assert_int_eq(pp_builder_finish(builder, pp_add_concat(builder, first, second), &plan, NULL),
                     PP_OK);
    struct outcome outcome = run_in_pulses(plan, (float[3]){1}, 3, 1);
    ck_assert_mem_eq(outcome.values, ((float[]){1, 5, 2, 2, 3, 3}), sizeof(float[6]));
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("filter plans");
    TCase *tests = tcase_create("plans");
    tcase_add_test(tests, a_plan_shows_a_fir_as_it_does_a_pool);
    tcase_add_loop_test(tests, a_refusal_points_at_the_word_and_says_what_would_work, 0,
                        COUNT_OF(refusals));
    tcase_add_loop_test(tests, only_filters_in_hertz_need_a_rate, 0, 3);
    tcase_add_test(tests, one_tap_past_the_limit_is_refused);
    tcase_add_loop_test(tests, the_builder_names_a_wrong_field, 0, 10);
    tcase_add_test(tests, taps_are_copied_and_tell_two_filters_apart);
    suite_add_tcase(suite, tests);
    return suite;
}
