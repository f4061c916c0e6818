/* PulsePad's closed forms, against counting. */
#include "pulse/pulse_pad.h"
#include "support/small_windows.h"
#include "support/suite.h"

static bool ends_are_right(const pp_window *window, int64_t length) {
    pp_pulse_pad pad = pp_pulse_pad_plan(window, false);
    int64_t windows = count_windows(window, length), tail = 0;
    while (windows > 0 && length + tail <= last_tap(window, windows - 1))
        tail++;
    return pp_pulse_pad_wait(&pad) == last_tap(window, 0) &&
           pp_pulse_pad_tail(&pad, length) == tail;
}

START_TEST(it_waits_for_the_first_window_and_pads_just_to_the_end_of_the_last) {
    assert_for_small_windows(ends_are_right);
}
END_TEST

static bool divisors_are_right(const pp_window *window, int64_t length) {
    pp_pulse_pad real = pp_pulse_pad_plan(window, false), padded = pp_pulse_pad_plan(window, true);
    for (int64_t index = 0; index < count_windows(window, length); index++) {
        int64_t real_taps = count_taps(window, index, 0, length).count;
        if (pp_pulse_pad_divisor(&real, index, length) != (real_taps ? real_taps : 1) ||
            pp_pulse_pad_divisor(&padded, index, length) !=
                count_taps(window, index, -window->before, length + window->after).count)
            return false;
    }
    return true;
}

START_TEST(a_divisor_counts_real_taps_or_padding_too_but_never_an_overhang) {
    assert_for_small_windows(divisors_are_right);
}
END_TEST

static bool open_end_is_right(const pp_window *window, int64_t length) {
    for (int include_pad = 0; include_pad < 2; include_pad++) {
        pp_pulse_pad pad = pp_pulse_pad_plan(window, include_pad);
        for (int64_t index = 0; last_tap(window, index) < length; index++) {
            int64_t divisor = pp_pulse_pad_divisor(&pad, index, INT64_MAX);
            if (divisor != pp_pulse_pad_divisor(&pad, index, length) ||
                (divisor == window->kernel) != (index >= pad.first_full))
                return false;
        }
    }
    return true;
}

START_TEST(a_complete_windows_divisor_needs_no_length_and_is_the_kernel_from_first_full_on) {
    assert_for_small_windows(open_end_is_right);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("PulsePad");
    TCase *tcase = tcase_create("PulsePad");
    tcase_add_test(tcase, it_waits_for_the_first_window_and_pads_just_to_the_end_of_the_last);
    tcase_add_test(tcase, a_divisor_counts_real_taps_or_padding_too_but_never_an_overhang);
    tcase_add_test(tcase,
                   a_complete_windows_divisor_needs_no_length_and_is_the_kernel_from_first_full_on);
    suite_add_tcase(suite, tcase);
    return suite;
}
