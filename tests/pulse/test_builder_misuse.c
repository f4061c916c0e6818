/* A caller's mistake with a builder or a plan gives a status, and a message that says why. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>

static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}};

static pp_builder *builder_for(const pp_input *input) {
    pp_builder *builder = NULL;
    ck_assert_int_eq(pp_builder_create(input, NULL, &builder, NULL), PP_OK);
    return builder;
}

static pp_error finish_in_vain(pp_builder *builder, const pp_wire *output) {
    pp_plan *plan = NULL;
    pp_error error = {0};
    pp_status status = pp_builder_finish(builder, output, &plan, &error);
    ck_assert_int_ne(status, PP_OK);
    ck_assert_int_eq(error.status, status);
    ck_assert_str_ne(error.message, "");
    ck_assert_ptr_null(plan);
    return error;
}

static const pp_input wrong_inputs[] = {
    {.rank = 0},
    {.dtype = (pp_dtype)12},
    {PP_F32, .rank = -1},
    {PP_F32, .rank = PP_MAX_RANK + 1, .shape = {1, 1, 1, 1, 1, 1, 1}},
    {PP_F32, .rank = 1, .shape = {0}},
    {PP_F32, .rank = 2, .shape = {-2, -2}},
    {PP_F32, .rate = -1},
    {PP_F32, .rate = NAN},
    {PP_F32, .rate = INFINITY},
    {PP_F32, .rate = 30000, .rate_divisor = -1},
    {PP_F32, .pulse = -1},
    {PP_F32, .has_length = true, .length = -1},
    {PP_F32, .length = 100},
    {PP_F32, .shape = {2}},
    {PP_F32, .rank = 1, .shape = {4, 3}},
};

START_TEST(an_input_that_means_nothing_is_refused) {
    pp_builder *builder = NULL;
    pp_error error = {0};
    ck_assert_int_ne(pp_builder_create(&wrong_inputs[_i], NULL, &builder, &error), PP_OK);
    ck_assert_str_ne(error.message, "");
    ck_assert_ptr_null(builder);
}
END_TEST

START_TEST(null_pointers_and_unknown_options_are_refused) {
    static char memory[1 << 14];
    pp_builder *builder = NULL;
    pp_plan *plan = NULL;
    ck_assert_int_eq(pp_builder_create(NULL, NULL, &builder, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, NULL, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_create(&stereo, &(pp_options){.isa = (pp_isa)7}, &builder, NULL),
                     PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_init(NULL, sizeof memory, &stereo, NULL, &builder, NULL),
                     PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_init(memory, sizeof memory, NULL, NULL, &builder, NULL),
                     PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_init(memory, sizeof memory, &stereo, NULL, NULL, NULL),
                     PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_builder_status(NULL, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(finish_in_vain(NULL, NULL).status, PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_parse(NULL, &stereo, NULL, &plan, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_parse("abs", NULL, NULL, &plan, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_parse("abs", &stereo, NULL, NULL, NULL), PP_ERROR_ARGUMENT);
    builder = builder_for(&stereo);
    ck_assert_int_eq(pp_builder_finish(builder, pp_builder_input(builder), NULL, NULL),
                     PP_ERROR_ARGUMENT);
    pp_builder_destroy(NULL);
}
END_TEST

enum { STAGE_CALLS = 17 };

static const pp_wire *add_stage(int which, pp_builder *builder, const pp_wire *source) {
    switch (which) {
    case 0: return pp_add_pool(builder, source, &(pp_pool){.op = PP_POOL_MAX, .kernel = {2}});
    case 1: return pp_add_pad(builder, source, &(pp_pad){.before = 1});
    case 2: return pp_add_delay(builder, source, 1);
    case 3: return pp_add_skip(builder, source, 1);
    case 4: return pp_add_abs(builder, source);
    case 5: return pp_add_square(builder, source);
    case 6: return pp_add_sqrt(builder, source);
    case 7: return pp_add_pow(builder, source, 3);
    case 8: return pp_add_log(builder, source, 1);
    case 9: return pp_add_db(builder, source, 1, false);
    case 10: return pp_add_clamp(builder, source, pp_add_number(builder, 0), NULL);
    case 11: return pp_add_cast(builder, source, PP_U8);
    case 12: return pp_add_slice(builder, source, 0, 1);
    case 13: return pp_add_join(builder, source, PP_JOIN_ADD, pp_builder_input(builder));
    case 14: return pp_add_concat(builder, source, pp_builder_input(builder));
    case 15: return pp_add_smooth(builder, source, 0.5, 0.5, 0);
    default: return pp_add_decay(builder, source, 0.5);
    }
}

START_TEST(a_stage_needs_a_builder_and_a_stream_of_that_builder) {
    pp_builder *other = builder_for(&stereo);
    ck_assert_ptr_nonnull(add_stage(_i, other, pp_builder_input(other)));
    ck_assert_ptr_null(add_stage(_i, NULL, pp_builder_input(other)));
    for (int mistake = 0; mistake < 3; mistake++) {
        pp_builder *builder = builder_for(&stereo);
        const pp_wire *sources[] = {NULL, pp_add_number(builder, 1), pp_builder_input(other)};
        ck_assert_ptr_null(add_stage(_i, builder, sources[mistake]));
        finish_in_vain(builder, NULL);
    }
    pp_builder_destroy(other);
}
END_TEST

START_TEST(the_first_failure_is_the_one_reported) {
    pp_builder *builder = builder_for(&stereo);
    const pp_wire *in = pp_builder_input(builder);
    ck_assert_ptr_null(pp_add_pool(builder, in, &(pp_pool){.op = PP_POOL_MAX, .kernel = {1, 3}}));
    ck_assert_ptr_null(add_stage(_i, builder, in));
    ck_assert_int_eq(pp_builder_status(builder, NULL), PP_ERROR_CHAIN);
    pp_error error = finish_in_vain(builder, in);
    ck_assert_pstr_eq(error.argument, "kernel");
}
END_TEST

static const pp_pool wrong_pools[] = {
    {.kernel = {2}},
    {.op = (pp_pool_op)(PP_POOL_STD + 1), .kernel = {2}},
    {PP_POOL_MEDIAN, .kernel = {2}, .q = 0.3},
    {PP_POOL_QUANTILE, .kernel = {2}, .q = -0.1},
    {PP_POOL_AVG, .kernel = {2}, .ddof = 1},
    {PP_POOL_VAR, .kernel = {2}, .ddof = -1},
    {PP_POOL_MAX, .kernel = {2}, .min_count = -2},
    {PP_POOL_MAX, .kernel = {-2}},
    {PP_POOL_MAX, .kernel = {INT64_MAX}, .dilation = {INT64_MAX}},
    {PP_POOL_MAX, .kernel = {2}, .stride = {-1}},
    {PP_POOL_MAX, .kernel = {2}, .dilation = {INT64_MIN}},
    {PP_POOL_MAX, .kernel = {2, 1, 2}},
    {PP_POOL_MAX, .kernel = {2}, .before = {-1}},
    {PP_POOL_MAX, .kernel = {2}, .after = {2}},
    {PP_POOL_MAX, .kernel = {2}, .padding = {(pp_padding)4}},
    {PP_POOL_MAX, .kernel = {2}, .include_pad = true},
    {PP_POOL_MAX, .kernel = {PP_ALL}, .stride = {2}},
    {PP_POOL_MAX, .kernel = {PP_ALL}, .dilation = {2}},
    {PP_POOL_MAX, .kernel = {PP_ALL}, .before = {1}},
    {PP_POOL_MAX, .kernel = {1, PP_ALL}, .padding = {0, PP_PADDING_CAUSAL}},
    {PP_POOL_AVG, .kernel = {PP_ALL}, .padding = {PP_PADDING_CAUSAL}, .include_pad = true},
    {PP_POOL_AVG, .kernel = {2}, .indices = true},
    {PP_POOL_LP, .kernel = {2}, .p = -1},
    {PP_POOL_LP, .kernel = {2}, .p = INFINITY},
    {PP_POOL_LP, .kernel = {2}, .p = NAN},
};

START_TEST(a_pool_that_means_nothing_is_refused) {
    pp_builder *builder = builder_for(&stereo);
    finish_in_vain(builder, pp_add_pool(builder, pp_builder_input(builder), &wrong_pools[_i]));
}
END_TEST

enum { WRONG_CALLS = 22 };

static const pp_wire *make_wrong_call(int which, pp_builder *builder, const pp_wire *in) {
    switch (which) {
    case 0: return pp_add_pool(builder, in, NULL);
    case 1: return pp_add_pad(builder, in, NULL);
    case 2: return pp_add_pad(builder, in, &(pp_pad){.after = -1});
    case 3: return pp_add_pad(builder, in, &(pp_pad){.before = 1, .mode = (pp_pad_mode)4});
    case 4: return pp_add_delay(builder, in, -1);
    case 5: return pp_add_skip(builder, in, -1);
    case 6: return pp_add_delay(builder, in, INT64_MAX);
    case 7: return pp_add_cast(builder, in, (pp_dtype)0);
    case 8: return pp_add_slice(builder, in, 1, 1);
    case 9: return pp_add_slice(builder, in, -1, 1);
    case 10: return pp_add_join(builder, in, (pp_join_op)0, in);
    case 11: return pp_add_join(builder, in, PP_JOIN_ADD, NULL);
    case 12: return pp_add_join(builder, in, PP_JOIN_ADD, pp_add_cast(builder, in, PP_F64));
    case 13: return pp_add_join(builder, in, PP_JOIN_ADD, pp_add_concat(builder, in, in));
    case 14: return pp_add_concat(builder, in, pp_add_number(builder, 1));
    case 15: return pp_add_clamp(builder, in, in, NULL);
    case 16: return pp_add_smooth(builder, in, 0.5, 1.5, 0);
    case 17: return pp_add_decay(builder, in, NAN);
    case 18: return pp_add_decay(builder, pp_add_cast(builder, in, PP_F16), 0.5);
    case 19: return pp_add_join(builder, in, PP_JOIN_ADD, pp_add_param(builder, NULL, 1));
    case 20: return pp_add_join(builder, in, PP_JOIN_ADD, pp_add_param(builder, "gain", NAN));
    default: return pp_add_number(builder, 1); /* which is no stream, so it cannot be the output */
    }
}

