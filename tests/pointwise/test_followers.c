/* What the property tests are too short to see of smooth and hold: the bound over millions of
 * frames, and that a param at rest is the same as its number. */
#include "oracle/dice.h"
#include "support/running.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PULSE = 4096 };

/* A level in two parts, so that the recurrence's own roundings stay far below f64's bound. */
typedef struct exact_level {
    double large, small;
} exact_level;

static double follow(exact_level *y, double x, double up, double down) {
    const double gap = (x - y->large) - y->small;
    const double small = y->small + (gap > 0 ? up : down) * gap, large = y->large + small;
    *y = (exact_level){.large = large, .small = small - (large - y->large)};
    return large;
}

/* The levels are f32 down to a factor of 2^-10. Just above a power of two they round most coarsely.
 */
static const struct long_run {
    double up, down, init, level, noise;
    int pulses;
} long_runs[] = {
    {0x1p-10, 0x1p-10, 0, 1.001, 0, 10}, {0x1p-10, 0x1p-10, 0, 1.001, 1e-4, 40},
    {0.5, 0x1p-10, 0, 0, 1, 40},         {0.00097, 0.00097, 0, 1.001, 0, 10},
    {0.0003, 0.0003, 0, 1.001, 0, 20},   {1e-5, 0, 0, 0.7, 0, 300},
    {0.5, 1e-6, 1, 0.9, 0.1, 300},       {1e-8, 1e-8, 0.6, 0.7, 0, 1000},
    {1e-8, 3e-8, 0.5, 0.7, 0.3, 1000},
};

/* By `_i`: f32 with numbers, f32 with an `up` that keeps crossing 2^-10 for one frame, and f64. */
START_TEST(smooth_keeps_its_bound) {
    const struct long_run *run = &long_runs[_i / 3];
    const bool is_turned = _i % 3 == 1, is_f64 = _i % 3 == 2;
    char chain[160];
    char up_text[32] = "up";
    if (!is_turned) snprintf(up_text, sizeof up_text, "%.17g", run->up);
    snprintf(chain, sizeof chain, "param up=0; smooth up=%s down=%.17g init=%.17g", up_text,
             run->down, run->init);
    pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = is_f64 ? PP_F64 : PP_F32}, NULL);
    pp_stream *stream = stream_or_fail(plan);
    struct dice dice = dice_from_seed(1);
    exact_level y = {.large = run->init};
    double largest = run->init, worst = 0;
    for (int pulse = 0; pulse < run->pulses; pulse++) {
        static float floats[2][PULSE];
        static double doubles[2][PULSE];
        const bool is_blip = is_turned && pulse % 2;
        const double up = is_blip ? (run->up < 0x1p-10 ? 0x1p-10 : 1e-6) : run->up;
        const size_t frames = is_blip ? 1 : PULSE;
        for (size_t i = 0; i < frames; i++)
            doubles[0][i] = floats[0][i] =
                (float)(run->level + run->noise * (double)roll(&dice, -1000, 1000) / 1000);
        size_t produced;
        if (is_turned) ck_assert_int_eq(pp_stream_set(stream, 0, up), PP_OK);
        ck_assert_int_eq(
            is_f64 ? pp_stream_push(stream, doubles[0], frames, doubles[1], frames, &produced)
                   : pp_stream_push(stream, floats[0], frames, floats[1], frames, &produced),
            PP_OK);
        for (size_t i = 0; i < frames; i++) {
            const double wanted = follow(&y, doubles[0][i], up, run->down);
            const double error = fabs((is_f64 ? doubles[1][i] : floats[1][i]) - wanted);
            if (fabs(doubles[0][i]) > largest) largest = fabs(doubles[0][i]);
            if (!(error <= worst * largest)) worst = error / largest;
        }
    }
    ck_assert_msg(worst <= (is_f64 ? 1e-7 : 1e-4), "'%s' is off by %g", chain, worst);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

static const char *const twins[][2] = {
    {"cast to=f32 | smooth up=0.3 down=0.01",
     "param a=0.3; param b=0.01; cast to=f32 | smooth up=a down=b"},
    {"cast to=f32 | smooth up=5ms down=2s",
     "param a=5ms; param b=2s; cast to=f32 | smooth up=a down=b"},
    {"cast to=f32 | smooth up=1 down=0", "param a=7; param b=-1; cast to=f32 | smooth up=a down=b"},
    {"cast to=f32 | smooth up=0.05 | cast to=u8",
     "param a=0.05; cast to=f32 | smooth up=a | cast to=u8"},
    {"cast to=f32 | smooth up=1s init=first | cast to=u8",
     "param a=1s; cast to=f32 | smooth up=a init=first | cast to=u8"},
    {"cast to=f64 | decay by=0.9", "param a=0.9; cast to=f64 | decay by=a"},
    {"cast to=f64 | pow p=-1", "param a=-1; cast to=f64 | pow p=a"},
    {"cast to=f64 | pow p=2", "param a=2; cast to=f64 | pow p=a"},
};

