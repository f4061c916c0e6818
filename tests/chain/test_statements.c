#include "chain/parsing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const spellings[] = {
    "param g=2; a = abs; a | mul g | sum k=3 s=3",
    "param g=2\na = abs\na | mul g | sum k=3 s=3\n",
    "param g=2\r\na = abs # level\r\n\r\na | mul g | sum k=3 s=3\r\n",
    "param g=2\ra = abs # level\ra | mul g | sum k=3 s=3\r",
    "\xEF\xBB\xBFparam g=2; a = abs; a | mul g | sum k=3 s=3",
    "param g=2;a=abs;a|mul g|sum k=3 s=3#end",
    " ;;\tparam\tg = 2 ;\n\ta\t=\tin | abs;; out_1 = a | mul g | sum  s = 3  k =3 ;",
    "# caf\xC3\xA9; max k=0 | x = y\n# caf\xE9\nparam g=2; abs | mul g | sum k=3 s=3",
};

START_TEST(layout_and_line_endings_change_nothing) {
    check_worked_chain(&(worked_chain){spellings[_i], 2, {16, 30}});
}
END_TEST

/* On 3, -1, 4, 1, -5, 9. */
static const worked_chain statements[] = {
    {"in", 6, {3, -1, 4, 1, -5, 9}},
    {"square; abs", 6, {3, 1, 4, 1, 5, 9}},
    {"a = abs; b = a; square; b", 6, {3, 1, 4, 1, 5, 9}},
    {"a = abs; A = square; A | sub a", 6, {6, 0, 12, 0, 20, 72}},
    {"abs = square; abs", 6, {9, 1, 16, 1, 25, 81}},
    {"abs = square; in | abs", 6, {3, 1, 4, 1, 5, 9}},
    {"abs = abs | add 1", 6, {4, 2, 5, 2, 6, 10}},
    {"max = square; max k=6", 1, {9}},
    {"param abs=2; abs | mul abs", 6, {6, 2, 8, 2, 10, 18}},
    {"e1 = abs; all = e1; sub all", 6, {0, -2, 0, 0, -10, 0}},
};

START_TEST(a_name_alone_is_the_source_and_the_last_statement_the_output) {
    check_worked_chain(&statements[_i]);
}
END_TEST

START_TEST(an_unused_statement_costs_nothing) {
    pp_plan *plain = accepted("abs", &stereo), *more = accepted("x = avg k=1s; abs", &stereo);
    ck_assert_uint_eq(pp_plan_describe(more)->state_bytes, pp_plan_describe(plain)->state_bytes);
    pp_plan_destroy(plain);
    pp_plan_destroy(more);
}
END_TEST

