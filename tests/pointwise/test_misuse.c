/* Typed calls that chain text cannot get wrong: each is refused, and none is followed astray. */
#include "pulsepool/require.h"
#include "support/running.h"

#include <math.h>

static pp_builder *stereo_builder(void) {
    const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}};
    pp_builder *builder;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    return builder;
}

enum { CALLS_WITH_OPERAND = 7, CALLS = 12 };

static const pp_wire *call(int which, pp_builder *builder, const pp_wire *source,
                           const pp_wire *operand) {
    switch (which) {
    case 0: return pp_add_pow_with(builder, source, operand);
    case 1: return pp_add_smooth_with(builder, source, &(pp_smooth){.up = operand});
    case 2: return pp_add_decay_with(builder, source, operand);
    case 3: return pp_add_hold(builder, source, operand);
    case 4: return pp_add_debounce(builder, source, operand);
    case 5: return pp_add_where(builder, source, operand, NULL);
    case 6: return pp_add_join(builder, source, PP_JOIN_MINIMUM, operand);
    case 7: return pp_add_exp(builder, source);
    case 8: return pp_add_mono(builder, source);
    case 9: return pp_add_slice_axis(builder, source, 1, 0, 1);
    case 10: return pp_add_require(builder, source, &(pp_requirement){.least_channels = 2});
    default: return pp_add_label(builder, source, (const char *[]){"left", "right"}, 2);
    }
}

static void assert_outcome(pp_builder *builder, const pp_wire *wire, bool is_accepted) {
    ck_assert_int_eq(wire != NULL, is_accepted);
    ck_assert_int_eq(pp_builder_status(builder, NULL) == PP_OK, is_accepted);
    pp_builder_destroy(builder);
}

START_TEST(a_call_needs_wires_of_its_own_builder) {
    pp_builder *other = stereo_builder();
    ck_assert_ptr_null(call(_i, NULL, pp_builder_input(other), pp_add_number(other, 1)));
    for (int fault = 0; fault < (_i < CALLS_WITH_OPERAND ? 6 : 4); fault++) {
        pp_builder *builder = stereo_builder();
        const pp_wire *in = pp_builder_input(builder), *one = pp_add_number(builder, 1);
        const pp_wire *sources[] = {in, NULL, one, pp_builder_input(other), in, in};
        const pp_wire *operands[] = {one, one, one, one, NULL, pp_add_number(other, 1)};
        assert_outcome(builder, call(_i, builder, sources[fault], operands[fault]), fault == 0);
    }
    pp_builder_destroy(other);
}
END_TEST

static const pp_requirement wrong_requirements[] = {
    {.rate = NAN},
    {.rate = -1},
    {.dtype = (pp_dtype)99},
    {.least_channels = -1},
    {.most_channels = -1},
    {.least_channels = 3, .most_channels = 2},
    {.range = (pp_video_range)3},
    {.track = (pp_track)3},
    {.reserved = {1}},
    {.plane = {'y', 'y', 'y', 'y', 'y', 'y', 'y', 'y'}}};

enum { WRONG_CALLS = 10 };

static const pp_wire *wrong_call(int which, pp_builder *builder, const pp_wire *in) {
    const pp_wire *half = pp_add_number(builder, 0.5);
    switch (which) {
    case 0: return pp_add_smooth_with(builder, in, NULL);
    case 1: return pp_add_smooth_with(builder, in, &(pp_smooth){.up = half, .reserved = {1}});
    case 2: return pp_add_hold(builder, in, half);
    case 3: return pp_add_pad(builder, in, &(pp_pad){.axis = INT64_MIN});
    case 4: return pp_add_concat_axis(builder, in, INT64_MAX, in);
    case 5: return pp_add_label(builder, in, NULL, 2);
    case 6: return pp_add_label(builder, in, (const char *[]){"left", NULL}, 2);
    case 7: return pp_add_join(builder, in, (pp_join_op)(PP_JOIN_MINIMUM + 1), in);
    case 8: return pp_add_require(builder, in, NULL);
    case 9:
        return pp_add_require(builder, pp_add_abs(builder, in), &(pp_requirement){.plane = "y"});
    default: return pp_add_require(builder, in, &wrong_requirements[which - WRONG_CALLS]);
    }
}

START_TEST(an_argument_that_means_nothing_is_refused) {
    pp_builder *builder = stereo_builder();
    assert_outcome(builder, wrong_call(_i, builder, pp_builder_input(builder)), false);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("misuse of stages");
    TCase *tcase = tcase_create("misuse");
    tcase_add_loop_test(tcase, a_call_needs_wires_of_its_own_builder, 0, CALLS);
    tcase_add_loop_test(tcase, an_argument_that_means_nothing_is_refused, 0,
                        WRONG_CALLS +
                            (int)(sizeof wrong_requirements / sizeof *wrong_requirements));
    suite_add_tcase(suite, tcase);
    return suite;
}
