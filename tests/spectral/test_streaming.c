/* Random stfts: their values against a naive DFT, and their bits and timing however they are fed.
 * A failure names its seed and chain. */
#include "oracle/dice.h"
#include "support/running.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXAMPLES = 400, MOST_FRAMES = 700, MOST_CHANNELS = 9 };

typedef struct example {
    int seed;
    struct dice dice;
    int n, win, hop, padding, window, channels, frames;
    int span; /* the samples that a spectrum waits for */
    bool detrends;
    double power, preemph;
    pp_input input;
    char chain[320];
    float samples[MOST_FRAMES * MOST_CHANNELS];
} example;

#define REQUIRE(example, condition)                                                                \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("seed %d, '%s': %s", (example)->seed, (example)->chain, #condition);      \
    } while (0)

/* The chain is the stft between `before` and `after`. */
static void make_example(example *e, int seed, const char *before, const char *after) {
    static const char *const windows[] = {"hann", "hamming", "rect", "povey"};
    *e = (example){.seed = seed, .dice = dice_from_seed((uint64_t)seed)};
    struct dice *dice = &e->dice;
    e->n = PICK(dice, int, 1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 30, 45, 46, 64, 77, 97, 100);
    e->win = chance(dice, 50) ? e->n : (int)roll(dice, 1, e->n);
    e->hop = (int)roll_size(dice, 1 + e->n / 16, 3 + e->n + e->n / 2);
    e->padding = chance(dice, 50) ? e->n / 2 : 0;
    e->window = (int)roll(dice, 0, 3);
    e->span = e->padding || chance(dice, 50) ? e->n : e->win;
    e->detrends = chance(dice, 30);
    e->preemph = PICK(dice, double, 0, 0, 0.97, -0.5);
    e->power = PICK(dice, double, 2, 2, 1, 1.5);
    e->channels = (int)roll_size(dice, 1, MOST_CHANNELS);
    e->frames = (int)roll(dice, 0, chance(dice, 30) ? e->n + 1 : 7 * e->n);
    e->input = (pp_input){.dtype = PP_F32,
                          .rank = e->channels > 1 || chance(dice, 50),

                          .rate = 8000,
                          .pulse = roll_size(dice, 1, 256),
                          .has_length = true,
                          .length = e->frames};
    e->input.shape[0] = e->input.rank ? e->channels : 0;
    for (int i = 0; i < e->frames * e->channels; i++)
        e->samples[i] = (float)roll(dice, -1000, 1000) / 1000;
    snprintf(e->chain, sizeof e->chain,
             "%sstft n=%d win=%d hop=%d window=%s power=%g preemph=%g%s%s%s%s", before, e->n,
             e->win, e->hop, windows[e->window], e->power, e->preemph, e->padding ? " center" : "",
             e->span < e->n ? " align=start" : "", e->detrends ? " detrend" : "", after);
}

static size_t windows_within(const example *e, size_t frames) {
    return frames < (size_t)e->span ? 0 : (frames - (size_t)e->span) / (size_t)e->hop + 1;
}

static double sample_at(const example *e, int t, int channel) {
    return t < 0 || t >= e->frames ? 0 : e->samples[t * e->channels + channel];
}

static double naive_weight(const example *e, int tap) {
    if (e->win == 1) return 1;
    if (e->window == PP_STFT_POVEY) return pow(fabs(sin(M_PI * tap / (e->win - 1))), 1.7);
    const double hump = pow(sin(M_PI * tap / e->win), 2);
    return (double[]){hump, 0.08 + 0.92 * hump, 1}[e->window];
}

static double naive_magnitude(const example *e, int spectrum, int bin, int channel) {
    const int first = spectrum * e->hop - e->padding + (e->span - e->win) / 2;
    double mean = 0;
    for (int tap = 0; e->detrends && tap < e->win; tap++)
        mean += sample_at(e, first + tap, channel) / e->win;
    double complex sum = 0;
    for (int tap = 0; tap < e->win; tap++) {
        const double x = sample_at(e, first + tap, channel) - mean;
        const double before = tap ? sample_at(e, first + tap - 1, channel) - mean : x;
        sum += naive_weight(e, tap) * (x - e->preemph * before) *
               cexp(-2 * I * M_PI * bin * tap / e->n);
    }
    return cabs(sum);
}

static struct outcome run_whole(const example *e) {
    pp_plan *plan = plan_or_fail(e->chain, &e->input, NULL);
    struct outcome whole = run_in_pulses(plan, e->samples, (size_t)e->frames, MOST_FRAMES);
    REQUIRE(e, pp_plan_describe(plan)->output.length == (int64_t)whole.frames);
    pp_plan_destroy(plan);
    return whole;
}

START_TEST(bins_are_those_of_a_naive_dft) {
    for (int number = 0; number < scaled_cases(EXAMPLES); number++) {
        example e;
        make_example(&e, (int)seed_of_case(number), "", "");
        struct outcome whole = run_whole(&e);
        REQUIRE(&e, whole.frames == windows_within(&e, (size_t)(e.frames + 2 * e.padding)));
        const int bins = e.n / 2 + 1, cells = (int)whole.frames * bins * e.channels;
        for (int cell = 0; cell < cells; cell++) {
            const int row = cell / e.channels;
            const double found = pow(((float *)whole.values)[cell], 1 / e.power);
            const double exact = naive_magnitude(&e, row / bins, row % bins, cell % e.channels);
            REQUIRE(&e, fabs(found - exact) <= 1e-6 * e.win);
        }
        outcome_free(&whole);
    }
}
END_TEST

