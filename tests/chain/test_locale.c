#include "chain/parsing.h"

#include <locale.h>

START_TEST(a_decimal_comma_locale_changes_no_number) {
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "decimal_comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_double_eq(number_of("0.891"), 0.891);
    ck_assert_double_eq(number_of("-1234.5e-2"), -12.345);
    ck_assert_int_eq(output_of("max k=1 s=1.5ms", &stereo).stride, 72);
    ck_assert_int_eq(refused("mul 0,5", &stereo).status, PP_ERROR_CHAIN);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("chain locale");
    TCase *tests = tcase_create("locale");
    tcase_add_test(tests, a_decimal_comma_locale_changes_no_number);
    suite_add_tcase(suite, tests);
    return suite;
}
