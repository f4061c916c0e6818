/* The FFT at every size against a DFT in f64, on every instruction set, and at the edges of f32. */
#include "oracle/dice.h"
#include "support/running.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY_SIZE_UP_TO = 1100, MOST_CHECKED_BINS = 48 };

static const double TOLERANCE = 2e-6;

static struct outcome run_chain(const char *chain, pp_isa isa, const float *samples, size_t frames,
                                size_t pulse) {
    const pp_input input = {.dtype = PP_F32, .rate = 16000, .pulse = (int64_t)pulse};
    pp_plan *plan = plan_or_fail(chain, &input, &(pp_options){.isa = isa});
    struct outcome outcome = run_in_pulses(plan, samples, frames, pulse);
    pp_plan_destroy(plan);
    return outcome;
}

static size_t hop_for(size_t n) {
    return 1 + n / 64;
}

static struct outcome magnitudes(size_t n, pp_isa isa, const float *samples, size_t frames,
                                 size_t pulse) {
    char chain[80];
    snprintf(chain, sizeof chain, "stft n=%zu hop=%zu window=rect power=1", n, hop_for(n));
    return run_chain(chain, isa, samples, frames, pulse);
}

/* Noise and a click have flat spectra, on which the bound is tightest. */
static float *make_signal(struct dice *dice, size_t frames, double scale) {
    float *samples = calloc(frames, sizeof *samples);
    const int kind = (int)roll(dice, 0, 2);
    const double step = (double)roll(dice, 0, 3141) / 1000;
    samples[roll(dice, 0, (int64_t)frames / 2)] = (float)scale;
    for (size_t i = 0; kind && i < frames; i++) {
        const double noise = (double)roll(dice, -100000, 100000) / 100000;
        samples[i] = (float)(scale * (kind == 1 ? noise : cos(step * (double)i)));
    }
    return samples;
}

/* The worst error over the largest magnitude. A large spectrum is checked at a sample of bins. */
static double relative_error(const float *found, const float *samples, size_t n,
                             struct dice *dice) {
    const size_t bins = n / 2 + 1;
    double *cosines = malloc(2 * n * sizeof *cosines), *sines = cosines + n;
    double worst = 0, largest = 0;
    for (size_t i = 0; i < n; i++) {
        cosines[i] = cos(2 * M_PI * (double)i / (double)n);
        sines[i] = sin(2 * M_PI * (double)i / (double)n);
    }
    for (size_t k = 0; k < bins; k++)
        largest = found[k] > largest ? found[k] : largest;
    for (size_t i = 0; i < (n <= EVERY_SIZE_UP_TO ? bins : MOST_CHECKED_BINS); i++) {
        const size_t k = n <= EVERY_SIZE_UP_TO ? i : (size_t)roll(dice, 0, (int64_t)bins - 1);
        double re = 0, im = 0;
        for (size_t t = 0, at = 0; t < n; t++, at = at + k < n ? at + k : at + k - n) {
            re += samples[t] * cosines[at];
            im += samples[t] * sines[at];
        }
        const double error = fabs(found[k] - hypot(re, im));
        worst = error <= worst ? worst : error;
        if (isnan(error)) break;
    }
    free(cosines);
    return worst == 0 ? 0 : worst / largest;
}

/* The first spectrum is held to the DFT. All of them must keep their bits when they are computed
 * one at a time on another instruction set, and not in batches. */
static void check_size(size_t n, size_t spectra, double scale) {
    struct dice dice = dice_from_seed(n);
    const size_t frames = n + (spectra - 1) * hop_for(n);
    float *samples = make_signal(&dice, frames, scale);
    struct outcome batched = magnitudes(n, PP_ISA_BEST, samples, frames, frames);
    ck_assert_uint_eq(batched.frames, spectra);
    const double error = relative_error((const float *)batched.values, samples, n, &dice);
    ck_assert_msg(error <= TOLERANCE, "n=%zu is off by %g", n, error);
    for (pp_isa isa = PP_ISA_C; pp_isa_name(isa); isa++) {
        if (pp_isa_resolve(isa) != isa) continue;
        struct outcome alone = magnitudes(n, isa, samples, frames, hop_for(n));
        ck_assert_msg(!memcmp(alone.values, batched.values, spectra * (n / 2 + 1) * sizeof(float)),
                      "n=%zu has other bits on %s", n, pp_isa_name(isa));
        outcome_free(&alone);
    }
    outcome_free(&batched);
    free(samples);
}

START_TEST(every_small_size_is_accurate_with_equal_bits_everywhere) {
    const size_t step = (size_t)(1 / test_scale());
    for (size_t n = 1; n <= EVERY_SIZE_UP_TO; n += n < 64 ? 1 : step | 1)
        check_size(n, 1 + n % 19, 1);
}
END_TEST

