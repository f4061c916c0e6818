/* The closed forms of a window's geometry, against counting. */
#include "support/small_windows.h"
#include "support/suite.h"

static bool count_is_right(const pp_window *window, int64_t length) {
    return pp_window_count(window, length) == count_windows(window, length);
}

START_TEST(an_axis_has_as_many_windows_as_slide_onto_it) {
    assert_for_small_windows(count_is_right);
}
END_TEST

static bool complete_is_right(const pp_window *window, int64_t arrived) {
    int64_t complete = 0;
    while (last_tap(window, complete) < arrived)
        complete++;
    return pp_window_complete(window, arrived) == complete;
}

START_TEST(a_window_is_complete_once_its_last_tap_has_arrived) {
    assert_for_small_windows(complete_is_right);
}
END_TEST

static bool taps_are_right(const pp_window *window, int64_t length) {
    for (int64_t index = 0; index < count_windows(window, length); index++)
        for (int64_t low = -2; low <= length; low++) {
            pp_taps got = pp_window_taps(window, index, low, length);
            pp_taps wanted = count_taps(window, index, low, length);
            if (got.count != wanted.count || (got.count && got.first != wanted.first)) return false;
        }
    return true;
}

START_TEST(the_taps_in_a_range_are_found) {
    assert_for_small_windows(taps_are_right);
}
END_TEST

static bool causal_is_right(const pp_window *given, int64_t length) {
    pp_window window = *given;
    pp_window_pad(&window, PP_PADDING_CAUSAL, length);
    if (window.span < window.stride) return window.before == 0 && window.after == 0;
    return last_tap(&window, 0) == window.stride - 1 && window.after == 0;
}

START_TEST(a_causal_window_ends_on_the_last_frame_of_its_stride) {
    assert_for_small_windows(causal_is_right);
}
END_TEST

static bool same_is_right(const pp_window *given, int64_t length) {
    pp_window upper = *given, lower = *given;
    pp_window_pad(&upper, PP_PADDING_SAME, length);
    pp_window_pad(&lower, PP_PADDING_SAME_LOWER, length);
    int64_t windows = (length + given->stride - 1) / given->stride, total = 0;
    while (length + total < (windows - 1) * given->stride + given->span)
        total++;
    return pp_window_count(&upper, length) == windows &&
           pp_window_count(&lower, length) == windows &&
           (length == 0 || (upper.before == total / 2 && lower.before == (total + 1) / 2));
}

START_TEST(same_padding_gives_a_window_per_stride_and_splits_what_they_need) {
    assert_for_small_windows(same_is_right);
}
END_TEST

START_TEST(positions_past_32_bits_are_exact) {
    const int64_t length = (INT64_C(1) << 62) - 1;
    const pp_window window = {
        .kernel = 3, .stride = 4, .dilation = 2, .span = 5, .before = 1, .ceil = true};
    const int64_t last = (INT64_C(1) << 60) - 1;
    ck_assert_int_eq(pp_window_count(&window, length), last + 1);
    ck_assert_int_eq(pp_window_complete(&window, length), last);
    ck_assert_int_eq(pp_window_taps(&window, last, 0, length).first, length - 4);
    ck_assert_int_eq(pp_window_divisor(&window, last, length, true), 2);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("window");
    TCase *tcase = tcase_create("window");
    tcase_add_test(tcase, an_axis_has_as_many_windows_as_slide_onto_it);
    tcase_add_test(tcase, a_window_is_complete_once_its_last_tap_has_arrived);
    tcase_add_test(tcase, the_taps_in_a_range_are_found);
    tcase_add_test(tcase, a_causal_window_ends_on_the_last_frame_of_its_stride);
    tcase_add_test(tcase, same_padding_gives_a_window_per_stride_and_splits_what_they_need);
    tcase_add_test(tcase, positions_past_32_bits_are_exact);
    suite_add_tcase(suite, tcase);
    return suite;
}
