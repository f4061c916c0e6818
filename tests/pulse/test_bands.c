/* Chains that run in bands. Each example must equal the oracle, and keep its bits at any band
 * height and with any number of workers, or on whole frames. */
#include "support/property.h"
#include "support/running.h"

#include <string.h>

#define ANY_GRAPH .pools = 3, .shifts = 2, .maps = 3, .joins = 3, .forcing.band_rows = 6

static const struct property properties[] = {
    {"graphs in bands",
     400,
     {FRAMES_WIDE, ANY_GRAPH, .most_moves = 6, .most_taps = 3, .most_frame_taps = 5,
      .most_stride = 3, .most_shift = 5, .params = true, .most_cells = 8000}},
    {"ports, rates and passes in bands",
     150,
     {FRAMES_WIDE, ANY_GRAPH, .most_moves = 6, .most_taps = 3, .most_frame_taps = 3,
      .most_stride = 3, .most_shift = 5, .params = true, .repeats = true, .ports = true,
      .summaries = true, .most_cells = 8000}},
    {"windows of rows in bands",
     400,
     {FRAMES_WIDE, ANY_GRAPH, .most_moves = 8, .most_taps = 1, .most_frame_taps = 7,
      .most_stride = 1, .most_shift = 3, .most_cells = 3000}},
    {"windows of time in bands",
     60,
     {FRAMES_TILED, ANY_GRAPH, .most_moves = 3, .most_taps = 40, .most_stride = 4,
      .time_only = true, .whole_axis_percent = 10, .most_cells = 400000}},
    {"tall windows of large frames",
     30,
     {FRAMES_LARGE, .most_moves = 2, .pools = 4, .maps = 1, .most_taps = 1, .most_stride = 1,
      .most_frame_taps = 3, .whole_axis_percent = 50, .most_cells = 600000,
      .forcing.band_rows = 6}},
};

static const char motion_grid[] =
    "background = cast to=f32 | smooth up=0.05 | cast to=u8;"
    "absdiff background | gt 25 | min k=1,3,3 pad=same | max k=1,3,3 pad=same | cast to=f32 | "
    "avg k=1,120,120 s=1,120,120";

static const pp_input video = {.dtype = PP_U8, .rank = 2, .shape = {1080, 1920}, .pulse = 1};

static const struct {
    const char *chain;
    int history_bytes_per_pixel;
} video_chains[] = {
    {motion_grid, 4},
    {"p = pad before=1 mode=edge; absdiff p | cast to=f32 | avg k=1,all,all", 3},
    {"cast to=f32 | square | max k=1,5,5 | sum k=1,all,all", 0},
};

START_TEST(temporaries_take_less_than_one_frame_of_bytes) {
    pp_plan *plan = plan_or_fail(video_chains[_i].chain, &video, NULL);
    const pp_plan_info *info = pp_plan_describe(plan);
    const uint64_t frame = info->input.frame_bytes;
    /* One frame is for input that has to be staged. */
    ck_assert_uint_lt(info->scratch_bytes - frame, frame);
    ck_assert_uint_lt(info->history_bytes,
                      frame * (uint64_t)video_chains[_i].history_bytes_per_pixel + frame / 8);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_plan_says_how_many_workers_it_can_use) {
    const pp_options options = {.workers = 3};
    pp_plan *large = plan_or_fail(motion_grid, &video, &options);
    pp_plan *small = plan_or_fail("abs | max k=3", &(pp_input){.dtype = PP_F32}, &options);
    pp_stage_info stage;
    ck_assert_int_eq(pp_plan_describe(large)->workers, 3);
    ck_assert_int_eq(pp_plan_stage(large, 0, &stage), PP_OK);
    ck_assert_int_gt(stage.band_rows, 0);
    ck_assert_int_eq(pp_plan_describe(small)->workers, 1);
    ck_assert_int_eq(pp_plan_stage(small, 0, &stage), PP_OK);
    ck_assert_int_eq(stage.band_rows, 0);
    pp_plan_destroy(large);
    pp_plan_destroy(small);
}
END_TEST

static const char *const tall_chains[] = {"max k=1,16,16 s=1,16,16", motion_grid,
                                          "avg k=30 | max k=1,101,101 pad=same"};

START_TEST(more_workers_never_give_fewer_stripes_or_double_the_history) {
    pp_plan *alone = plan_or_fail(tall_chains[_i], &video, NULL);
    int64_t stripes = 2;
    for (int64_t workers = 2; workers <= PP_MAX_WORKERS; workers *= 2) {
        pp_plan *plan = plan_or_fail(tall_chains[_i], &video, &(pp_options){.workers = workers});
        const pp_plan_info *info = pp_plan_describe(plan);
        ck_assert_int_ge(info->workers, stripes);
        ck_assert_uint_le(info->history_bytes, 2 * pp_plan_describe(alone)->history_bytes);
        stripes = info->workers;
        pp_plan_destroy(plan);
    }
    pp_plan_destroy(alone);
}
END_TEST

START_TEST(too_many_workers_are_refused) {
    pp_plan *plan = NULL;
    pp_error error;
    const pp_options options = {.workers = PP_MAX_WORKERS + 1};
    ck_assert_int_eq(pp_plan_parse("abs", &video, &options, &plan, &error), PP_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(error.message, "256 workers"));
    ck_assert_int_eq(pp_stream_lend_threads(NULL, NULL, NULL), PP_ERROR_ARGUMENT);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("bands");
    TCase *plans = tcase_create("plans");
    tcase_add_loop_test(plans, temporaries_take_less_than_one_frame_of_bytes, 0,
                        COUNT_OF(video_chains));
    tcase_add_test(plans, a_plan_says_how_many_workers_it_can_use);
    tcase_add_loop_test(plans, more_workers_never_give_fewer_stripes_or_double_the_history, 0,
                        COUNT_OF(tall_chains));
    tcase_add_test(plans, too_many_workers_are_refused);
    suite_add_tcase(suite, plans);
    add_properties(suite, properties, COUNT_OF(properties));
    return suite;
}
