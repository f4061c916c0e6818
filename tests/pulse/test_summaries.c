/* Plans that read their input more than once: their counts of passes, and their misuse. The
 * property tests hold their values to the oracle. */
#include "oracle/dice.h"
#include "support/running.h"

#include <stdio.h>
#include <string.h>

static const pp_input scalars = {.dtype = PP_F32};
static const pp_options rewinding = {.can_rewind = true};
static const char normalise[] = "peak = abs | max k=all; div peak";

static const struct {
    const char *chain;
    int64_t passes;
} pass_counts[] = {
    {"max k=all", 1},
    {"low = min k=4 s=4 | max k=all; max k=all | sub low", 1},
    {"top = max k=all; unused = div top; abs", 1},
    {normalise, 2},
    {"m = avg k=all; s = std k=all; sub m | div s", 2},
    {"m = avg k=all; s = absdiff m | avg k=all; div s", 3},
    {"top = max k=all; output scaled = div top; abs", 2},
};

START_TEST(a_plan_takes_the_fewest_passes) {
    pp_plan *plan = plan_or_fail(pass_counts[_i].chain, &scalars, &rewinding);
    ck_assert_int_eq(pp_plan_describe(plan)->passes, pass_counts[_i].passes);
    pp_plan_destroy(plan);
}
END_TEST

static void assert_refused(const char *chain, const pp_options *options, const char *cause) {
    pp_plan *plan;
    pp_error error;
    ck_assert_int_ne(pp_plan_parse(chain, &scalars, options, &plan, &error), PP_OK);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
}

START_TEST(a_summary_needs_a_caller_who_can_rewind) {
    assert_refused(normalise, NULL, "read the input twice");
    assert_refused(normalise, &(pp_options){.can_rewind = true, .clocked = true}, "no clock");
    assert_refused("max k=all | div in", &rewinding, "swap the sides");
    assert_refused("two = max k=all | pad after=1; div two", &rewinding, "only at the end");
}
END_TEST

START_TEST(the_passes_have_a_limit) {
    char chain[4096] = "x0 = in";
    for (int i = 1; i <= 32; i++) {
        if (i == 32) pp_plan_destroy(plan_or_fail(chain, &scalars, &rewinding));
        const size_t used = strlen(chain);
        snprintf(chain + used, sizeof chain - used, ";m%d = x%d | max k=all; x%d = sub m%d", i,
                 i - 1, i, i);
    }
    assert_refused(chain, &rewinding, "32 times at most");
}
END_TEST

START_TEST(each_pass_must_bring_the_same_length) {
    const float in[] = {1, -4, 2, 8};
    float out[4];
    size_t produced;
    pp_plan *plan = plan_or_fail(normalise, &scalars, &rewinding);
    pp_stream *stream = stream_or_fail(plan);
    ck_assert_int_eq(pp_stream_push(stream, in, 3, NULL, 0, &produced), PP_OK);
    ck_assert_int_eq(pp_stream_flush(stream, out, 4, &produced), PP_ERROR_PASSES);
    ck_assert_int_eq(pp_stream_rewind(stream), PP_OK);
    ck_assert_int_eq(pp_stream_push(stream, in, 4, out, 4, &produced), PP_ERROR_LENGTH);
    ck_assert_int_eq(pp_stream_push(stream, in, 2, out, 4, &produced), PP_OK);
    ck_assert_int_eq(pp_stream_flush(stream, out, 4, &produced), PP_ERROR_LENGTH);
    ck_assert_int_eq(pp_stream_push(stream, in + 2, 1, out + 2, 2, &produced), PP_OK);
    ck_assert_int_eq(pp_stream_rewind(stream), PP_ERROR_PASSES);
    ck_assert_int_eq(pp_stream_flush(stream, out + 3, 1, &produced), PP_OK);
    ck_assert_mem_eq(out, ((float[]){0.25F, -1, 0.5F}), 3 * sizeof *out);
    ck_assert_int_eq(pp_stream_rewind(NULL), PP_ERROR_ARGUMENT);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* The padding comes only at the flush, so its partner's first frames must have waited till then. */
START_TEST(a_summary_with_no_frame_leaves_only_the_padding) {
    enum { FRAMES = 5000, PADDING = 3000 };
    static float in[FRAMES], out[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        in[i] = (float)i;
    pp_plan *plan = plan_or_fail(
        "none = skip n=9999 | max k=all; mul none | pad after=3000 | add in", &scalars, &rewinding);
    pp_stream *stream = stream_or_fail(plan);
    size_t produced;
    for (int pass = 0; pass < 2; pass++) {
        ck_assert_int_eq(pp_stream_push(stream, in, FRAMES, out, FRAMES, &produced), PP_OK);
        ck_assert_uint_eq(produced, 0);
        ck_assert_int_eq(pp_stream_rewind(stream), pass ? PP_ERROR_PASSES : PP_OK);
    }
    ck_assert_int_eq(pp_stream_flush(stream, out, FRAMES, &produced), PP_OK);
    ck_assert_uint_eq(produced, PADDING);
    ck_assert_mem_eq(out, in, PADDING * sizeof *in);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* One summary comes many blocks of padding after the other. */
START_TEST(two_summaries_and_a_param_meet_in_one_stage) {
    const char *chain =
        _i ? "param p=1; late = pad after=2000 | max k=all; sum k=all | where late else=p"
           : "param p=1; soon = max k=all; pad after=2000 | sum k=all | where soon else=p";
    pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = PP_F32, .pulse = 1}, NULL);
    struct outcome outcome = run_in_pulses(plan, (float[]){1, 2, 4}, 3, 1);
    ck_assert_uint_eq(outcome.frames, 1);
    ck_assert_float_eq(*(float *)outcome.values, 7);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(the_state_does_not_grow_with_the_length) {
    pp_input long_input = {.dtype = PP_F32, .has_length = true, .length = INT64_C(1) << 40};
    pp_plan *plan = plan_or_fail(normalise, &long_input, &rewinding);
    ck_assert_uint_lt(pp_plan_describe(plan)->state_bytes, 65536);
    ck_assert_int_eq(pp_plan_describe(plan)->output.length, long_input.length);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("summaries");
    TCase *tcase = tcase_create("summaries");
    tcase_add_loop_test(tcase, a_plan_takes_the_fewest_passes, 0, COUNT_OF(pass_counts));
    tcase_add_test(tcase, a_summary_needs_a_caller_who_can_rewind);
    tcase_add_test(tcase, the_passes_have_a_limit);
    tcase_add_test(tcase, each_pass_must_bring_the_same_length);
    tcase_add_test(tcase, a_summary_with_no_frame_leaves_only_the_padding);
    tcase_add_loop_test(tcase, two_summaries_and_a_param_meet_in_one_stage, 0, 2);
    tcase_add_test(tcase, the_state_does_not_grow_with_the_length);
    suite_add_tcase(suite, tcase);
    return suite;
}
