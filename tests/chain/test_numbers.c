#include "chain/parsing.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *text;
    double value;
} numbers[] = {
    {"0", 0},
    {"-0", -0.0},
    {"+7", 7},
    {"007.50", 7.5},
    {".5", 0.5},
    {"5.", 5},
    {"-0.1", -0.1},
    {"1e-10", 1e-10},
    {"1.5E+3", 1500},
    {"0e999999999999999999999", 0},
    {"1e-999999999999999999999", 0},
    {"1.7976931348623157e308", DBL_MAX},
    {"4.9406564584124654e-324", DBL_TRUE_MIN},
    {"inf", INFINITY},
    {"-inf", -INFINITY},
};

START_TEST(a_number_is_the_nearest_double) {
    const double value = number_of(numbers[_i].text);
    ck_assert_mem_eq(&value, &numbers[_i].value, sizeof value);
}
END_TEST

START_TEST(a_printed_double_reads_back_the_same) {
    uint64_t bits = 20240229;
    printf("seed %llu\n", (unsigned long long)bits);
    for (int i = 0; i < 1000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double value;
        memcpy(&value, &bits, sizeof value);
        if (isnan(value)) continue;
        char text[1500];
        snprintf(text, sizeof text, i % 2 ? "%.17g" : "%.1100f", value);
        ck_assert_msg(number_of(text) == value, "%s", text);
    }
}
END_TEST

START_TEST(a_far_digit_breaks_a_tie) {
    char *tie = repeated("9007199254740993.", "0", 5000, "");
    char *above = repeated(tie, "", 0, "1");
    ck_assert_double_eq(number_of(tie), 9007199254740992.0);
    ck_assert_double_eq(number_of(above), 9007199254740994.0);
    free(tie);
    free(above);
}
END_TEST

START_TEST(what_is_not_a_decimal_is_refused) {
    static const char *const words[] = {".",  "-",     "1e",  "1e+", "e5.",  "1.2.3", "0x10",
                                        "1f", "1_000", "--1", "1,5", "10ms", "1e999", "Infinity"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        char chain[40];
        snprintf(chain, sizeof chain, "pow p=%s", words[i]);
        ck_assert_int_eq(refused(chain, &stereo).column, 5);
    }
}
END_TEST

START_TEST(a_64_bit_operand_is_used_as_written) {
    const uint64_t large[] = {9007199254740992, 9007199254740993, UINT64_MAX - 1, UINT64_MAX};
    const int64_t small[] = {INT64_MIN, INT64_MIN + 1};
    uint64_t out[MOST_CELLS];
    run_chain("eq 9007199254740993", &(pp_input){.dtype = PP_U64}, large, 4, out);
    ck_assert_mem_eq(out, ((uint64_t[]){0, 1, 0, 0}), sizeof large);
    run_chain("eq 18446744073709551615.0", &(pp_input){.dtype = PP_U64}, large, 4, out);
    ck_assert_mem_eq(out, ((uint64_t[]){0, 0, 0, 1}), sizeof large);
    run_chain("ge -9223372036854775807", &(pp_input){.dtype = PP_I64}, small, 2, out);
    ck_assert_mem_eq(out, ((uint64_t[]){0, 1}), sizeof small);
}
END_TEST

static const struct {
    const char *chain;
    double rate;
    int64_t rate_divisor, stride;
} durations[] = {
    {"max k=1 s=1.5s", 48000, 0, 72000},
    {"max k=1 s=.25ms", 48000, 0, 12},
    {"max k=1 s=250us", 48000, 0, 12},
    {"max k=1 s=1.75min", 10, 0, 1050},
    {"max k=1 s=.99h", 1, 0, 3564},
    {"max k=1 s=0.00125h", 1, 0, 5}, /* 4.5 */
    {"max k=1 s=1e-3s", 48000, 0, 48},
    {"max k=1 s=175ms", 44100, 0, 7718}, /* 7717.5, which doubles put just below the half */
    {"max k=1 s=0.174999999999999999s", 44100, 0, 7717},
    {"max k=1 s=175.00000000000000000000000ms", 44100, 0, 7718},
    {"max k=1 s=50.05ms", 30000, 1001, 2}, /* 1.5 */
    {"max k=1 s=3 | max k=1 s=0.5s", 9, 0, 6},
    {"slow = max k=1 s=4; max k=1 s=1s", 8, 0, 8},
};

START_TEST(a_duration_is_the_nearest_count_at_its_own_rate) {
    const pp_input input = {
        .dtype = PP_F32, .rate = durations[_i].rate, .rate_divisor = durations[_i].rate_divisor};
    ck_assert_int_eq(output_of(durations[_i].chain, &input).stride, durations[_i].stride);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("chain numbers");
    TCase *tests = tcase_create("numbers");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_number_is_the_nearest_double, 0, COUNT_OF(numbers));
    tcase_add_test(tests, a_printed_double_reads_back_the_same);
    tcase_add_test(tests, a_far_digit_breaks_a_tie);
    tcase_add_test(tests, what_is_not_a_decimal_is_refused);
    tcase_add_test(tests, a_64_bit_operand_is_used_as_written);
    tcase_add_loop_test(tests, a_duration_is_the_nearest_count_at_its_own_rate, 0,
                        COUNT_OF(durations));
    suite_add_tcase(suite, tests);
    return suite;
}
