/* The frequency of each cell of a result. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>
#include <pulsepool/frequency.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CELLS = 40 };

/* The bins of `stft n=16` are 1 kHz apart. */
static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 16000};

static const struct {
    const char *chain;
    size_t count;
    double kilohertz[MOST_CELLS];
} spectra[] = {
    {"stft n=16", 9, {0, 1, 2, 3, 4, 5, 6, 7, 8}},
    {"mono | stft n=5", 3, {0, 3.2, 6.4}},
    {"max k=1 s=2 | stft n=4 | db | avg k=3 skipnan | median k=3", 3, {0, 2, 4}},
    {"stft n=16 | slice axis=1 from=2 to=5", 3, {2, 3, 4}},
    {"stft n=16 | max k=1,3 s=1,3 indices", 3, {1, 4, 7}},
    {"stft n=4 | slice from=1 | pad before=2 | fir taps=1,2", 3, {0, 4, 8}},
    {"stft n=16 | max k=2,3,2 s=2,3", 3, {1, 4, 7}},
    {"stft n=16 | avg k=1,2 s=1,4 d=1,3", 2, {1.5, 5.5}},
    {"stft n=16 | median k=3,2 s=1,3", 3, {0.5, 3.5, 6.5}},
    {"stft n=16 | quantile q=0.2 k=3,1 s=1,4", 3, {0, 4, 8}},
    {"stft n=4 | avg k=1,3 pad=same skipnan", 3, {0, 4, 8}},
    {"stft n=16 | slice axis=1 from=2 to=4 | pad axis=1 before=1 after=1", 4, {NAN, 2, 3, NAN}},
    {"a = stft n=4; a | pad axis=1 before=1 after=1 mode=edge | median k=1,3 | div a",
     3,
     {0, 4, 8}},
    {"a = stft n=4; top = a | max k=1,all; top | sub a", 3, {0, 4, 8}},
    {"a = stft n=4; b = stft n=4 window=rect; a | concat b", 3, {0, 4, 8}},
    {"a = stft n=4; top = a | max k=all; a | div top | label names=l,r", 3, {0, 4, 8}},
    {"a = stft n=16; b = a | gt 1; a | where b | slice axis=1 from=8", 1, {8}},
    {"stft n=4 | where 1", 3, {0, 4, 8}},
    {"a = stft n=4; small = a | abs | lt 10; a | where small", 3, {0, 4, 8}},
    {"a = stft n=4; top = a | max k=all; a | max k=1,all | sub top", 3, {0, 4, 8}},
    /* Slaney's scale is linear below 1 kHz. */
    {"stft n=64 | mel bands=3 fmin=100 fmax=900", 3, {0.3, 0.5, 0.7}},
    {"stft n=64 | sqrt | mel bands=4 fmax=1000 | avg k=1,2 s=1,2", 2, {0.3, 0.7}},
    {"stft n=64 | mel bands=1 fmax=2100 htk", 1, {0.7}},
    {"stft n=64 | mel bands=2 fmax=4900 kaldi", 2, {0.7, 2.1}},
};

START_TEST(cells_keep_their_frequencies_through_the_chain) {
    const pp_options options = {.can_rewind = 1};
    pp_plan *plan = plan_or_fail(spectra[_i].chain, &stereo, &options);
    double hertz[MOST_CELLS];
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, NULL, 0), PP_OK);
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, hertz, spectra[_i].count), PP_OK);
    for (size_t cell = 0; cell < spectra[_i].count; cell++) {
        if (isnan(spectra[_i].kilohertz[cell]))
            ck_assert_double_nan(hertz[cell]);
        else
            ck_assert_double_eq_tol(hertz[cell], 1000 * spectra[_i].kilohertz[cell], 1e-6);
    }
    pp_plan_destroy(plan);
}
END_TEST

static const char *const others[] = {
    "in",
    "abs | max k=4",
    "stft n=16 | dct",
    "stft n=16 | max k=1,all",
    "stft n=16 | fir axis=1 taps=1,0,0 pad=causal",
    "a = stft n=16; a | concat a axis=1",
    "a = stft n=16; b = a | dct; a | add b",
    "a = stft n=16; b = a | mel bands=9; a | add b",
    "a = stft n=16; b = a | slice axis=1 to=8; a | slice axis=1 from=1 | sub b",
    "a = stft n=16 | mel bands=4; stft n=16 | mel bands=4 htk | sub a",
    "a = stft n=16 hop=4; stft n=32 hop=4 | slice axis=1 to=9 | add a",
    "stft n=16 | dct | mel bands=4",
    "where 1",
    "a = stft n=16; top = a | mel bands=9 | max k=all; a | div top",
};

START_TEST(an_axis_that_is_no_spectrum_has_none) {
    pp_plan *plan = plan_or_fail(others[_i], &stereo, &(pp_options){.can_rewind = 1});
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, NULL, 0), PP_ERROR_CHAIN);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(hertz_need_a_rate) {
    pp_plan *plan = plan_or_fail("stft n=16", &(pp_input){.dtype = PP_F32}, NULL);
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, NULL, 0), PP_ERROR_CHAIN);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(each_output_has_its_own_and_the_count_must_fit) {
    const pp_options clocked = {.clocked = true};
    pp_plan *plan = plan_or_fail("output bins = stft n=4; bins | dct", &stereo, &clocked);
    double hertz[3];
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, hertz, 3), PP_ERROR_CHAIN);
    ck_assert_int_eq(pp_plan_frequencies(plan, 1, hertz, 3), PP_OK);
    ck_assert_double_eq(hertz[2], 8000);
    ck_assert_int_eq(pp_plan_frequencies(plan, 1, hertz, 2), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_frequencies(plan, 1, NULL, 3), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_frequencies(plan, 2, hertz, 3), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_frequencies(NULL, 0, hertz, 3), PP_ERROR_ARGUMENT);
    pp_plan_destroy(plan);
}
END_TEST

/* A walk back from the output would take 2^80 paths. */
START_TEST(many_joins_are_each_visited_once) {
    char chain[4096] = "a0 = stft n=4";
    for (int i = 0; i < 80; i++) {
        const size_t used = strlen(chain);
        snprintf(chain + used, sizeof chain - used, "; a%d = a%d | add a%d", i + 1, i, i);
    }
    pp_plan *plan = plan_or_fail(chain, &stereo, NULL);
    ck_assert_int_eq(pp_plan_frequencies(plan, 0, NULL, 0), PP_OK);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("frequencies");
    TCase *tests = tcase_create("frequencies");
    tcase_add_loop_test(tests, cells_keep_their_frequencies_through_the_chain, 0,
                        COUNT_OF(spectra));
    tcase_add_loop_test(tests, an_axis_that_is_no_spectrum_has_none, 0, COUNT_OF(others));
    tcase_add_test(tests, hertz_need_a_rate);
    tcase_add_test(tests, each_output_has_its_own_and_the_count_must_fit);
    tcase_add_test(tests, many_joins_are_each_visited_once);
    suite_add_tcase(suite, tests);
    return suite;
}
