/* The look-ahead limiter as a plug-in would run it, clocked and in place, on a real recording. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

static const char limiter[] =
    "param ceiling=0.5\n"
    "need = abs | max k=1,all | clamp min=ceiling | pow p=-1 | mul ceiling\n"
    "gain = need | min k=841 pad=600:240 | avg k=241 pad=causal\n"
    "in | mul gain\n";

enum { AHEAD_FRAMES = 240, BEHIND_FRAMES = 840, TURN_FRAMES = 1777 };

static float *recording;
static size_t frames, channels;
static pp_plan *plan;

/* Scaled to a peak of 2, so that every ceiling has work to do. */
static void load_recording(void) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(RECORDING, SFM_READ, &info);
    ck_assert_msg(file, "%s: %s", RECORDING, sf_strerror(NULL));
    frames = (size_t)info.frames;
    channels = (size_t)info.channels;
    recording = allocate(info.frames, channels * sizeof(float));
    ck_assert_int_eq(sf_readf_float(file, recording, info.frames), info.frames);
    sf_close(file);
    float peak = 0;
    for (size_t i = 0; i < frames * channels; i++)
        peak = fmaxf(peak, fabsf(recording[i]));
    for (size_t i = 0; i < frames * channels; i++)
        recording[i] *= 2 / peak;

    pp_input input = {PP_F32, .rank = 1, .shape = {info.channels}, .rate = info.samplerate,
                      .pulse = 64};
    plan = plan_or_fail(limiter, &input, &(pp_options){.clocked = true});
}

static void free_recording(void) {
    free(recording);
    pp_plan_destroy(plan);
}

/* The host switches between two ceilings every TURN_FRAMES. */
static const double ceilings[][2] = {{0.1, 0.1}, {0.891, 0.891}, {0.891, 0.1}};

static double ceiling_at(const double pair[2], size_t frame) {
    return pair[frame / TURN_FRAMES % 2];
}

/* Returns the output, with the delay's zeros in front. */
static float *limit_in_place(const double pair[2], size_t block) {
    float *audio = allocate((int64_t)frames + AHEAD_FRAMES, channels * sizeof(float));
    memcpy(audio, recording, frames * channels * sizeof(float));
    pp_stream *stream = stream_or_fail(plan);
    int ceiling = pp_plan_find_param(plan, "ceiling");
    size_t produced = 0;
    for (size_t at = 0; at < frames; at += produced) {
        size_t end = pair[0] == pair[1] ? frames : (at / TURN_FRAMES + 1) * TURN_FRAMES;
        size_t count =
            (size_t)smaller((int64_t)block, smaller((int64_t)end, (int64_t)frames) - (int64_t)at);
        float *buffer = audio + at * channels;
        if (pp_stream_set(stream, ceiling, ceiling_at(pair, at)) != PP_OK ||
            pp_stream_push(stream, buffer, count, buffer, count, &produced) != PP_OK ||
            produced != count)
            ck_abort_msg("a block of %zu at frame %zu gave %zu frames", count, at, produced);
    }
    ck_assert_int_eq(pp_stream_flush(stream, audio + frames * channels, AHEAD_FRAMES, &produced),
                     PP_OK);
    ck_assert_uint_eq(produced, AHEAD_FRAMES);
    ck_assert_int_eq(pp_stream_flush_count(stream), 0);
    pp_stream_destroy(stream);
    return audio;
}

/* The frame's peak over its ceiling. */
static double load_at(const float *audio, const double pair[2], size_t frame) {
    float peak = 0;
    for (size_t i = 0; i < channels; i++)
        peak = fmaxf(peak, fabsf(audio[frame * channels + i]));
    return peak / ceiling_at(pair, frame);
}

START_TEST(it_reports_a_delay_of_240_frames) {
    ck_assert_int_eq(pp_plan_describe(plan)->delay, AHEAD_FRAMES);
}
END_TEST

START_TEST(it_reaches_the_ceiling_and_never_passes_it) {
    float *audio = limit_in_place(ceilings[_i], 64);
    double highest[2] = {0, 0};
    for (size_t frame = 0; frame < frames; frame++) {
        double load = load_at(audio + AHEAD_FRAMES * channels, ceilings[_i], frame);
        double *of_this_ceiling = &highest[frame / TURN_FRAMES % 2];
        *of_this_ceiling = fmax(*of_this_ceiling, load);
    }
    ck_assert_double_eq_tol(highest[0], 1, 1e-5);
    ck_assert_double_eq_tol(highest[1], 1, 1e-5);
    free(audio);
}
END_TEST

START_TEST(it_only_delays_what_is_far_from_a_peak) {
    const double *pair = ceilings[1];
    float *audio = limit_in_place(pair, 64);
    size_t quiet_frames = 0, compared = 0;
    for (size_t newest = 0; newest < frames; newest++) {
        quiet_frames = load_at(recording, pair, newest) < 1 ? quiet_frames + 1 : 0;
        if (quiet_frames <= AHEAD_FRAMES + BEHIND_FRAMES) continue;
        float in = recording[(newest - AHEAD_FRAMES) * channels], out = audio[newest * channels];
        if (!(fabsf(out - in) <= 1e-5)) ck_abort_msg("frame %zu is %g, not %g", newest, out, in);
        compared++;
    }
    ck_assert_uint_gt(compared, frames / 10);
    free(audio);
}
END_TEST

START_TEST(every_block_size_gives_the_same_bits) {
    const size_t blocks[] = {1, 7, 64, 240, 441, 4096};
    float *at_once = limit_in_place(ceilings[_i], frames);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        float *audio = limit_in_place(ceilings[_i], blocks[i]);
        size_t bytes = (frames + AHEAD_FRAMES) * channels * sizeof(float);
        ck_assert_msg(memcmp(audio, at_once, bytes) == 0, "blocks of %zu differ", blocks[i]);
        free(audio);
    }
    free(at_once);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("limiter");
    TCase *tcase = tcase_create("limiter");
    tcase_add_checked_fixture(tcase, load_recording, free_recording);
    tcase_add_test(tcase, it_reports_a_delay_of_240_frames);
    tcase_add_loop_test(tcase, it_reaches_the_ceiling_and_never_passes_it, 0, COUNT_OF(ceilings));
    tcase_add_test(tcase, it_only_delays_what_is_far_from_a_peak);
    tcase_add_loop_test(tcase, every_block_size_gives_the_same_bits, 0, COUNT_OF(ceilings));
    suite_add_tcase(suite, tcase);
    return suite;
}
