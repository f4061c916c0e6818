/* What the audio callback does, under block sizes and stalls that no sound card gives on demand.
 * The signal is a ramp, so a frame's value is its number. */
#include "live/capture.h"
#include "support/suite.h"

enum { RATE = 10, PULSE = 8, MOST_BLOCK = 50000 };

static options given;
static chain_text chain;
static routes files;
static chain_plan plan;
static engine work;
static capture live;
static int64_t fed, index_count;

static void start(const char *text, int64_t length) {
    failure why = {0};
    stream_format input = format_of_frames(PP_F32, 1, &(int64_t){1});
    input.input_rate = (fraction){RATE, 1};
    input.length = length;
    given.pulse = PULSE;
    const plan_request request = {.given = &given, .chain = &chain, .files = &files};
    ck_assert_msg(chain_load(&chain, text, &why) &&
                      routes_make(&files, &given, &chain, NULL, &why) &&
                      plan_for_formats(&plan, &request, &input, &why) &&
                      engine_start(&work, &plan, &why) && capture_open(&live, &work, 0, &why),
                  "%s", why.message);
}

static void tear_down(void) {
    capture_close(&live);
    engine_close(&work);
    plan_close(&plan);
    routes_close(&files);
    chain_close(&chain);
    live = (capture){0};
    given = (options){0};
    fed = index_count = 0;
}

static void feed(size_t frames, bool overflowed) {
    static float samples[MOST_BLOCK];
    for (size_t i = 0; i < frames; i++)
        samples[i] = (float)fed++;
    capture_feed(&live, samples, frames, overflowed);
}

/* Takes all that waits, which must be its own frame number plus `offset`. Returns the count. */
static int64_t take_ramp(int64_t offset) {
    int64_t count = 0, wrong = 0;
    while (capture_take(&live)) {
        const void *values = live.taken[0].planes[0], *indices = live.taken[1].planes[0];
        for (size_t i = 0; i < live.taken[0].frames; i++, count++)
            wrong +=
                ((const float *)values)[i] != (float)(live.first_taken[0] + (int64_t)i + offset);
        for (size_t i = 0; i < live.taken[1].frames; i++, index_count++)
            wrong += ((const int64_t *)indices)[i] != live.first_taken[1] + (int64_t)i + offset;
    }
    ck_assert_int_eq(wrong, 0);
    return count;
}

START_TEST(the_block_size_may_change_on_every_call) {
    static const size_t sizes[] = {0, 1, PULSE, 3, PULSE + 1, 0, 100, 2, 63};
    given.indices = "-";
    start("max k=3 indices", UNKNOWN_LENGTH);
    int64_t taken = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        feed(sizes[i], false);
        taken += take_ramp(2);
        ck_assert_int_eq(taken, fed > 2 ? fed - 2 : 0);
    }
    ck_assert_int_eq(live.frames_dropped, 0);
    ck_assert_int_eq(index_count, taken);
    ck_assert(load_of(load_worst(&live.load)) > 0);
}
END_TEST

START_TEST(a_full_queue_drops_frames_counts_them_and_keeps_the_numbers_of_the_rest) {
    given.indices = "-";
    start("max k=1 indices", UNKNOWN_LENGTH);
    feed(MOST_BLOCK, false);
    int64_t kept = take_ramp(0);
    ck_assert_int_eq(index_count, kept);
    ck_assert_int_gt(live.frames_dropped, 0);
    ck_assert_int_eq(kept + live.frames_dropped, MOST_BLOCK);
    feed(5, false);
    ck_assert_int_eq(take_ramp(0), 5);
    ck_assert_int_eq(live.first_taken[0], MOST_BLOCK);
}
END_TEST

START_TEST(a_burst_of_frames_in_front_is_not_dropped) {
    start("delay n=100000", UNKNOWN_LENGTH);
    feed(1, false);
    ck_assert_uint_eq(queue_ready_count(&live.queues[0]), 100001);
}
END_TEST

START_TEST(the_length_cuts_a_block_and_overflows_count_until_then) {
    start("abs", 25);
    feed(20, true);
    ck_assert(!capture_is_complete(&live));
    feed(20, false);
    feed(20, true);
    ck_assert(capture_is_complete(&live));
    ck_assert_int_eq(take_ramp(0), 25);
    ck_assert_int_eq(live.overflows, 1);
}
END_TEST

START_TEST(once_stopped_a_callback_leaves_the_stream_alone) {
    start("abs", UNKNOWN_LENGTH);
    feed(4, false);
    capture_stop(&live);
    feed(4, false);
    ck_assert_int_eq(live.frames_in, 4);
    ck_assert_int_eq(take_ramp(0), 4);
}
END_TEST

START_TEST(the_load_is_of_a_whole_buffer_and_not_of_a_short_block) {
    load_meter load;
    load_start(&load, 0.03125);
    load_add(&load, (load_span){.busy_seconds = 0x1p-16, .sound_seconds = 0x1p-15});
    ck_assert_double_eq(load_of(load_worst(&load)), 0.5); /* all that there is so far */
    load_add(&load, (load_span){.busy_seconds = 0x1p-16, .sound_seconds = 0x1p-5 - 0x1p-15});
    ck_assert_double_eq(load_of(load_worst(&load)), 0x1p-10);
    load_add(&load, (load_span){.busy_seconds = 0x1p-7, .sound_seconds = 0x1p-5});
    load_add(&load, (load_span){.busy_seconds = 0, .sound_seconds = 0x1p-4});
    ck_assert_double_eq(load_of(load_worst(&load)), 0.25);
    ck_assert_double_eq(load_of(load.all), 0x1p-4 + 0x1p-12);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("capture");
    TCase *tcase = tcase_create("capture");
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, the_block_size_may_change_on_every_call);
    tcase_add_test(tcase, a_full_queue_drops_frames_counts_them_and_keeps_the_numbers_of_the_rest);
    tcase_add_test(tcase, a_burst_of_frames_in_front_is_not_dropped);
    tcase_add_test(tcase, the_length_cuts_a_block_and_overflows_count_until_then);
    tcase_add_test(tcase, once_stopped_a_callback_leaves_the_stream_alone);
    tcase_add_test(tcase, the_load_is_of_a_whole_buffer_and_not_of_a_short_block);
    suite_add_tcase(suite, tcase);
    return suite;
}