static const size_t large_sizes[] = {1102,  1103,  2048,  4096,  4099,   8000,  16384,
                                     22050, 28561, 44100, 65537, 131072, 200003};

START_TEST(large_sizes_are_too) {
    check_size(large_sizes[_i], 2, 1);
}
END_TEST

static const double scales[] = {1e-12, 1e19, 1e30};

START_TEST(magnitudes_hold_where_their_squares_would_not) {
    for (size_t n = 60; n < 70; n++)
        check_size(n, 1, scales[_i]);
}
END_TEST

static const char *const fading_chains[] = {
    "stft n=400 hop=160", "stft n=512 hop=128 power=1", "stft n=401 hop=160",
    "stft n=2048 hop=512 | mel bands=40 | db", "stft n=400 hop=160 | abs | mel bands=40 | log"};

/* Arithmetic that underflows is what makes a processor slow, and it raises a flag. */
START_TEST(a_subnormal_tail_is_silence_and_never_underflows) {
    enum { FRAMES = 4096 };
    static float tail[FRAMES], silence[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        tail[i] = (float)(1e-19 * exp(-i / 70.0) * cos(i));
    const pp_input input = {.dtype = PP_F32, .rate = 16000};
    for (pp_isa isa = PP_ISA_C; pp_isa_name(isa); isa++) {
        pp_plan *plan = plan_or_fail(fading_chains[_i], &input, &(pp_options){.isa = isa});
        struct outcome expected = run_in_pulses(plan, silence, FRAMES, 500);
        feclearexcept(FE_UNDERFLOW);
        struct outcome found = run_in_pulses(plan, tail, FRAMES, 500);
        ck_assert(!fetestexcept(FE_UNDERFLOW));
        ck_assert_uint_gt(found.frames, 0);
        ck_assert(!memcmp(found.values, expected.values,
                          found.frames * pp_plan_describe(plan)->output.frame_bytes));
        outcome_free(&expected);
        outcome_free(&found);
        pp_plan_destroy(plan);
    }
}
END_TEST

START_TEST(mel_has_the_same_bits_in_an_stfts_step_or_in_its_own) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct dice dice = dice_from_seed(seed);
        const int n = (int)roll(&dice, 2, 900), bands = (int)roll_size(&dice, 1, 150);
        char fused[80], apart[80];
        snprintf(fused, sizeof fused, "stft n=%d hop=9 | mel bands=%d", n, bands);
        snprintf(apart, sizeof apart, "stft n=%d hop=9 | abs | mel bands=%d", n, bands);
        float *samples = make_signal(&dice, 1000, 1);
        struct outcome expected = run_chain(fused, PP_ISA_BEST, samples, 1000, 1000);
        struct outcome found =
            run_chain(apart, (pp_isa)roll(&dice, PP_ISA_C, PP_ISA_NEON), samples, 1000, 7);
        ck_assert_msg(
            !memcmp(found.values, expected.values, found.frames * (size_t)bands * sizeof(float)),
            "%s", apart);
        outcome_free(&expected);
        outcome_free(&found);
        free(samples);
    }
}
END_TEST

/* A constant has power in bin 0 alone, which lies outside every band. */
START_TEST(an_infinite_bin_stays_out_of_the_bands_beside_it) {
    float constant[64];
    for (int i = 0; i < 64; i++)
        constant[i] = 1e30F;
    for (pp_isa isa = PP_ISA_C; pp_isa_name(isa); isa++) {
        struct outcome bands =
            run_chain("stft n=64 window=rect | mel bands=40", isa, constant, 64, 64);
        for (int band = 0; band < 40; band++)
            ck_assert(((const float *)bands.values)[band] == 0);
        outcome_free(&bands);
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral accuracy");
    TCase *tests = tcase_create("accuracy");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, every_small_size_is_accurate_with_equal_bits_everywhere);
    tcase_add_loop_test(tests, large_sizes_are_too, 0, COUNT_OF(large_sizes));
    tcase_add_loop_test(tests, magnitudes_hold_where_their_squares_would_not, 0, COUNT_OF(scales));
    tcase_add_loop_test(tests, a_subnormal_tail_is_silence_and_never_underflows, 0,
                        COUNT_OF(fading_chains));
    tcase_add_test(tests, mel_has_the_same_bits_in_an_stfts_step_or_in_its_own);
    tcase_add_test(tests, an_infinite_bin_stays_out_of_the_bands_beside_it);
    suite_add_tcase(suite, tests);
    return suite;
}
