/* Hosts the built compressor in lilv, turns its knobs between blocks of changing sizes, and holds
 * it to a model that goes a sample at a time. */
#include "oracle/dice.h"
#include "support/suite.h"

#include <lilv/lilv.h>
#include <math.h>
#include <string.h>

enum { FRAMES = 60000, RATE = 48000, AHEAD_FRAMES = 240, METER_FRAMES = 480 };
enum { LATENCY_FRAMES = AHEAD_FRAMES - 1 };
enum { THRESHOLD, RATIO, ATTACK, RELEASE, KNOBS };

static LilvWorld *world;
static const LilvPlugin *plugin;
static LilvInstance *instance;
static float knobs[KNOBS], reduction, latency;

/* Planes 0 and 1 are the sound, and 2 and 3 the key. The outputs overwrite two of `planes`. */
static float signal[4][FRAMES], planes[4][FRAMES];
static float knobs_at[FRAMES][KNOBS], reduction_after[FRAMES + 1];
static double gains[FRAMES];

static void connect(const char *symbol, float *data) {
    LilvNode *name = lilv_new_string(world, symbol);
    const LilvPort *port = lilv_plugin_get_port_by_symbol(plugin, name);
    ck_assert_msg(port, "there is no port %s", symbol);
    lilv_instance_connect_port(instance, lilv_port_get_index(plugin, port), data);
    lilv_node_free(name);
}

static void load(void) {
    world = lilv_world_new();
    LilvNode *bundle = lilv_new_file_uri(world, NULL, BUNDLE "/");
    LilvNode *uri = lilv_new_uri(world, "urn:pulsepool:compressor");
    lilv_world_load_bundle(world, bundle);
    plugin = lilv_plugins_get_by_uri(lilv_world_get_all_plugins(world), uri);
    lilv_node_free(bundle);
    lilv_node_free(uri);
    ck_assert(plugin && lilv_plugin_verify(plugin) && lilv_plugin_has_latency(plugin));
    instance = lilv_plugin_instantiate(plugin, RATE, NULL);
    ck_assert_ptr_nonnull(instance);
    static const char *const symbols[] = {"threshold", "ratio", "attack", "release"};
    for (int knob = 0; knob < KNOBS; knob++)
        connect(symbols[knob], &knobs[knob]);
    connect("reduction", &reduction);
    connect("latency", &latency);

    /* Steady noise, under a key that comes in bursts. */
    struct dice dice = dice_from_seed(1);
    for (int i = 0; i < 4 * FRAMES; i++) {
        const int plane = i / FRAMES, t = i % FRAMES;
        const float scale = plane < 2 || t / 4000 % 3 == 1 ? 1000.0F : 30000.0F;
        signal[plane][t] = (float)roll(&dice, -1000, 1000) / scale;
    }
}

static void unload(void) {
    lilv_instance_free(instance);
    lilv_world_free(world);
}

static void turn_a_knob(struct dice *dice) {
    static const int least[] = {-50, 1, 0, 1}, most[] = {-5, 20, 30, 400};
    const int knob = (int)roll(dice, 0, KNOBS - 1);
    knobs[knob] = (float)roll(dice, 10 * (int64_t)least[knob], 10 * (int64_t)most[knob]) / 10;
}

/* The output goes over plane `out` and the one after it. */
static void play(struct dice *dice, bool has_key, int out) {
    static const char *const symbols[] = {"in_left", "in_right", "key_left", "key_right"};
    memcpy(planes, signal, sizeof planes);
    memcpy(knobs, (float[]){-24, 4, 5, 200}, sizeof knobs);
    for (int t = 0; t <= FRAMES; t++)
        reduction_after[t] = NAN;
    lilv_instance_activate(instance);
    for (int at = 0, frames; at < FRAMES; at += frames) {
        frames = (int)roll_size(dice, 1, FRAMES - at < 9000 ? FRAMES - at + 1 : 9000) - 1;
        turn_a_knob(dice);
        for (int t = at; t < at + frames; t++)
            memcpy(knobs_at[t], knobs, sizeof knobs);
        for (int plane = 0; plane < 4; plane++)
            connect(symbols[plane], plane < 2 || has_key ? planes[plane] + at : NULL);
        connect("out_left", planes[out] + at);
        connect("out_right", planes[out + 1] + at);
        lilv_instance_run(instance, (uint32_t)frames);
        reduction_after[at + frames] = reduction;
    }
    lilv_instance_deactivate(instance);
}