START_TEST(a_param_at_rest_gives_the_bits_of_its_number) {
    enum { FRAMES = 50, CELLS = 2 * 70 };
    const pp_input input = {.dtype = PP_U8, .rank = 2, .shape = {2, 70}, .rate = 44100};
    uint8_t in[FRAMES * CELLS];
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = (uint8_t)(i * i / 7);
    pp_plan *plans[2];
    struct outcome outcomes[2];
    for (int i = 0; i < 2; i++) {
        plans[i] = plan_or_fail(twins[_i][i], &input, NULL);
        outcomes[i] = run_in_pulses(plans[i], in, FRAMES, 7);
    }
    const size_t bytes = FRAMES * pp_plan_describe(plans[0])->output.frame_bytes;
    ck_assert_int_eq(memcmp(outcomes[0].values, outcomes[1].values, bytes), 0);
    for (int i = 0; i < 2; i++) {
        outcome_free(&outcomes[i]);
        pp_plan_destroy(plans[i]);
    }
}
END_TEST

static size_t frames_held(const char *chain, const pp_input *input) {
    static const uint8_t click[50000] = {1};
    pp_plan *plan = plan_or_fail(chain, input, NULL);
    struct outcome outcome = run_in_pulses(plan, click, sizeof click, sizeof click);
    const uint8_t *held = outcome.values, *end = memchr(held, 0, outcome.frames);
    ck_assert_ptr_nonnull(end);
    const size_t frames = (size_t)(end - held);
    outcome_free(&outcome);
    pp_plan_destroy(plan);
    return frames;
}

/* Every other one of these times is a tie, and few of them are doubles. */
static const struct {
    double rate;
    int64_t divisor;
    int stride;
    long long picoseconds;
} ties[] = {{44100, 1, 1, 5000000000},
            {44100, 1, 3, 5000000000},
            {48000, 1, 1, 31250000},
            {30000, 1001, 1, 50050000000}};

START_TEST(a_duration_param_holds_for_as_many_frames_as_the_duration_written_out) {
    const pp_input input = {
        .dtype = PP_U8, .rate = ties[_i].rate, .rate_divisor = ties[_i].divisor};
    for (long long times = 0; times < 120; times++) {
        char written[80], turned[80];
        const long long picoseconds = times * ties[_i].picoseconds;
        snprintf(written, sizeof written, "max k=1 s=%d | hold for=%llde-12s", ties[_i].stride,
                 picoseconds);
        snprintf(turned, sizeof turned, "param h=%llde-12s; max k=1 s=%d | hold for=h", picoseconds,
                 ties[_i].stride);
        ck_assert_msg(frames_held(written, &input) == frames_held(turned, &input), "%s", turned);
    }
}
END_TEST

START_TEST(only_a_slow_smooth_doubles_its_levels) {
    const pp_input video = {.dtype = PP_U8, .rank = 2, .shape = {100, 100}};
    static const struct {
        const char *chain;
        uint64_t level_bytes;
    } sizes[] = {{"cast to=f32 | smooth up=0.001 | cast to=u8", 4},
                 {"cast to=f32 | smooth up=0.05 down=0 init=first | cast to=u8", 4},
                 {"cast to=f32 | smooth up=0.0009 | cast to=u8", 8}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        pp_plan *plan = plan_or_fail(sizes[i].chain, &video, NULL);
        ck_assert_uint_eq(pp_plan_describe(plan)->history_bytes / 10000, sizes[i].level_bytes);
        pp_plan_destroy(plan);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("followers");
    TCase *tcase = tcase_create("followers");
    tcase_set_timeout(tcase, 120);
    tcase_add_loop_test(tcase, smooth_keeps_its_bound, 0, 3 * COUNT_OF(long_runs));
    tcase_add_loop_test(tcase, a_param_at_rest_gives_the_bits_of_its_number, 0, COUNT_OF(twins));
    tcase_add_loop_test(tcase,
                        a_duration_param_holds_for_as_many_frames_as_the_duration_written_out, 0,
                        COUNT_OF(ties));
    tcase_add_test(tcase, only_a_slow_smooth_doubles_its_levels);
    suite_add_tcase(suite, tcase);
    return suite;
}
