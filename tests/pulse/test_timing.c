/* The planner's arithmetic of strides, look-ahead and delay, on examples worked by hand. */
#include "pulse/timing.h"
#include "support/suite.h"

static pp_timing input(void) {
    return pp_timing_start(1);
}

static pp_timing pooled(pp_timing in, int64_t span, int64_t stride, int64_t before, int64_t after) {
    const pp_window window = {span, stride, 1, span, before, after, false};
    return pp_timing_after_window(in, &window);
}

static pp_timing delayed(pp_timing in, int64_t frames) {
    return pp_timing_after_pad(in, frames, 0, PP_PAD_CONSTANT);
}

START_TEST(a_window_looks_ahead_to_its_last_tap) {
    ck_assert_int_eq(pooled(input(), 5, 1, 0, 0).lookahead, 4);
    ck_assert_int_eq(pooled(input(), 5, 1, 2, 2).lookahead, 2);
    ck_assert_int_eq(pooled(input(), 5, 1, 4, 0).lookahead, 0);
}
END_TEST

START_TEST(strides_multiply_and_scale_what_follows_them) {
    pp_timing halved = pooled(input(), 3, 2, 0, 0), sixth = pooled(halved, 4, 3, 1, 0);
    ck_assert_int_eq(sixth.stride, 6);
    ck_assert_int_eq(sixth.lookahead, 2 + 2 * 2);
    ck_assert_int_eq(pp_timing_after_skip(sixth, 2).lookahead, 6 + 2 * 6);
    ck_assert_int_eq(delayed(sixth, 2).lookahead, 6 - 2 * 6);
}
END_TEST

START_TEST(the_delay_is_the_lookahead_in_whole_strides_and_never_negative) {
    ck_assert_int_eq(pp_timing_delay(pooled(input(), 4, 4, 0, 0)), 0);
    ck_assert_int_eq(pp_timing_delay(pooled(input(), 5, 4, 0, 0)), 1);
    ck_assert_int_eq(pp_timing_delay(pooled(input(), 8, 4, 0, 0)), 1);
    ck_assert_int_eq(pp_timing_delay(pooled(input(), 9, 4, 0, 0)), 2);
    ck_assert_int_eq(pp_timing_delay(delayed(input(), 9)), 0);
}
END_TEST

START_TEST(copied_padding_waits_for_the_frame_that_it_copies) {
    pp_timing ahead = pooled(input(), 4, 1, 0, 0);
    const int64_t delays[] = {[PP_PAD_CONSTANT] = 0, [PP_PAD_EDGE] = 3, [PP_PAD_REFLECT] = 3 + 10};
    pp_timing padded = pp_timing_after_pad(ahead, 10, 0, (pp_pad_mode)_i);
    ck_assert_int_eq(padded.lookahead, 3 - 10);
    ck_assert_int_eq(pp_timing_delay(padded), delays[_i]);
}
END_TEST

START_TEST(a_join_waits_for_the_later_side_and_holds_the_earlier) {
    pp_timing early = pooled(input(), 2, 2, 0, 0), late = pooled(input(), 7, 2, 0, 0);
    ck_assert_int_eq(pp_timing_after_join(early, late).lookahead, 6);
    ck_assert_int_eq(pp_timing_after_join(late, early).lookahead, 6);
    ck_assert_int_eq(pp_timing_lead(early, late), 3); /* five inputs, at two a frame */
    ck_assert_int_eq(pp_timing_lead(late, early), 0);
}
END_TEST

START_TEST(constant_frames_in_front_are_held_even_by_the_later_side) {
    pp_timing padded = delayed(pooled(input(), 100, 1, 0, 0), 5);
    ck_assert_int_eq(pp_timing_lead(padded, input()), 5);
    ck_assert_int_eq(pp_timing_lead(input(), padded), 94);
    ck_assert_int_eq(pp_timing_after_join(input(), padded).early, 5);
}
END_TEST

START_TEST(a_pad_that_has_waited_is_behind_until_it_is_drained) {
    pp_timing padded = pp_timing_after_pad(input(), 5, 0, PP_PAD_REFLECT);
    pp_timing caught_up = pp_timing_after_skip(padded, 100), other = pooled(input(), 96, 1, 0, 0);
    ck_assert_int_eq(pp_timing_lead(other, caught_up), 0);
    ck_assert(pp_timing_can_lead(other, caught_up));
    ck_assert(!pp_timing_can_lead(caught_up, other));
}
END_TEST

START_TEST(a_clock_holds_only_what_is_ready_before_its_tick) {
    pp_timing on_tick = pooled(input(), 8, 4, 0, 0), sooner = pooled(input(), 6, 4, 0, 0);
    ck_assert_int_eq(pp_timing_lead(on_tick, pp_timing_clock(on_tick)), 0);
    ck_assert_int_eq(pp_timing_lead(sooner, pp_timing_clock(sooner)), 1);
}
END_TEST

START_TEST(a_push_can_give_its_strides_and_all_that_was_put_in_front) {
    pp_timing quartered = pooled(input(), 9, 4, 0, 0);
    ck_assert_int_eq(pp_timing_burst(quartered, 8), 2);
    ck_assert_int_eq(pp_timing_burst(quartered, 9), 3);
    ck_assert_int_eq(pp_timing_burst(delayed(input(), 48000), 1), 48001);
    ck_assert_int_eq(pp_timing_burst(delayed(input(), 48000), 0), 0);
}
END_TEST

START_TEST(a_total_and_all_that_follows_it_come_at_the_end) {
    pp_timing total = pooled(delayed(pp_timing_after_total(input()), 4), 2, 1, 0, 0);
    ck_assert(total.only_at_end);
    ck_assert_int_eq(total.early, 4);
}
END_TEST

START_TEST(what_would_overflow_is_past_the_limits) {
    pp_timing sparse = pp_timing_start(INT64_C(1) << 60);
    ck_assert(pp_timing_is_within_limits(pooled(sparse, 5, 4, 0, 0)));
    ck_assert(!pp_timing_is_within_limits(pooled(sparse, 1, 16, 0, 0)));
    ck_assert(!pp_timing_is_within_limits(pooled(sparse, 17, 1, 0, 0)));
    ck_assert(!pp_timing_is_within_limits(delayed(sparse, 16)));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("timing");
    TCase *tcase = tcase_create("timing");
    tcase_add_test(tcase, a_window_looks_ahead_to_its_last_tap);
    tcase_add_test(tcase, strides_multiply_and_scale_what_follows_them);
    tcase_add_test(tcase, the_delay_is_the_lookahead_in_whole_strides_and_never_negative);
    tcase_add_loop_test(tcase, copied_padding_waits_for_the_frame_that_it_copies, PP_PAD_CONSTANT,
                        PP_PAD_REFLECT + 1);
    tcase_add_test(tcase, a_join_waits_for_the_later_side_and_holds_the_earlier);
    tcase_add_test(tcase, constant_frames_in_front_are_held_even_by_the_later_side);
    tcase_add_test(tcase, a_pad_that_has_waited_is_behind_until_it_is_drained);
    tcase_add_test(tcase, a_clock_holds_only_what_is_ready_before_its_tick);
    tcase_add_test(tcase, a_push_can_give_its_strides_and_all_that_was_put_in_front);
    tcase_add_test(tcase, a_total_and_all_that_follows_it_come_at_the_end);
    tcase_add_test(tcase, what_would_overflow_is_past_the_limits);
    suite_add_tcase(suite, tcase);
    return suite;
}
