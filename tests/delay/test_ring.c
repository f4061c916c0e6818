/* The ring of frames. Each frame here is a letter, three times over. */
#include "delay/ring.h"
#include "oracle/guarded.h"
#include "support/suite.h"

#include <string.h>

enum { FRAME_BYTES = 3, CAPACITY = 5 };

static pp_ring ring;
static guarded memory;
static char *state;

static void plan_ring(int64_t capacity) {
    pp_state_layout layout = {0};
    ring = pp_ring_plan(&layout, sizeof(pp_ring_counts), capacity, FRAME_BYTES);
    state = (char *)guarded_place_at_end(&memory, (size_t)layout.bytes);
    *(pp_ring_counts *)state = (pp_ring_counts){0};
}

static void set_up(void) {
    plan_ring(CAPACITY);
}

static void tear_down(void) {
    ck_assert(guarded_margins_are_untouched(&memory));
    guarded_free(&memory);
}

static const char *frames_of(const char *letters) {
    static char frames[26 * FRAME_BYTES];
    for (size_t i = 0; i < strlen(letters); i++)
        memset(frames + i * FRAME_BYTES, letters[i], FRAME_BYTES);
    return frames;
}

static size_t append(const char *letters) {
    const size_t held = pp_ring_held(state);
    pp_ring_append(&ring, state, frames_of(letters), strlen(letters));
    return pp_ring_held(state) - held;
}

static void remember(const char *letters) {
    pp_ring_remember(&ring, state, frames_of(letters), strlen(letters));
}

static void assert_holds(const char *letters) {
    ck_assert_uint_eq(pp_ring_held(state), strlen(letters));
    for (size_t age = 0; letters[age]; age++)
        ck_assert_mem_eq(pp_ring_at(&ring, state, age, NULL), frames_of(letters + age),
                         FRAME_BYTES);
}

START_TEST(it_takes_only_what_fits) {
    ck_assert_uint_eq(append("abc"), 3);
    ck_assert_uint_eq(append("defg"), 2);
    ck_assert_uint_eq(append("h"), 0);
    assert_holds("abcde");
}
END_TEST

START_TEST(frames_keep_their_order_and_their_place_across_the_wrap) {
    append("abcd");
    const char *d = pp_ring_at(&ring, state, 3, NULL);
    pp_ring_drop(&ring, state, 3);
    append("efgh");
    assert_holds("defgh");
    ck_assert_ptr_eq(pp_ring_at(&ring, state, 0, NULL), d);
}
END_TEST

START_TEST(a_run_stops_at_the_wrap_or_at_the_newest_frame) {
    append("abcd");
    pp_ring_drop(&ring, state, 3);
    append("efg");
    const size_t runs[] = {2, 1, 2, 1};
    for (size_t age = 0; age < COUNT_OF(runs); age++) {
        size_t run = 0;
        pp_ring_at(&ring, state, age, &run);
        ck_assert_uint_eq(run, runs[age]);
    }
}
END_TEST

START_TEST(remembering_keeps_the_newest_frames) {
    remember("abc");
    remember("");
    assert_holds("abc");
    remember("defg");
    assert_holds("cdefg");
    remember("hijklmnopqrs");
    assert_holds("opqrs");
}
END_TEST

START_TEST(a_copy_joins_the_two_sides_of_the_wrap) {
    char copy[CAPACITY * FRAME_BYTES];
    append("abcd");
    pp_ring_drop(&ring, state, 3);
    append("efg");
    pp_ring_copy(&ring, state, copy, 3);
    ck_assert_mem_eq(copy, frames_of("def"), 3 * FRAME_BYTES);
}
END_TEST

START_TEST(a_ring_of_no_frames_is_empty_and_full) {
    plan_ring(0);
    ck_assert_uint_eq(append("a"), 0);
    remember("a");
    assert_holds("");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("ring");
    TCase *tcase = tcase_create("ring");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, it_takes_only_what_fits);
    tcase_add_test(tcase, frames_keep_their_order_and_their_place_across_the_wrap);
    tcase_add_test(tcase, a_run_stops_at_the_wrap_or_at_the_newest_frame);
    tcase_add_test(tcase, remembering_keeps_the_newest_frames);
    tcase_add_test(tcase, a_copy_joins_the_two_sides_of_the_wrap);
    tcase_add_test(tcase, a_ring_of_no_frames_is_empty_and_full);
    suite_add_tcase(suite, tcase);
    return suite;
}
