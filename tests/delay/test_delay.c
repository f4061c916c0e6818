/* The Delay that aligns a stream with a partner or a clock. */
#include "delay/delay.h"
#include "delay/rig.h"

static pp_delay delay;

static void start_with_partner(int64_t lead, int64_t block) {
    delay = (pp_delay){.step = blank_step()};
    pp_delay_plan_for_partner(&delay, lead, block);
    rig_start(&delay.step);
}

static const char *assert_gives(const char *letters, size_t calls, const char *expected) {
    const pp_pulse *out = rig_process(&delay.step, letters, calls);
    ck_assert_uint_eq(out->frames, strlen(expected));
    ck_assert_mem_eq(out->data, expected, out->frames);
    return out->data;
}

START_TEST(frames_that_are_wanted_at_once_are_not_copied) {
    start_with_partner(4, 3);
    const char *pulse = "abc";
    ck_assert_ptr_eq(assert_gives(pulse, 3, "abc"), pulse);
    ck_assert_ptr_eq(assert_gives(pulse, 1, "a"), pulse);
}
END_TEST

START_TEST(held_frames_come_before_the_next_pulse) {
    start_with_partner(4, 3);
    assert_gives("abc", 1, "a");
    assert_gives("def", 3, "bcd");
    assert_gives("", 3, "ef");
}
END_TEST

START_TEST(frames_are_read_in_the_ring_unless_they_lie_across_its_end) {
    start_with_partner(3, 2);
    assert_gives("ab", 0, "");
    assert_gives("c", 0, "");
    ck_assert_ptr_ne(assert_gives("de", 2, "ab"), rig_pulses[OUTPUT].buffer);
    ck_assert_ptr_ne(assert_gives("fg", 2, "cd"), rig_pulses[OUTPUT].buffer);
    ck_assert_ptr_eq(assert_gives("hi", 2, "ef"), rig_pulses[OUTPUT].buffer);
}
END_TEST

START_TEST(frames_that_were_called_for_before_they_came_pass_at_once) {
    start_with_partner(2, 3);
    assert_gives("", 2, "");
    assert_gives("abc", 0, "ab");
}
END_TEST

START_TEST(frames_that_outlast_their_partner_stay_inside_the_ring) {
    start_with_partner(61, 3);
    for (int i = 0; i < 100; i++)
        assert_gives("abc", 0, "");
    ck_assert_uint_eq(pp_ring_held(rig_history), 64);
}
END_TEST

START_TEST(a_clock_calls_once_a_stride_and_the_drain_gives_the_rest) {
    delay = (pp_delay){.step = blank_step(), .stride = 3, .lookahead = 4};
    pp_delay_plan_for_clock(&delay, 4, 2);
    rig_start(&delay.step);
    assert_gives("ab", 4, "");
    assert_gives("cd", 1, "a");
    assert_gives("e", 6, "bc");
    const int64_t arrived[] = {5, 11};
    ck_assert_int_eq(delay.step.kind->count(&delay.step, arrived, false), 3);
    ck_assert_int_eq(delay.step.kind->count(&delay.step, arrived, true), 5);
    rig_pulses[OUTPUT].frames = 0;
    delay.step.kind->drain(&delay.step, rig_history, NULL, rig_pulses, 2);
    ck_assert_mem_eq(rig_pulses[OUTPUT].buffer, "de", 2);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("Delay");
    TCase *tcase = tcase_create("Delay");
    tcase_add_checked_fixture(tcase, NULL, rig_stop);
    tcase_add_test(tcase, frames_that_are_wanted_at_once_are_not_copied);
    tcase_add_test(tcase, held_frames_come_before_the_next_pulse);
    tcase_add_test(tcase, frames_are_read_in_the_ring_unless_they_lie_across_its_end);
    tcase_add_test(tcase, frames_that_were_called_for_before_they_came_pass_at_once);
    tcase_add_test(tcase, frames_that_outlast_their_partner_stay_inside_the_ring);
    tcase_add_test(tcase, a_clock_calls_once_a_stride_and_the_drain_gives_the_rest);
    suite_add_tcase(suite, tcase);
    return suite;
}
