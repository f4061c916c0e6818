#include "pulsepool/pulsepool.h"
#include "support/suite.h"

#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define MAX_3X3 .op = PP_POOL_MAX, .kernel_shape = {3, 3}

static const pp_tensor_type image = {.dtype = PP_U8, .rank = 4, .shape = {2, 6, 9, 12}};

static const struct {
    pp_tensor_pool pool;
    int rank;
    int64_t input[PP_MAX_AXES], output[PP_MAX_AXES];
} shapes[] = {
    {{MAX_3X3}, 4, {2, 6, 9, 12}, {2, 6, 7, 10}},
    {{MAX_3X3, .format = PP_NHWC}, 4, {2, 6, 9, 12}, {2, 4, 7, 12}},
    {{MAX_3X3, .format = PP_CHW}, 3, {6, 9, 12}, {6, 7, 10}},
    {{MAX_3X3, .format = PP_HWC}, 3, {6, 9, 12}, {4, 7, 12}},
    {{MAX_3X3, .pads = {1, 0, 2, 0}}, 4, {2, 6, 9, 12}, {2, 6, 10, 10}},
    {{MAX_3X3, .dilations = {0, 2}}, 4, {2, 6, 9, 12}, {2, 6, 7, 8}},
    {{MAX_3X3, .strides = {2, 2}, .auto_pad = PP_AUTO_PAD_VALID}, 4, {2, 6, 9, 12}, {2, 6, 4, 5}},
    {{MAX_3X3, .strides = {2, 2}, .ceil_mode = true}, 4, {2, 6, 9, 12}, {2, 6, 4, 6}},
    {{MAX_3X3, .strides = {2, 2}, .auto_pad = PP_AUTO_PAD_SAME_UPPER},
     4,
     {PP_UNKNOWN, 6, 9, PP_UNKNOWN},
     {PP_UNKNOWN, 6, 5, PP_UNKNOWN}},
    {{MAX_3X3}, 4, {0, 6, 2, 12}, {0, 6, 0, 10}},
    {{MAX_3X3}, 4, {1, 1 << 20, 1 << 20, 1 << 20}, {1, 1 << 20, (1 << 20) - 2, (1 << 20) - 2}},
    {{.op = PP_POOL_AVG, .global = true}, 4, {2, 6, PP_UNKNOWN, 12}, {2, 6, 1, 1}},
    {{.op = PP_POOL_SUM, .format = PP_HWC, .kernel_shape = {1, 1, 1, 1, 1, 1, 2}},
     8,
     {2, 2, 2, 2, 2, 2, 2, 2},
     {2, 2, 2, 2, 2, 2, 1, 2}},
};

START_TEST(inference_gives_the_type_and_shape) {
    pp_tensor_type type = {.dtype = PP_I16, .rank = shapes[_i].rank};
    memcpy(type.shape, shapes[_i].input, sizeof type.shape);
    pp_error error;
    ck_assert_msg(pp_tensor_infer(&shapes[_i].pool, &type, &type, &error) == PP_OK, "%s",
                  error.message);
    ck_assert_int_eq(type.dtype, PP_I16);
    ck_assert_int_eq(type.rank, shapes[_i].rank);
    ck_assert_mem_eq(type.shape, shapes[_i].output, sizeof type.shape);
}
END_TEST

static const struct {
    pp_tensor_pool pool;
    const char *cause;
} wrong_pools[] = {
    {{.op = PP_POOL_MAX, .kernel_shape = {3}}, "kernel_shape[1] is 0"},
    {{.op = PP_POOL_MAX, .kernel_shape = {3, -1}}, "kernel_shape[1] is -1"},
    {{.op = PP_POOL_MAX, .kernel_shape = {3, 3, 3}}, "NCHW tensor has 2 spatial axes"},
    {{MAX_3X3, .format = PP_CHW}, "CHW tensor has 3 spatial axes"},
    {{MAX_3X3, .format = (pp_data_format)4}, "format is 4"},
    {{MAX_3X3, .strides = {-2}}, "strides[0] is -2"},
    {{MAX_3X3, .dilations = {1, 1, 1}}, "dilations[2] is 1"},
    {{MAX_3X3, .pads = {0, 0, 0, 0, 1}}, "pads[4] is 1"},
    {{MAX_3X3, .pads = {0, 0, 0, 3}}, "tensor axis 3"},
    {{MAX_3X3, .pads = {1}, .auto_pad = PP_AUTO_PAD_VALID}, "one or the other"},
    {{MAX_3X3, .auto_pad = (pp_auto_pad)4}, "auto_pad is 4"},
    {{MAX_3X3, .global = true}, "takes no kernel_shape"},
    {{.op = PP_POOL_MAX, .global = true, .auto_pad = PP_AUTO_PAD_SAME_UPPER}, "takes no auto_pad"},
    {{.op = PP_POOL_LP, .global = true}, "u8"},
    {{.op = PP_POOL_AVG, .global = true, .indices = true}, "indices"},
};

START_TEST(a_wrong_pool_is_refused_with_its_cause) {
    pp_tensor_type output = {0};
    pp_plan *plan;
    pp_error error;
    const pp_status status = pp_tensor_infer(&wrong_pools[_i].pool, &image, &output, &error);
    ck_assert_int_ne(status, PP_OK);
    ck_assert_int_eq(error.status, status);
    ck_assert_msg(strstr(error.message, wrong_pools[_i].cause), "%s", error.message);
    ck_assert_int_eq(output.rank, 0);
    ck_assert_int_eq(pp_tensor_plan(&wrong_pools[_i].pool, &image, 2, 0, NULL, &plan, NULL),
                     status);
    ck_assert_ptr_null(plan);
}
END_TEST

