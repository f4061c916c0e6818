/* A caller's mistake with a stream gives a status, and the stream goes on as if it had not been
 * made. The fixture stops a stream part way, and afterwards holds the rest to the right answer. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>
#include <stdlib.h>

static const char chain[] = "param gain=2; sum k=3 pad=0:2 | mul gain";
static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}};
static const float in[][2] = {{1, -1}, {2, -2}, {3, -3}, {4, -4}};

static pp_plan *plan;
static pp_stream *stream;
static float out[4][2];
static size_t produced;

static void push_two_frames(void) {
    plan = plan_or_fail(chain, &stereo, NULL);
    stream = stream_or_fail(plan);
    ck_assert_int_eq(pp_stream_push(stream, in, 2, out, 4, &produced), PP_OK);
    ck_assert_uint_eq(produced, 0);
}

static void finish_the_stream(void) {
    ck_assert_int_eq(pp_stream_push(stream, in + 2, 2, out, 2, &produced), PP_OK);
    ck_assert_uint_eq(produced, 2);
    ck_assert_int_eq(pp_stream_flush(stream, out + 2, 2, &produced), PP_OK);
    ck_assert_uint_eq(produced, 2);
    const float wanted[][2] = {{12, -12}, {18, -18}, {14, -14}, {8, -8}};
    ck_assert_mem_eq(out, wanted, sizeof wanted);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}

#define ASSERT_FAILS(call, status)                                                                 \
    do {                                                                                           \
        produced = 99;                                                                             \
        ck_assert_int_eq(call, status);                                                            \
        ck_assert_uint_eq(produced, 0);                                                            \
    } while (0)

START_TEST(a_null_stream_or_buffer_is_refused) {
    ASSERT_FAILS(pp_stream_push(NULL, in, 2, out, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push(stream, NULL, 2, out, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push(stream, in, 2, NULL, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_flush(NULL, out, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_flush(stream, NULL, 4, &produced), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_reset(NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_set(NULL, 0, 1), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_copy(stream, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_copy(NULL, stream), PP_ERROR_ARGUMENT);
    ck_assert_int_le(pp_stream_push_count(NULL, 1), 0);
    ck_assert_int_le(pp_stream_flush_count(NULL), 0);
    pp_stream_destroy(NULL);
}
END_TEST

START_TEST(a_call_with_nowhere_to_put_its_count_is_refused) {
    ck_assert_int_eq(pp_stream_push(stream, in, 2, out, 4, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_flush(stream, out, 4, NULL), PP_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_push_of_no_frames_needs_no_buffers) {
    ck_assert_int_eq(pp_stream_push(stream, NULL, 0, NULL, 0, &produced), PP_OK);
    ck_assert_uint_eq(produced, 0);
}
END_TEST

START_TEST(too_little_room_is_refused) {
    ASSERT_FAILS(pp_stream_push(stream, in, 2, out, 1, &produced), PP_ERROR_ROOM);
    ASSERT_FAILS(pp_stream_flush(stream, out, 0, &produced), PP_ERROR_ROOM);
}
END_TEST

START_TEST(a_negative_count_cast_to_size_t_is_refused) {
    produced = 99;
    ck_assert_int_ne(pp_stream_push(stream, in, SIZE_MAX, out, 4, &produced), PP_OK);
    ck_assert_uint_eq(produced, 0);
}
END_TEST

START_TEST(missing_or_surplus_descriptors_are_refused) {
    const pp_in_buffer ins[] = {{.data = in}, {.data = in}};
    const pp_out_buffer outs[] = {{.data = out}, {.data = out}};
    ASSERT_FAILS(pp_stream_push_buffers(NULL, ins, 1, 2, outs, 1, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push_buffers(stream, NULL, 1, 2, outs, 1, 4, &produced),
                 PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push_buffers(stream, ins, 1, 2, NULL, 1, 4, &produced),
                 PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_flush_buffers(stream, NULL, 1, 4, &produced), PP_ERROR_ARGUMENT);
    const int counts[] = {-1, 0, 2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ASSERT_FAILS(pp_stream_push_buffers(stream, ins, counts[i], 2, outs, 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
        ASSERT_FAILS(pp_stream_push_buffers(stream, ins, 1, 2, outs, counts[i], 4, &produced),
                     PP_ERROR_ARGUMENT);
        ASSERT_FAILS(pp_stream_flush_buffers(stream, outs, counts[i], 4, &produced),
                     PP_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(forgotten_strides_and_layouts_are_refused) {
    const pp_in_buffer good_in = {.data = in};
    const pp_in_buffer no_layout_in = {.data = in, .strides = {16, 4}};
    const pp_out_buffer good_out = {.data = out};
    const pp_out_buffer wrong[] = {
        {.data = out, .strides = {16, 4}},
        {.layout = PP_STRIDED, .data = out, .strides = {8}},
        {.layout = PP_STRIDED, .data = out, .strides = {0, 4}},
    };
    ASSERT_FAILS(pp_stream_push_buffers(stream, &no_layout_in, 1, 2, &good_out, 1, 4, &produced),
                 PP_ERROR_ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        ASSERT_FAILS(pp_stream_push_buffers(stream, &good_in, 1, 2, &wrong[i], 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
        ASSERT_FAILS(pp_stream_flush_buffers(stream, &wrong[i], 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(a_descriptor_that_means_nothing_is_refused) {
    static float plane[4];
    float *one_missing[] = {plane, NULL};
    const pp_out_buffer wrong[] = {
        {.layout = (pp_layout)3, .data = plane},
        {.layout = PP_DENSE},
        {.layout = PP_PLANAR},
        {.layout = PP_PLANAR, .data = one_missing},
        {.layout = PP_STRIDED, .strides = {8, 4}},
    };
    const pp_in_buffer good_in = {.data = in};
    const pp_out_buffer good_out = {.data = out};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        const pp_in_buffer wrong_in = {.layout = wrong[i].layout, .data = wrong[i].data};
        ASSERT_FAILS(pp_stream_push_buffers(stream, &wrong_in, 1, 2, &good_out, 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
        ASSERT_FAILS(pp_stream_push_buffers(stream, &good_in, 1, 2, &wrong[i], 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
        ASSERT_FAILS(pp_stream_flush_buffers(stream, &wrong[i], 1, 4, &produced),
                     PP_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(an_output_ahead_of_its_input_is_refused) {
    ASSERT_FAILS(pp_stream_push(stream, out, 2, out + 1, 3, &produced), PP_ERROR_ARGUMENT);
}
END_TEST

START_TEST(an_unknown_param_or_a_nan_is_refused) {
    ck_assert_int_eq(pp_plan_find_param(plan, "gai"), -1);
    ck_assert_int_eq(pp_stream_set(stream, -1, 5), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_set(stream, 1, 5), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_set(stream, pp_plan_find_param(plan, "gain"), NAN),
                     PP_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_copy_from_another_plans_stream_is_refused) {
    pp_plan *other_plan = plan_or_fail("max k=500", &stereo, NULL);
    pp_stream *other = stream_or_fail(other_plan);
    ck_assert_int_eq(pp_stream_copy(stream, other), PP_ERROR_ARGUMENT);
    pp_stream_destroy(other);
    pp_plan_destroy(other_plan);
}
END_TEST

START_TEST(a_copy_onto_itself_changes_nothing) {
    ck_assert_int_eq(pp_stream_copy(stream, stream), PP_OK);
}
END_TEST

START_TEST(a_stream_is_not_made_without_a_plan_or_enough_memory) {
    size_t bytes = pp_plan_describe(plan)->state_bytes;
    void *memory = malloc(bytes);
    pp_stream *made = NULL;
    ck_assert_int_eq(pp_stream_create(NULL, &made), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_create(plan, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_init(NULL, memory, bytes, &made), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_init(plan, NULL, bytes, &made), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_init(plan, memory, bytes, NULL), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_stream_init(plan, memory, bytes - 1, &made), PP_ERROR_MEMORY);
    ck_assert_ptr_null(made);
    free(memory);
}
END_TEST

START_TEST(a_push_after_a_flush_is_refused_until_a_reset) {
    ck_assert_int_eq(pp_stream_flush(stream, out, 1, &produced), PP_OK);
    ASSERT_FAILS(pp_stream_push(stream, in, 2, out, 4, &produced), PP_ERROR_ENDED);
    ck_assert_int_eq(pp_stream_reset(stream), PP_OK);
    ck_assert_int_eq(pp_stream_push(stream, in, 2, out, 4, &produced), PP_OK);
}
END_TEST

START_TEST(a_plan_that_rests_on_a_length_takes_no_other) {
    pp_input input = {.dtype = PP_F32, .has_length = true, .length = 3};
    pp_plan *exact_plan = plan_or_fail("sum k=3 s=2 pad=same", &input, NULL);
    ck_assert(pp_plan_describe(exact_plan)->needs_length);
    pp_stream *exact = stream_or_fail(exact_plan);
    const float ramp[] = {1, 2, 3, 4};
    float sums[2] = {0};
    ASSERT_FAILS(pp_stream_push(exact, ramp, 4, sums, 2, &produced), PP_ERROR_LENGTH);
    ck_assert_int_eq(pp_stream_push(exact, ramp, 2, sums, 2, &produced), PP_OK);
    ASSERT_FAILS(pp_stream_flush(exact, sums + 1, 1, &produced), PP_ERROR_LENGTH);
    ck_assert_int_eq(pp_stream_push(exact, ramp + 2, 1, sums + 1, 1, &produced), PP_OK);
    ck_assert_int_eq(pp_stream_flush(exact, sums + 1, 1, &produced), PP_OK);
    ck_assert_float_eq(sums[0], 3);
    ck_assert_float_eq(sums[1], 5);
    pp_stream_destroy(exact);
    pp_plan_destroy(exact_plan);
}
END_TEST

/* Once results have begun, a push takes a shorter way in, with checks of its own. */
START_TEST(a_stream_that_is_under_way_refuses_the_same_mistakes) {
    pp_stream *running = stream_or_fail(plan);
    ck_assert_int_eq(pp_stream_push(running, in, 3, out, 4, &produced), PP_OK);
    ASSERT_FAILS(pp_stream_push(running, NULL, 1, out, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push(running, in, 1, NULL, 4, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push(running, out, 2, out + 1, 3, &produced), PP_ERROR_ARGUMENT);
    ASSERT_FAILS(pp_stream_push(running, in, 2, out, 1, &produced), PP_ERROR_ROOM);

    float left[2] = {4}, right[2] = {-4}, results[2][2];
    float *from[] = {left, right}, *to[] = {results[0], results[1]},
          *one_missing[] = {out[0], NULL};
    const pp_in_buffer good_in = {.layout = PP_PLANAR, .data = from};
    const pp_out_buffer good_out = {.layout = PP_PLANAR, .data = to};
    const pp_in_buffer wrong_in[] = {{.layout = PP_PLANAR},
                                     {.layout = PP_PLANAR, .data = one_missing},
                                     {.layout = PP_PLANAR, .data = from, .strides = {4}},
                                     {.layout = PP_PLANAR, .data = from, .reserved = {1}}};
    const pp_out_buffer wrong_out[] = {{.layout = PP_PLANAR},
                                       {.layout = PP_PLANAR, .data = one_missing},
                                       {.layout = PP_PLANAR, .data = to, .strides = {4}},
                                       {.layout = PP_PLANAR, .data = to, .reserved = {1}}};
    for (size_t i = 0; i < COUNT_OF(wrong_in); i++) {
        ASSERT_FAILS(
            pp_stream_push_buffers(running, &wrong_in[i], 1, 1, &good_out, 1, 2, &produced),
            PP_ERROR_ARGUMENT);
        ASSERT_FAILS(
            pp_stream_push_buffers(running, &good_in, 1, 1, &wrong_out[i], 1, 2, &produced),
            PP_ERROR_ARGUMENT);
    }
    ASSERT_FAILS(pp_stream_push_buffers(running, &good_in, 1, 2, &good_out, 1, 1, &produced),
                 PP_ERROR_ROOM);

    ck_assert_int_eq(pp_stream_push_buffers(running, &good_in, 1, 1, &good_out, 1, 2, &produced),
                     PP_OK);
    ck_assert_uint_eq(produced, 1);
    ck_assert_float_eq(results[0][0], 18);
    ck_assert_float_eq(results[1][0], -18);
    pp_stream_destroy(running);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("stream misuse");
    TCase *tcase = tcase_create("stream misuse");
    tcase_add_checked_fixture(tcase, push_two_frames, finish_the_stream);
    tcase_add_test(tcase, a_null_stream_or_buffer_is_refused);
    tcase_add_test(tcase, a_call_with_nowhere_to_put_its_count_is_refused);
    tcase_add_test(tcase, a_push_of_no_frames_needs_no_buffers);
    tcase_add_test(tcase, too_little_room_is_refused);
    tcase_add_test(tcase, a_negative_count_cast_to_size_t_is_refused);
    tcase_add_test(tcase, missing_or_surplus_descriptors_are_refused);
    tcase_add_test(tcase, a_descriptor_that_means_nothing_is_refused);
    tcase_add_test(tcase, forgotten_strides_and_layouts_are_refused);
    tcase_add_test(tcase, an_output_ahead_of_its_input_is_refused);
    tcase_add_test(tcase, a_stream_that_is_under_way_refuses_the_same_mistakes);
    tcase_add_test(tcase, an_unknown_param_or_a_nan_is_refused);
    tcase_add_test(tcase, a_copy_from_another_plans_stream_is_refused);
    tcase_add_test(tcase, a_copy_onto_itself_changes_nothing);
    tcase_add_test(tcase, a_stream_is_not_made_without_a_plan_or_enough_memory);
    tcase_add_test(tcase, a_push_after_a_flush_is_refused_until_a_reset);
    tcase_add_test(tcase, a_plan_that_rests_on_a_length_takes_no_other);
    suite_add_tcase(suite, tcase);
    return suite;
}