START_TEST(params_keep_their_names_values_and_order) {
    pp_plan *plan = accepted("param low=-1; param high=2.5; clamp max=high min=low", &stereo);
    double value;
    ck_assert_int_eq(pp_plan_find_param(plan, "low"), 0);
    ck_assert_str_eq(pp_plan_param(plan, 1, &value), "high");
    ck_assert_double_eq(value, 2.5);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(text_and_typed_calls_mix) {
    pp_builder *builder;
    pp_plan *plan;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const pp_wire *wire = pp_add_pool(builder, pp_builder_input(builder),
                                      &(pp_pool){.op = PP_POOL_MAX, .stride = {48}});
    ck_assert_int_eq(pp_builder_parse(builder, wire, "a = in | max k=1 s=5ms", &wire, NULL), PP_OK);
    ck_assert_int_eq(pp_builder_parse(builder, wire, "a = concat in", &wire, NULL), PP_OK);
    ck_assert_int_eq(pp_builder_finish(builder, wire, &plan, NULL), PP_OK);
    ck_assert_int_eq(pp_plan_describe(plan)->output.stride, 240);
    ck_assert_int_eq(pp_plan_describe(plan)->output.shape[0], 4);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_builder_that_has_failed_keeps_its_own_error) {
    pp_builder *builder;
    pp_error first, error;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const pp_wire *wire = pp_add_delay(builder, pp_builder_input(builder), -1);
    const pp_status status = pp_builder_status(builder, &first);
    ck_assert_int_ne(status, PP_OK);
    ck_assert_int_eq(pp_builder_parse(builder, wire, "abs", &wire, &error), status);
    ck_assert_str_eq(error.message, first.message);
    pp_builder_destroy(builder);
}
END_TEST

START_TEST(a_builder_keeps_a_failure_of_the_text) {
    pp_builder *builder;
    pp_plan *plan;
    pp_error error;
    const pp_wire *wire;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const pp_wire *in = pp_builder_input(builder);
    ck_assert_int_eq(pp_builder_parse(builder, in, "abs | maxx k=3", &wire, NULL), PP_ERROR_CHAIN);
    ck_assert_ptr_null(pp_add_abs(builder, in));
    ck_assert_int_eq(pp_builder_finish(builder, in, &plan, &error), PP_ERROR_CHAIN);
    ck_assert_ptr_nonnull(strstr(error.message, "maxx"));
    ck_assert_int_eq(error.column, 7);
}
END_TEST

START_TEST(null_arguments_are_refused) {
    pp_plan *plan;
    pp_builder *builder;
    const pp_wire *wire;
    ck_assert_int_eq(pp_plan_parse(NULL, &stereo, NULL, &plan, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_parse("abs", NULL, NULL, &plan, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_parse("abs", &stereo, NULL, NULL, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    const pp_wire *in = pp_builder_input(builder), *number = pp_add_number(builder, 1);
    ck_assert_int_eq(pp_builder_parse(NULL, in, "abs", &wire, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_parse(builder, NULL, "abs", &wire, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_parse(builder, number, "abs", &wire, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_parse(builder, in, NULL, &wire, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_parse(builder, in, "abs", NULL, NULL), PP_ERROR_ARGUMENT);
    pp_builder_destroy(builder);
}
END_TEST

START_TEST(text_may_be_64_kib_and_no_more) {
    char *chain = repeated("abs", " ", PP_MAX_CHAIN_BYTES - 2, "");
    const pp_error error = refused(chain, &stereo);
    ck_assert_int_eq(error.status, PP_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "64 KiB"));
    chain[PP_MAX_CHAIN_BYTES] = '\0';
    pp_plan_destroy(accepted(chain, &stereo));
    free(chain);
}
END_TEST

START_TEST(a_chain_may_have_256_stages_and_no_more) {
    char *most = repeated("", "mul 0.5\t|", PP_MAX_STAGES - 1, "abs");
    char *more = repeated(most, "", 0, "|sqrt");
    pp_plan_destroy(accepted(most, &stereo));
    const pp_error error = refused(more, &stereo);
    ck_assert_int_eq(error.status, PP_ERROR_LIMIT);
    ck_assert_int_eq(error.column, (int)strlen(most) + 2);
    free(most);
    free(more);
}
END_TEST

START_TEST(thousands_of_names_stay_apart) {
    static char chain[PP_MAX_CHAIN_BYTES];
    int used = snprintf(chain, sizeof chain, "n0=max k=1 s=2;n1=max k=1 s=3;");
    for (int i = 2; i < 5000; i++)
        used += snprintf(chain + used, sizeof chain - (size_t)used, "n%d=n%d;", i, i - 2);
    ck_assert_int_eq(output_of(chain, &stereo).stride, 3);
    snprintf(chain + used, sizeof chain - (size_t)used, "n4998");
    ck_assert_int_eq(output_of(chain, &stereo).stride, 2);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("chain statements");
    TCase *tests = tcase_create("statements");
    tcase_add_loop_test(tests, layout_and_line_endings_change_nothing, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, a_name_alone_is_the_source_and_the_last_statement_the_output, 0,
                        COUNT_OF(statements));
    tcase_add_test(tests, an_unused_statement_costs_nothing);
    tcase_add_test(tests, params_keep_their_names_values_and_order);
    tcase_add_test(tests, text_and_typed_calls_mix);
    tcase_add_test(tests, a_builder_that_has_failed_keeps_its_own_error);
    tcase_add_test(tests, a_builder_keeps_a_failure_of_the_text);
    tcase_add_test(tests, null_arguments_are_refused);
    tcase_add_test(tests, text_may_be_64_kib_and_no_more);
    tcase_add_test(tests, a_chain_may_have_256_stages_and_no_more);
    tcase_add_test(tests, thousands_of_names_stay_apart);
    suite_add_tcase(suite, tests);
    return suite;
}
