/* The Delay of a window, and the view of raw history that it gives. */
#include "delay/rig.h"
#include "delay/windows.h"

#include <stdio.h>

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
static pp_window_delay delay;

static void start(size_t span, size_t stride, size_t block) {
    delay = (pp_window_delay){.step = blank_step()};
    pp_window_delay_plan(&delay, (int64_t)span, (int64_t)stride, (int64_t)block);
    rig_start(&delay.step);
}

static const pp_windows *take(const char *letters, size_t padding) {
    rig_pulses[0].padding = padding;
    return (const pp_windows *)rig_process(&delay.step, letters, 0)->data;
}

static void assert_shows_each_window_once(size_t span, size_t stride, size_t block) {
    size_t seen = 0;
    start(span, stride, block);
    for (size_t at = 0; at < strlen(alphabet); at += block) {
        char letters[sizeof alphabet] = "";
        const size_t frames = pp_min_size(block, strlen(alphabet) - at);
        snprintf(letters, sizeof letters, "%.*s", (int)frames, alphabet + at);
        const pp_windows *windows = take(letters, 0);
        ck_assert_int_eq(windows->first, (int64_t)seen);
        for (size_t window = 0; window < windows->count; window++, seen++) {
            for (size_t tap = 0, unbroken; tap < span; tap++) {
                const char *frame = pp_windows_frame(windows, window * stride + tap, &unbroken);
                if (memcmp(frame, alphabet + seen * stride + tap,
                           pp_min_size(unbroken, span - tap)) != 0)
                    ck_abort_msg("window %zu of span %zu, stride %zu", seen, span, stride);
            }
        }
        ck_assert_uint_eq(seen, at + frames < span ? 0 : (at + frames - span) / stride + 1);
    }
}

START_TEST(each_window_is_shown_in_the_pulse_that_completes_it) {
    for (size_t span = 1; span <= 7; span++)
        for (size_t stride = 1; stride <= 9; stride++)
            for (size_t block = 1; block <= 6; block++)
                assert_shows_each_window_once(span, stride, block);
}
END_TEST

START_TEST(padding_does_not_count_in_the_length) {
    start(3, 1, 4);
    ck_assert_int_eq(take("..", 2)->length, 0);
    ck_assert_int_eq(take("abc", 0)->length, 3);
    ck_assert_int_eq(take("d..", 2)->length, 4);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("windows");
    TCase *tcase = tcase_create("windows");
    tcase_add_checked_fixture(tcase, NULL, rig_stop);
    tcase_add_test(tcase, each_window_is_shown_in_the_pulse_that_completes_it);
    tcase_add_test(tcase, padding_does_not_count_in_the_length);
    suite_add_tcase(suite, tcase);
    return suite;
}