START_TEST(a_wrong_type_or_a_null_is_refused) {
    const pp_tensor_pool pool = {.op = PP_POOL_MAX, .global = true};
    const pp_tensor_type wrong[] = {{.dtype = PP_U8, .rank = 2, .shape = {1, 1}},
                                    {.dtype = PP_U8, .rank = 9},
                                    {.dtype = PP_U8, .rank = 3, .shape = {1, 1, -2}},
                                    {.rank = 3, .shape = {1, 1, 1}}};
    pp_tensor_type output;
    for (int i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_int_eq(pp_tensor_infer(&pool, &wrong[i], &output, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_tensor_infer(NULL, &image, &output, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_tensor_infer(&pool, NULL, &output, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_tensor_infer(&pool, &image, NULL, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_tensor_plan(&pool, &image, 0, 0, NULL, NULL, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_tensor_to_stream(&pool, &image, 0, NULL, NULL, NULL), PP_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_plan_has_the_other_axes_as_its_frame) {
    const pp_tensor_pool pool = {MAX_3X3, .strides = {1, 2}};
    pp_tensor_type type = image;
    type.shape[3] = PP_UNKNOWN;
    pp_plan *plan;
    const pp_options clocked = {.clocked = true};
    ck_assert_int_eq(pp_tensor_plan(&pool, &type, -1, 5, &clocked, &plan, NULL), PP_OK);
    const pp_plan_info *info = pp_plan_describe(plan);
    ck_assert_mem_eq(info->output.shape, ((int64_t[]){2, 6, 7}), 3 * sizeof(int64_t));
    ck_assert_int_eq(info->output.stride, 2);
    ck_assert_int_eq(info->delay, 1);
    ck_assert(info->clocked && !info->output.has_length);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_plan_says_which_axis_or_length_it_lacks) {
    const pp_tensor_pool pool = {MAX_3X3, .strides = {2, 2}, .auto_pad = PP_AUTO_PAD_SAME_UPPER};
    const struct {
        int axis;
        const char *cause;
    } wrong[] = {{4, "no axis 4"}, {-5, "no axis -5"}, {0, "shape[2] is unknown"}, {2, "length"}};
    pp_tensor_type type = image;
    type.shape[2] = PP_UNKNOWN;
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        pp_plan *plan;
        pp_error error;
        ck_assert_int_ne(pp_tensor_plan(&pool, &type, wrong[i].axis, 0, NULL, &plan, &error),
                         PP_OK);
        ck_assert_msg(strstr(error.message, wrong[i].cause), "%s", error.message);
    }
}
END_TEST

START_TEST(a_buffer_steps_along_the_axis_first) {
    static int16_t cells[2][6][9][12];
    pp_tensor_type type = image;
    type.dtype = PP_I16;
    const pp_in_buffer rows = pp_tensor_in_buffer(&type, -2, cells, 4);
    ck_assert_int_eq(rows.layout, PP_STRIDED);
    ck_assert_ptr_eq(rows.data, cells[0][0][4]);
    ck_assert_mem_eq(rows.strides, ((ptrdiff_t[]){24, 1296, 216, 2}), 4 * sizeof(ptrdiff_t));

    type.shape[0] = 1;
    const pp_out_buffer channels = pp_tensor_out_buffer(&type, 1, cells, 5);
    ck_assert_int_eq(channels.layout, PP_DENSE);
    ck_assert_ptr_eq(channels.data, cells[0][5]);
}
END_TEST

START_TEST(a_buffer_that_cannot_be_has_no_data) {
    char cell = 0;
    const pp_tensor_type unknown = {.dtype = PP_U8, .rank = 2, .shape = {PP_UNKNOWN, 2}};
    const pp_tensor_type huge = {.dtype = PP_U8, .rank = 2, .shape = {INT64_MAX, 2}};
    ck_assert_ptr_null(pp_tensor_in_buffer(NULL, 0, &cell, 0).data);
    ck_assert_ptr_null(pp_tensor_in_buffer(&unknown, 0, &cell, 0).data);
    ck_assert_ptr_null(pp_tensor_in_buffer(&huge, 0, &cell, 0).data);
    ck_assert_ptr_null(pp_tensor_in_buffer(&image, 4, &cell, 0).data);
    ck_assert_ptr_null(pp_tensor_in_buffer(&image, 0, NULL, 1).data);
    ck_assert_ptr_null(pp_tensor_out_buffer(&image, 0, &cell, -1).data);
    ck_assert_ptr_null(pp_tensor_out_buffer(&image, 0, &cell, 3).data);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("tensor specs");
    TCase *tests = tcase_create("specs");
    tcase_add_loop_test(tests, inference_gives_the_type_and_shape, 0, COUNT_OF(shapes));
    tcase_add_loop_test(tests, a_wrong_pool_is_refused_with_its_cause, 0, COUNT_OF(wrong_pools));
    tcase_add_test(tests, a_wrong_type_or_a_null_is_refused);
    tcase_add_test(tests, a_plan_has_the_other_axes_as_its_frame);
    tcase_add_test(tests, a_plan_says_which_axis_or_length_it_lacks);
    tcase_add_test(tests, a_buffer_steps_along_the_axis_first);
    tcase_add_test(tests, a_buffer_that_cannot_be_has_no_data);
    suite_add_tcase(suite, tests);
    return suite;
}