/* Carries on in a copy, and spoils the original. */
static pp_stream *move_stream(const pp_plan *plan, pp_stream *stream, void **memory) {
    const size_t bytes = pp_plan_describe(plan)->state_bytes;
    void *fresh = memset(malloc(bytes), 0xff, bytes);
    pp_stream *copy = NULL;
    pp_stream_init(plan, fresh, bytes, &copy);
    if (stream) pp_stream_copy(copy, stream);
    if (*memory) memset(*memory, 0xff, bytes);
    free(*memory);
    *memory = fresh;
    return copy;
}

/* Pushes and flushes in random pieces, with exactly the room that each needs. If `is_timed`, a
 * spectrum must leave with its last sample. Returns the frames written. */
static size_t feed(example *e, const pp_plan *plan, bool is_timed, char *out) {
    const pp_plan_info *info = pp_plan_describe(plan);
    void *memory = NULL;
    pp_stream *stream = move_stream(plan, NULL, &memory);
    size_t given = 0, produced = 0;
    if (chance(&e->dice, 50)) {
        REQUIRE(e, !pp_stream_push(stream, e->samples + 1, (size_t)e->frames / 2, out, SIZE_MAX,
                                   &produced));
        REQUIRE(e, pp_stream_reset(stream) == PP_OK);
    }
    for (size_t at = 0; at < (size_t)e->frames;) {
        const size_t count = (size_t)roll_size(&e->dice, 1, e->frames - (int64_t)at + 1) - 1;
        const int64_t due = pp_stream_push_count(stream, count);
        REQUIRE(e, due <= pp_plan_push_room(plan, count));
        REQUIRE(e, !pp_stream_push(stream, e->samples + at * (size_t)e->channels, count,
                                   out + given * info->output.frame_bytes, (size_t)due, &produced));
        REQUIRE(e, produced == (size_t)due);
        at += count;
        given += produced;
        if (info->clocked) {
            REQUIRE(e, given == at / (size_t)info->output.stride);
        } else if (is_timed) {
            REQUIRE(e, given == windows_within(e, at + (size_t)e->padding));
        }
        if (chance(&e->dice, 10)) stream = move_stream(plan, stream, &memory);
    }
    REQUIRE(e, pp_stream_flush_count(stream) <= pp_plan_flush_room(plan));
    do {
        REQUIRE(e, !pp_stream_flush(stream, out + given * info->output.frame_bytes,
                                    (size_t)roll(&e->dice, 1, 3), &produced));
        given += produced;
    } while (produced);
    free(memory);
    return given;
}

static const struct {
    const char *before, *after;
    bool is_timed; /* nothing but the stft waits */
} settings[] = {
    {"", "", true},
    {"", " | mel bands=7 | db", true},
    {"", " | mel bands=7 kaldi | log | dct n=4", true},
    {"", " | mel bands=6 htk | max k=2,2 s=2,2 ceil", false},
    {"avg k=3 s=2 pad=1 | pad before=40 after=90 mode=reflect | ", "", false},
    {"s = delay n=150 | ", "; s | avg k=5 pad=same | sub s | mel bands=3", false},
    {"s = ", "; early = s | skip n=3; s | sub early | mel bands=2", false},
    {"param gain=2; ", " | mul gain", true},
};

START_TEST(any_split_gives_the_same_bits_on_time) {
    for (int number = 0; number < scaled_cases(EXAMPLES); number++) {
        example e;
        make_example(&e, (int)seed_of_case(number), settings[_i].before, settings[_i].after);
        struct outcome whole = run_whole(&e);
        const pp_options options = {.clocked = e.seed % 2,
                                    .isa = (pp_isa)roll(&e.dice, PP_ISA_BEST, PP_ISA_NEON)};
        pp_plan *plan = plan_or_fail(e.chain, &e.input, &options);
        const pp_plan_info *info = pp_plan_describe(plan);
        if (settings[_i].is_timed) {
            REQUIRE(&e, info->output.lookahead == e.span - 1 - e.padding);
            REQUIRE(&e, info->delay == (e.span - 1 - e.padding) / e.hop);
        }
        const size_t zeros = options.clocked ? (size_t)info->delay : 0;
        const size_t bytes = info->output.frame_bytes;
        char *out = malloc((zeros + whole.frames) * bytes + 1);
        REQUIRE(&e, feed(&e, plan, settings[_i].is_timed, out) == zeros + whole.frames);
        for (size_t i = 0; i < zeros * bytes; i++)
            REQUIRE(&e, out[i] == 0);
        REQUIRE(&e, memcmp(out + zeros * bytes, whole.values, whole.frames * bytes) == 0);
        free(out);
        outcome_free(&whole);
        pp_plan_destroy(plan);
    }
}
END_TEST

START_TEST(a_nan_spoils_only_its_own_windows_and_channel) {
    const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 8000};
    float samples[64][2] = {[20] = {NAN, 0}};
    pp_plan *plan = plan_or_fail("stft n=16 hop=8 | mel bands=1", &stereo, NULL);
    struct outcome outcome = run_in_pulses(plan, samples, 64, 5);
    const float(*bands)[2] = (const float(*)[2])outcome.values;
    ck_assert_uint_eq(outcome.frames, 7);
    for (int j = 0; j < 7; j++) {
        ck_assert(j == 1 || j == 2 ? isnan(bands[j][0]) : bands[j][0] == 0);
        ck_assert(bands[j][1] == 0);
    }
    outcome_free(&outcome);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("spectral streaming");
    TCase *tests = tcase_create("streaming");
    tcase_add_test(tests, bins_are_those_of_a_naive_dft);
    tcase_add_loop_test(tests, any_split_gives_the_same_bits_on_time, 0, COUNT_OF(settings));
    tcase_add_test(tests, a_nan_spoils_only_its_own_windows_and_channel);
    suite_add_tcase(suite, tests);
    return suite;
}
