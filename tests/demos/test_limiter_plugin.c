/* Hosts the built LV2 limiter as a DAW would: in place, at block sizes that keep changing. */
#include "limiter_chain.h"
#include "oracle/dice.h"
#include "support/running.h"

#include <dlfcn.h>
#include <lv2/core/lv2.h>
#include <math.h>
#include <string.h>

enum { FRAMES = 30000, RATE = 44100, LATENCY_FRAMES = 220 };
enum { IN_LEFT, OUT_LEFT = 2, CEILING = 4, LATENCY };

static void *library;
static const LV2_Descriptor *plugin;
static LV2_Handle instance;
static float ceiling, latency;
static float samples[FRAMES][2], planes[2][FRAMES];

static void load(void) {
    library = dlopen(PLUGIN, RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    LV2_Descriptor_Function describe;
    *(void **)&describe = dlsym(library, "lv2_descriptor");
    plugin = describe(0);
    ck_assert_ptr_null(describe(1));
    instance = plugin->instantiate(plugin, RATE, "", (const LV2_Feature *[]){NULL});
    ck_assert_ptr_nonnull(instance);
    ceiling = 0.5F;
    plugin->connect_port(instance, CEILING, &ceiling);
    plugin->connect_port(instance, LATENCY, &latency);

    /* Noise in bursts, of which every third is over the ceiling. */
    struct dice dice = dice_from_seed(1);
    for (int t = 0; t < FRAMES; t++) {
        for (int channel = 0; channel < 2; channel++)
            samples[t][channel] =
                (float)roll(&dice, -1000, 1000) / (t / 3000 % 3 == 1 ? 500.0F : 4000.0F);
    }
}

static void unload(void) {
    plugin->cleanup(instance);
    dlclose(library);
}

static void start(void) {
    plugin->activate(instance);
    for (int t = 0; t < FRAMES; t++) {
        planes[0][t] = samples[t][0];
        planes[1][t] = samples[t][1];
    }
}

/* If `crossed`, each output shares the buffer of the other channel's input. */
static void run_block(int from, int frames, int crossed) {
    for (int channel = 0; channel < 2; channel++) {
        plugin->connect_port(instance, (uint32_t)(IN_LEFT + channel), planes[channel] + from);
        plugin->connect_port(instance, (uint32_t)(OUT_LEFT + channel),
                             planes[channel ^ crossed] + from);
    }
    plugin->run(instance, (uint32_t)frames);
}

static float peak_between(int from, int to) {
    float peak = 0;
    for (int t = from; t < to; t++)
        peak = fmaxf(peak, fmaxf(fabsf(planes[0][t]), fabsf(planes[1][t])));
    return peak;
}

START_TEST(uneven_blocks_in_place_give_the_offline_result_after_the_latency) {
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = RATE};
    pp_plan *plan = plan_or_fail(limiter_chain, &input, NULL);
    struct outcome offline = run_in_pulses(plan, samples, FRAMES, FRAMES);
    const float *expected = offline.values;
    struct dice dice = dice_from_seed(2);

    /* Each round also shows that activating forgets the one before. */
    for (int round = 0; round < 4; round++) {
        const int crossed = round % 2;
        start();
        for (int at = 0, frames; at < FRAMES; at += frames) {
            frames = (int)roll_size(&dice, 1, FRAMES - at + 1) - 1;
            run_block(at, frames, crossed);
        }
        int wrong = 0;
        for (int i = 0; i < 2 * FRAMES; i++) {
            const float found = planes[(i % 2) ^ crossed][i / 2];
            wrong += found != (i < 2 * LATENCY_FRAMES ? 0 : expected[i - 2 * LATENCY_FRAMES]);
        }
        ck_assert_int_eq(wrong, 0);
    }
    outcome_free(&offline);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(an_empty_block_reports_the_latency) {
    start();
    latency = -1;
    run_block(0, 0, 0);
    ck_assert_float_eq(latency, LATENCY_FRAMES);
}
END_TEST

START_TEST(the_ceiling_follows_its_control_and_stays_in_range) {
    static const float asked[] = {0.125F, 0, NAN, 100}, kept[] = {0.125F, 0.01F, 0.01F, 1};
    const int change = 10000;
    start();
    run_block(0, change, 0);
    ceiling = asked[_i];
    run_block(change, FRAMES - change, 0);
    ck_assert_float_eq_tol(peak_between(0, change + LATENCY_FRAMES), 0.5F, 1e-5F);
    ck_assert_float_eq_tol(peak_between(change + LATENCY_FRAMES, FRAMES), kept[_i], 1e-5F);
}
END_TEST

START_TEST(a_nan_or_an_infinity_costs_one_sample) {
    static float clean[2][FRAMES];
    samples[4000][1] = 0;
    start();
    run_block(0, FRAMES, 0);
    memcpy(clean, planes, sizeof planes);
    samples[4000][1] = _i ? NAN : -INFINITY;
    start();
    run_block(0, FRAMES, 0);
    ck_assert_mem_eq(planes, clean, sizeof planes);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("LV2 limiter");
    TCase *tests = tcase_create("hosted");
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_test(tests, uneven_blocks_in_place_give_the_offline_result_after_the_latency);
    tcase_add_test(tests, an_empty_block_reports_the_latency);
    tcase_add_loop_test(tests, the_ceiling_follows_its_control_and_stays_in_range, 0, 4);
    tcase_add_loop_test(tests, a_nan_or_an_infinity_costs_one_sample, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