START_TEST(a_stage_that_means_nothing_is_refused) {
    pp_builder *builder = builder_for(&stereo);
    finish_in_vain(builder, make_wrong_call(_i, builder, pp_builder_input(builder)));
}
END_TEST

enum { MANY_PARAMS = 40 };

START_TEST(a_params_name_is_refused_a_second_time_however_many_came_between) {
    pp_builder *builder = builder_for(&stereo);
    for (int i = 0; i <= MANY_PARAMS; i++) {
        const char name[] = {'p', (char)('0' + (i < MANY_PARAMS ? i : _i)), '\0'};
        ck_assert_int_eq(pp_add_param(builder, name, 1) != NULL, i < MANY_PARAMS);
    }
    ck_assert_int_eq(finish_in_vain(builder, NULL).status, PP_ERROR_CHAIN);
}
END_TEST

START_TEST(what_comes_only_at_the_end_cannot_be_clocked) {
    pp_plan *plan = NULL;
    pp_options clocked = {.clocked = true};
    ck_assert_int_eq(pp_plan_parse("max k=all", &stereo, &clocked, &plan, NULL), PP_ERROR_CHAIN);
}
END_TEST

START_TEST(queries_take_a_null_plan_and_any_index) {
    pp_stage_info stage;
    ck_assert_ptr_null(pp_plan_describe(NULL));
    ck_assert_int_eq(pp_plan_stage(NULL, 0, &stage), PP_ERROR_ARGUMENT);
    ck_assert_int_le(pp_plan_push_room(NULL, 1), 0);
    ck_assert_int_le(pp_plan_flush_room(NULL), 0);
    ck_assert_int_eq(pp_plan_find_param(NULL, "gain"), -1);
    ck_assert_ptr_null(pp_plan_param(NULL, 0, NULL));
    ck_assert_ptr_null(pp_wire_facts(NULL));
    pp_plan_destroy(NULL);

    pp_plan *plan = plan_or_fail("param gain=2; mul gain", &stereo, NULL);
    ck_assert_int_eq(pp_plan_stage(plan, -1, &stage), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_stage(plan, pp_plan_describe(plan)->stage_count, &stage),
                     PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_stage(plan, 0, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_find_param(plan, NULL), -1);
    ck_assert_ptr_null(pp_plan_param(plan, -1, NULL));
    ck_assert_ptr_null(pp_plan_param(plan, 1, NULL));
    ck_assert_str_eq(pp_plan_param(plan, 0, NULL), "gain");
    ck_assert_int_ge(pp_plan_push_room(plan, SIZE_MAX), INT32_MAX);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("builder misuse");
    TCase *tcase = tcase_create("builder misuse");
    tcase_add_loop_test(tcase, an_input_that_means_nothing_is_refused, 0, COUNT_OF(wrong_inputs));
    tcase_add_test(tcase, null_pointers_and_unknown_options_are_refused);
    tcase_add_loop_test(tcase, a_stage_needs_a_builder_and_a_stream_of_that_builder, 0,
                        STAGE_CALLS);
    tcase_add_loop_test(tcase, the_first_failure_is_the_one_reported, 0, STAGE_CALLS);
    tcase_add_loop_test(tcase, a_pool_that_means_nothing_is_refused, 0, COUNT_OF(wrong_pools));
    tcase_add_loop_test(tcase, a_stage_that_means_nothing_is_refused, 0, WRONG_CALLS);
    tcase_add_loop_test(tcase, a_params_name_is_refused_a_second_time_however_many_came_between, 0,
                        MANY_PARAMS);
    tcase_add_test(tcase, what_comes_only_at_the_end_cannot_be_clocked);
    tcase_add_test(tcase, queries_take_a_null_plan_and_any_index);
    suite_add_tcase(suite, tcase);
    return suite;
}
