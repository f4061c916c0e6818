/* A build without PULSEPOOL_SPECTRAL. */
#include "support/running.h"

#include <string.h>

static const char *const chains[] = {"abs | stft n=400", "abs | mel bands=80", "abs | dct"};

START_TEST(a_spectral_stage_says_how_to_get_it) {
    const pp_input input = {.dtype = PP_F32, .rate = 16000};
    pp_plan *plan = NULL;
    pp_error error;
    ck_assert_int_eq(pp_plan_parse(chains[_i], &input, NULL, &plan, &error), PP_ERROR_UNSUPPORTED);
    ck_assert_int_eq(error.column, 7);
    ck_assert_ptr_nonnull(strstr(error.message, "-DPULSEPOOL_SPECTRAL=ON"));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral absent");
    TCase *tests = tcase_create("absent");
    tcase_add_loop_test(tests, a_spectral_stage_says_how_to_get_it, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
