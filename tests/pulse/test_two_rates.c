/* What `repeat` costs. The property tests hold its values and its timing to the oracle. */
#include "oracle/dice.h"
#include "support/running.h"

#include <string.h>

static const pp_input video = {
    .dtype = PP_U8, .rank = 2, .shape = {360, 640}, .rate = 30, .pulse = 1};

/* Against the same slow stream with no repeat. Each join would otherwise hold seconds of repeats.
 */
static const char *const readers[] = {
    "still = avg k=1s s=1s | delay n=5 | repeat; absdiff still",
    "still = avg k=1s s=1s | delay n=5 | repeat; still | sub in",
    "param p=1; avg k=1s s=1s | delay n=5 | repeat | add p",
    "avg k=1s s=1s | delay n=5 | repeat",
};

START_TEST(repeated_frames_are_not_stored) {
    enum { SLOW_FRAMES = 5 + 2 };
    const pp_options clocked = {.clocked = true};
    pp_plan *plan = plan_or_fail(readers[_i], &video, &clocked);
    pp_plan *slow = plan_or_fail("avg k=1s s=1s", &video, &clocked);
    const size_t frame_bytes = pp_plan_describe(plan)->input.frame_bytes;
    ck_assert_uint_lt(pp_plan_describe(plan)->history_bytes,
                      pp_plan_describe(slow)->history_bytes + (SLOW_FRAMES + 1) * frame_bytes);
    ck_assert_int_eq(pp_plan_describe(plan)->delay, 0);
    pp_plan_destroy(plan);
    pp_plan_destroy(slow);
}
END_TEST

START_TEST(a_count_that_does_not_divide_the_stride_is_refused) {
    pp_plan *plan;
    pp_error error;
    ck_assert_int_eq(pp_plan_parse("max k=6 s=6 | repeat n=4", &video, NULL, &plan, &error),
                     PP_ERROR_CHAIN);
    ck_assert_msg(strstr(error.message, "total stride here, which is 6"), "%s", error.message);
    ck_assert_str_eq(error.argument, "n");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("two rates");
    TCase *tcase = tcase_create("two rates");
    tcase_add_loop_test(tcase, repeated_frames_are_not_stored, 0, COUNT_OF(readers));
    tcase_add_test(tcase, a_count_that_does_not_divide_the_stride_is_refused);
    suite_add_tcase(suite, tcase);
    return suite;
}
