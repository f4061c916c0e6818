/* Delay as its reader sees it: one queue, of held frames and then offered ones. */
#include "delay/delay.h"
#include "oracle/guarded.h"
#include "support/suite.h"

#include <string.h>

static pp_ring ring;
static guarded memory;
static char *state;

static void plan_delay(int64_t capacity, size_t frame_bytes) {
    pp_state_layout layout = {0};
    ring = pp_ring_plan(&layout, capacity, frame_bytes);
    state = (char *)guarded_place_at_end(&memory, (size_t)layout.bytes);
    pp_ring_clear(&ring, state);
}

static void tear_down(void) {
    guarded_free(&memory);
}

START_TEST(frames_that_are_wanted_at_once_are_not_copied) {
    plan_delay(4, 1);
    const char *pulse = "abc";
    pp_offer offer = {pulse, 3};
    pp_offer front = pp_delay_front(&ring, state, &offer);
    ck_assert_ptr_eq(front.frames, pulse);
    ck_assert_uint_eq(front.count, 3);
    pp_delay_advance(&ring, state, &offer, 3);
    pp_delay_hold(&ring, state, &offer);
    ck_assert_uint_eq(pp_ring_held(&ring, state), 0);
}
END_TEST

START_TEST(held_frames_come_before_the_next_pulse) {
    plan_delay(4, 1);
    pp_offer offer = {"abc", 3};
    pp_delay_advance(&ring, state, &offer, 1);
    pp_delay_hold(&ring, state, &offer);
    ck_assert_uint_eq(offer.count, 0);

    offer = (pp_offer){"de", 2};
    pp_offer front = pp_delay_front(&ring, state, &offer);
    ck_assert_uint_eq(front.count, 2);
    ck_assert_mem_eq(front.frames, "bc", 2);
    pp_delay_advance(&ring, state, &offer, 2);
    ck_assert_mem_eq(pp_delay_front(&ring, state, &offer).frames, "de", 2);
}
END_TEST

START_TEST(what_does_not_fit_stays_on_offer) {
    plan_delay(_i, 1);
    const char *pulse = "abcde";
    pp_offer offer = {pulse, 5};
    pp_delay_hold(&ring, state, &offer);
    ck_assert_ptr_eq(offer.frames, pulse + _i);
    ck_assert_int_eq((int)offer.count, 5 - _i);
}
END_TEST

START_TEST(a_reader_that_lags_by_the_capacity_gets_every_frame_in_order) {
    static int32_t in[2000], out[COUNT_OF(in)];
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = (int32_t)i;
    const size_t lag = (size_t)_i;
    plan_delay(_i, sizeof *in);
    struct dice dice = dice_from_seed(lag);
    size_t arrived = 0, taken = 0;
    while (arrived < COUNT_OF(in)) {
        size_t pulse = pp_at_most(COUNT_OF(in) - arrived, roll(&dice, 0, 20));
        pp_offer offer = {(const char *)(in + arrived), pulse};
        arrived += pulse;
        while (taken + lag < arrived) {
            pp_offer front = pp_delay_front(&ring, state, &offer);
            size_t count = pp_min_size(front.count, arrived - lag - taken);
            ck_assert_uint_gt(count, 0);
            memcpy(out + taken, front.frames, count * sizeof *in);
            pp_delay_advance(&ring, state, &offer, count);
            taken += count;
        }
        pp_delay_hold(&ring, state, &offer);
        ck_assert_uint_eq(offer.count, 0);
    }
    ck_assert_uint_eq(pp_ring_held(&ring, state), lag);
    ck_assert_mem_eq(out, in, taken * sizeof *in);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("delay");
    TCase *tcase = tcase_create("delay");
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, frames_that_are_wanted_at_once_are_not_copied);
    tcase_add_test(tcase, held_frames_come_before_the_next_pulse);
    tcase_add_loop_test(tcase, what_does_not_fit_stays_on_offer, 0, 3);
    tcase_add_loop_test(tcase, a_reader_that_lags_by_the_capacity_gets_every_frame_in_order, 0, 18);
    suite_add_tcase(suite, tcase);
    return suite;
}
