/* What the planner says of stft, mel and dct, and what it refuses. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>
#include <string.h>

static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 16000};

static pp_stage_info stage_of_kind(const pp_plan *plan, int index, const char *kind) {
    pp_stage_info stage;
    ck_assert_int_eq(pp_plan_stage(plan, index, &stage), PP_OK);
    ck_assert_str_eq(stage.kind, kind);
    ck_assert_int_eq(stage.inputs[0], index - 1);
    return stage;
}

START_TEST(a_plan_shows_the_padding_and_the_history) {
    pp_plan *plan = plan_or_fail("stft n=25ms hop=10ms center | mel", &stereo, NULL);
    const pp_plan_info *info = pp_plan_describe(plan);
    ck_assert_int_eq(info->stage_count, 4);
    ck_assert_int_eq(stage_of_kind(plan, 0, "PulsePad").before, 200);
    ck_assert_int_eq(stage_of_kind(plan, 0, "PulsePad").after, 200);
    ck_assert_int_eq(stage_of_kind(plan, 1, "Delay").overlap, 400 - 160);
    ck_assert_uint_ge(stage_of_kind(plan, 1, "Delay").state_bytes, 399 * info->input.frame_bytes);
    ck_assert_int_eq(stage_of_kind(plan, 2, "Stft").kernel, 400);
    ck_assert_int_eq(stage_of_kind(plan, 2, "Stft").output.shape[0], 201);
    ck_assert_int_eq(stage_of_kind(plan, 3, "Mel").output.shape[0], 128);
    ck_assert_int_eq(stage_of_kind(plan, 1, "Delay").runs_in, 1);
    ck_assert_int_eq(stage_of_kind(plan, 2, "Stft").runs_in, 3);
    ck_assert_int_eq(info->output.shape[1], 2);
    ck_assert_int_eq(info->output.lookahead, 199);
    ck_assert(info->output.rate == 100);
    pp_plan_destroy(plan);

    plan = plan_or_fail("stft n=512 win=400", &stereo, NULL);
    ck_assert_int_eq(stage_of_kind(plan, 0, "Delay").overlap, 512 - 100);
    ck_assert_int_eq(stage_of_kind(plan, 1, "Stft").stride, 100);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(padding_alone_makes_a_spectrum_that_the_flush_has_room_for) {
    pp_plan *plan = plan_or_fail("max k=all | skip n=1 | stft n=4 center", &stereo, NULL);
    struct outcome outcome = run_in_pulses(plan, (float[2]){1, 2}, 1, 1);
    ck_assert_uint_eq(outcome.frames, 1);
    ck_assert_int_ge(pp_plan_flush_room(plan), 1);
    ck_assert_mem_eq(outcome.values, (float[6]){0}, sizeof(float[6]));
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

static const struct {
    const char *chain, *word, *advice;
    pp_status status;
} refusals[] = {
    {"stft", "stft", "n=512", PP_ERROR_CHAIN},
    {"stft n=0", "n=0", "from 1 up", PP_ERROR_CHAIN},
    {"stft n=2097152", "n=2097152", "1048576", PP_ERROR_LIMIT},
    {"stft n=8 win=9", "win=9", "which is 8", PP_ERROR_CHAIN},
    {"stft n=8 win=0", "win=0", "from 1 up", PP_ERROR_CHAIN},
    {"stft n=8 hop=0", "hop=0", "from 1 up", PP_ERROR_CHAIN},
    {"stft n=8 hop=2147483648", "hop=", "2147483647", PP_ERROR_LIMIT},
    {"stft n=8 power=0", "power=0", "above 0", PP_ERROR_CHAIN},
    {"stft n=8 power=nan", "power=nan", "finite", PP_ERROR_CHAIN},
    {"stft n=8 window=han", "window=han", "hamming", PP_ERROR_CHAIN},
    {"cast to=i16 | stft n=8", "stft", "cast to=f32", PP_ERROR_CHAIN},
    {"stft n=8 | stft n=4", "stft n=4", "2 axes", PP_ERROR_CHAIN},
    {"mel", "mel", "stft n=400", PP_ERROR_CHAIN},
    {"stft n=8 | max k=1,2 | mel", "mel", "all the bins", PP_ERROR_CHAIN},
    {"stft n=8 | mel bands=5 | mel htk", "mel htk", "all the bins", PP_ERROR_CHAIN},
    {"stft n=8 | cast to=f64 | mel", "mel", "cast to=f32", PP_ERROR_CHAIN},
    {"stft n=8 | mel bands=0", "bands=0", "from 1 up", PP_ERROR_CHAIN},
    {"stft n=8 | mel bands=1048577", "bands=", "1048576", PP_ERROR_LIMIT},
    {"stft n=8 | mel fmin=8000", "fmin=", "8000 Hz", PP_ERROR_CHAIN},
    {"stft n=8 | mel fmin=-1", "fmin=", "at least 0", PP_ERROR_CHAIN},
    {"stft n=8 | mel fmax=0", "fmax=", "above 0", PP_ERROR_CHAIN},
    {"stft n=8 | mel norm=l2", "norm=", "slaney", PP_ERROR_CHAIN},
    {"stft n=8 align=end", "align=", "start", PP_ERROR_CHAIN},
    {"stft n=8 align=start center", "center", "remove one", PP_ERROR_CHAIN},
    {"stft n=8 preemph=97", "preemph=", "0.97", PP_ERROR_CHAIN},
    {"stft n=8 preemph=nan", "preemph=", "0.97", PP_ERROR_CHAIN},
    {"stft n=8 | mel kaldi htk", "htk", "keep one", PP_ERROR_CHAIN},
    {"stft n=8 | mel kaldi norm=slaney", "norm=", "height of 1", PP_ERROR_CHAIN},
    {"dct n=3", "n=3", "from 1 to 2", PP_ERROR_CHAIN},
    {"dct n=0", "n=0", "from 1 up", PP_ERROR_CHAIN},
    {"dct lifter=-1", "lifter=", "not negative", PP_ERROR_CHAIN},
    {"dct lifter=inf", "lifter=", "finite", PP_ERROR_CHAIN},
    {"cast to=u8 | dct", "dct", "cast to=f32", PP_ERROR_CHAIN},
    {"stft n=8192 | dct", "dct", "n=4095 or less", PP_ERROR_LIMIT},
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

START_TEST(only_mel_needs_a_rate) {
    const pp_input input = {.dtype = PP_F32};
    pp_plan *plan = NULL;
    pp_error error;
    pp_plan_destroy(plan_or_fail("stft n=8", &input, NULL));
    ck_assert_int_eq(pp_plan_parse("stft n=8 | mel", &input, NULL, &plan, &error), PP_ERROR_CHAIN);
    ck_assert_ptr_nonnull(strstr(error.message, "needs a rate"));
}
END_TEST

START_TEST(dct_needs_a_frame_axis_that_is_not_too_long) {
    const pp_input scalars = {.dtype = PP_F32};
    const pp_input huge = {.dtype = PP_F32, .rank = 1, .shape = {PP_MAX_DCT_WEIGHTS + 1}};
    pp_plan *plan = NULL;
    pp_error error;
    ck_assert_int_eq(pp_plan_parse("dct", &scalars, NULL, &plan, &error), PP_ERROR_CHAIN);
    ck_assert_ptr_nonnull(strstr(error.message, "scalars"));
    ck_assert_int_eq(pp_plan_parse("dct n=1", &huge, NULL, &plan, &error), PP_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "slice or pool"));
}
END_TEST

/* Values that chain text cannot bring to the builder. */
static const struct {
    const pp_stft *stft;
    const pp_mel *mel;
    const char *cause;
} misuses[] = {
    {NULL, &(const pp_mel){0}, "null"},
    {&(const pp_stft){0}, &(const pp_mel){0}, "n must"},
    {&(const pp_stft){.n = 8, .win = -1}, &(const pp_mel){0}, "win must"},
    {&(const pp_stft){.n = 8, .hop = -1}, &(const pp_mel){0}, "hop must"},
    {&(const pp_stft){.n = 8, .power = -1}, &(const pp_mel){0}, "power must"},
    {&(const pp_stft){.n = 8, .window = (pp_stft_window)4}, &(const pp_mel){0}, "window is"},
    {&(const pp_stft){.n = 8, .align = (pp_stft_align)2}, &(const pp_mel){0}, "align is"},
    {&(const pp_stft){.n = 8, .reserved = {1}}, &(const pp_mel){0}, "reserved"},
    {&(const pp_stft){.n = 8}, NULL, "null"},
    {&(const pp_stft){.n = 8}, &(const pp_mel){.bands = -1}, "bands must"},
    {&(const pp_stft){.n = 8}, &(const pp_mel){.fmax = NAN}, "fmax must"},
    {&(const pp_stft){.n = 8}, &(const pp_mel){.norm = (pp_mel_norm)2}, "norm is"},
    {&(const pp_stft){.n = 8}, &(const pp_mel){.reserved = {[2] = 1}}, "reserved"},
};

START_TEST(the_builder_names_a_wrong_field) {
    pp_builder *builder = NULL;
    pp_error error;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const pp_wire *bins = pp_add_stft(builder, pp_builder_input(builder), misuses[_i].stft);
    ck_assert_ptr_null(pp_add_mel(builder, bins, misuses[_i].mel));
    ck_assert_int_ne(pp_builder_status(builder, &error), PP_OK);
    ck_assert_msg(strstr(error.message, misuses[_i].cause), "%s", error.message);
    pp_builder_destroy(builder);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral plans");
    TCase *tests = tcase_create("plans");
    tcase_add_test(tests, a_plan_shows_the_padding_and_the_history);
    tcase_add_test(tests, padding_alone_makes_a_spectrum_that_the_flush_has_room_for);
    tcase_add_loop_test(tests, a_refusal_points_at_the_word_and_says_what_would_work, 0,
                        COUNT_OF(refusals));
    tcase_add_test(tests, only_mel_needs_a_rate);
    tcase_add_test(tests, dct_needs_a_frame_axis_that_is_not_too_long);
    tcase_add_loop_test(tests, the_builder_names_a_wrong_field, 0, COUNT_OF(misuses));
    suite_add_tcase(suite, tests);
    return suite;
}