static void model_gains(int key) {
    double level = 0;
    for (int t = 0; t < FRAMES - LATENCY_FRAMES; t++) {
        double peak = 0;
        for (int i = 0; i < 2 * AHEAD_FRAMES; i++) {
            const float sample = signal[key + i % 2][t + i / 2];
            if (isfinite(sample)) peak = fmax(peak, fabsf(sample));
        }
        const double milliseconds = knobs_at[t][peak > level ? ATTACK : RELEASE];
        level += (peak - level) * -expm1(-1000 / (milliseconds * (double)RATE));
        const double excess_db = fmax(20 * log10(level) - knobs_at[t][THRESHOLD], 0);
        gains[t] = pow(10, -excess_db * (1 - 1.0 / knobs_at[t][RATIO]) / 20);
    }
}

static int count_wrong_samples(int out) {
    int wrong = 0;
    for (int i = 0; i < 2 * FRAMES; i++) {
        const int t = i / 2 - LATENCY_FRAMES;
        const double wanted = t < 0 ? 0 : signal[i % 2][t] * gains[t];
        wrong += !(fabs(planes[out + i % 2][i / 2] - wanted) <= 1e-5 * fabs(wanted));
    }
    return wrong;
}

/* The meter is one reading behind, as the last frames of its window wait for the look-ahead. */
static void assert_meter_follows_the_gain(void) {
    double deepest = 0;
    for (int frames = 1; frames <= FRAMES; frames++) {
        if (isnan(reduction_after[frames])) continue;
        const int first = (frames / METER_FRAMES - 2) * METER_FRAMES;
        double least = 1;
        for (int t = first; first >= 0 && t < first + METER_FRAMES; t++)
            least = fmin(least, gains[t]);
        ck_assert_double_eq_tol(reduction_after[frames], -20 * log10(least), 1e-3);
        deepest = fmax(deepest, reduction_after[frames]);
    }
    ck_assert_double_gt(deepest, 6);
}

START_TEST(it_equals_the_model_while_its_knobs_are_turned) {
    struct dice dice = dice_from_seed((uint64_t)_i);
    /* The second round also shows that activating forgets the first. */
    for (int round = 0; round < 2; round++) {
        const bool has_key = (_i + round) % 3 != 0;
        const int out = 2 * (_i % 2);
        play(&dice, has_key, out);
        model_gains(has_key ? 2 : 0);
        ck_assert_int_eq(count_wrong_samples(out), 0);
        assert_meter_follows_the_gain();
        ck_assert_float_eq(latency, LATENCY_FRAMES);
    }
}
END_TEST

START_TEST(a_nan_costs_one_sample_and_none_if_it_is_in_the_key) {
    struct dice dice = dice_from_seed(9);
    signal[1][5000] = signal[2][6000] = NAN;
    signal[3][7000] = INFINITY;
    play(&dice, true, 0);
    model_gains(2);
    ck_assert_int_eq(count_wrong_samples(0), 1);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("LV2 compressor");
    TCase *tests = tcase_create("hosted");
    tcase_add_checked_fixture(tests, load, unload);
    tcase_add_loop_test(tests, it_equals_the_model_while_its_knobs_are_turned, 0, 4);
    tcase_add_test(tests, a_nan_costs_one_sample_and_none_if_it_is_in_the_key);
    suite_add_tcase(suite, tests);
    return suite;
}
