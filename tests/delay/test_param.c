/* The Delay of a param, which holds its changes. */
#include "delay/param.h"
#include "delay/rig.h"

static pp_param_delay delay;

static pp_param_value *start(int64_t stride, int64_t lag) {
    delay = (pp_param_delay){.step = blank_step()};
    pp_param_delay_plan(&delay, stride, lag);
    rig_start(&delay.step);
    return (pp_param_value *)rig_history;
}

static void set(double value, int64_t arrived) {
    delay.step.kind->set(&delay.step, rig_history, value, arrived);
}

static void assert_changes(pp_param_value *param, int64_t frame, double value) {
    ck_assert_int_eq(param->next_change, frame);
    pp_param_advance(param);
    ck_assert_mem_eq(&param->value, &value, sizeof value);
}

START_TEST(a_change_applies_from_the_first_frame_that_sets_out_after_it) {
    pp_param_value *param = start(4, 3);
    set(1, 0);
    set(2, 4);
    set(3, 5);
    assert_changes(param, 0, 1);
    assert_changes(param, 1, 2);
    assert_changes(param, 2, 3);
    ck_assert_int_eq(param->next_change, INT64_MAX);
}
END_TEST

START_TEST(of_the_changes_within_a_stride_the_last_counts) {
    pp_param_value *param = start(4, 1);
    for (int arrived = 1; arrived <= 4; arrived++)
        set(arrived, arrived);
    assert_changes(param, 1, 4);
    ck_assert_int_eq(param->next_change, INT64_MAX);
}
END_TEST

START_TEST(setting_the_same_value_is_no_change_but_the_other_zero_is) {
    pp_param_value *param = start(1, 3);
    set(0, 1);
    ck_assert_int_eq(param->next_change, INT64_MAX);
    set(-0.0, 2);
    assert_changes(param, 2, -0.0);
}
END_TEST

START_TEST(changes_past_the_readers_last_frame_are_dropped) {
    pp_param_value *param = start(1, 3);
    for (int arrived = 0; arrived < 100; arrived++)
        set(arrived + 1, arrived);
    for (int frame = 0; frame <= 3; frame++)
        assert_changes(param, frame, frame + 1);
    ck_assert_int_eq(param->next_change, INT64_MAX);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("param");
    TCase *tcase = tcase_create("param");
    tcase_add_checked_fixture(tcase, NULL, rig_stop);
    tcase_add_test(tcase, a_change_applies_from_the_first_frame_that_sets_out_after_it);
    tcase_add_test(tcase, of_the_changes_within_a_stride_the_last_counts);
    tcase_add_test(tcase, setting_the_same_value_is_no_change_but_the_other_zero_is);
    tcase_add_test(tcase, changes_past_the_readers_last_frame_are_dropped);
    suite_add_tcase(suite, tcase);
    return suite;
}
