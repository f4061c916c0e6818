/* More than 2^32 frames through one stream. The input repeats with a prime period, which is also
 * the pulse, so a position that wrapped at a power of two would fall out of step.
 *
 * Cases tagged "long" take up to minutes, and are left to scripts/soak. */
#include "oracle/dice.h"
#include "support/running.h"

#include <inttypes.h>
#include <math.h>
#include <sys/resource.h>

/* Every push's count is checked, and the values of one push in CHECKED_EVERY and the last few. */
enum { PERIOD = 8191, CHECKED_EVERY = 1024, LAST_PUSHES = 200 };
static const int64_t pushes = (INT64_C(1) << 32) / PERIOD + LAST_PUSHES / 2;

static float signal[PERIOD];
static double period_sum;

/* Each value of a period is different, and no f32 holds their sums exactly. */
static void make_signal(void) {
    period_sum = 0;
    for (int i = 0; i < PERIOD; i++) {
        signal[i] = 0.1F + (float)(i * 2731 % PERIOD) / (float)PERIOD;
        period_sum += signal[i];
    }
}

static double sum_of(int64_t first, int64_t count) {
    int64_t periods = count / PERIOD;
    double sum = (double)periods * period_sum;
    for (int64_t i = 0; i < count % PERIOD; i++)
        sum += signal[(first + i) % PERIOD];
    return sum;
}

static int64_t highest_of(int64_t first, int64_t count) {
    int64_t best = first;
    for (int64_t at = first; at < first + count; at++)
        if (signal[at % PERIOD] > signal[best % PERIOD]) best = at;
    return best;
}

typedef struct result {
    double value;
    int64_t index;
} result;

static result block_max(int64_t frame) {
    return (result){.value = signal[highest_of(frame * 1000, 1000) % PERIOD]};
}

static result sliding_mean(int64_t frame) {
    return (result){.value = sum_of(frame, 300) / 300};
}

static result strided_sum(int64_t frame) {
    return (result){.value = sum_of(frame * 480, 2000)};
}

static result running_mean(int64_t frame) {
    return (result){.value = sum_of(0, frame + 1) / (double)(frame + 1)};
}

static result indexed_max(int64_t frame) {
    int64_t index = highest_of(frame * 100, 300);
    return (result){signal[index % PERIOD], index};
}

static result ratio_to_peak_ahead(int64_t frame) {
    return (result){.value = 2.0 * signal[frame % PERIOD] / signal[highest_of(frame, 9) % PERIOD]};
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static result median_of(int64_t first, int count) {
    static float taps[PERIOD];
    for (int i = 0; i < count; i++)
        taps[i] = signal[(first + i) % PERIOD];
    qsort(taps, (size_t)count, sizeof *taps, by_value);
    return (result){.value = taps[count / 2]};
}

static result short_median(int64_t frame) {
    return median_of(frame, 5);
}

static result long_median(int64_t frame) {
    return median_of(frame, 75);
}

static double deviation_of(int64_t first, int64_t count) {
    const double mean = sum_of(first, count) / (double)count;
    double squares = 0;
    for (int64_t i = 0; i < count && i < PERIOD; i++) {
        const int64_t times = (count - 1 - i) / PERIOD + 1;
        squares += (double)times * pow(signal[(first + i) % PERIOD] - mean, 2);
    }
    return sqrt(squares / (double)count);
}

static result sliding_deviation(int64_t frame) {
    return (result){.value = deviation_of(frame, 300)};
}

static result running_deviation(int64_t frame) {
    return (result){.value = deviation_of(0, frame + 1)};
}

/* Of y = (x + y) / 2, from rest. */
static result halving_mean(int64_t frame) {
    double y = 0;
    for (int64_t at = frame < 60 ? 0 : frame - 60; at <= frame; at++)
        y = (signal[at % PERIOD] + y) / 2;
    return (result){.value = y};
}

static result weighted_sum(int64_t frame) {
    return (result){.value = signal[(frame + 5) % PERIOD] + 2.0 * signal[frame % PERIOD]};
}

static result longest_hold(int64_t frame) {
    return (result){.value = frame < PP_MAX_COUNT};
}

static result sum_of_rare_frames(int64_t frame) {
    double sum = 0;
    for (int64_t at = 0; at < (frame + 1) * 1000; at += (int64_t)PP_MAX_COUNT + 1)
        sum += signal[at % PERIOD];
    return (result){.value = sum};
}

static result ratio_to_slow_peak(int64_t frame) {
    const int64_t top = highest_of(frame - frame % 1000, 9);
    return (result){.value = signal[(frame + 8) % PERIOD] / signal[top % PERIOD]};
}

static result ratio_to_mean(int64_t frame) {
    return (result){.value = signal[frame % PERIOD] / (period_sum / (double)PERIOD)};
}

#if WITH_SPECTRAL
static result lowest_bin(int64_t frame) {
    return (result){.value = sum_of(frame * 1000, 50)};
}
#endif

/* Every input gets the signal. The output named `checked` is checked, or else the main one. */
static const struct life {
    const char *chain;
    int64_t stride, lookahead;
    result (*result_of)(int64_t frame);
    bool clocked;
} lives[] = {
    {"max k=1000 s=1000", 1000, 999, block_max, false},
    {"avg k=300", 1, 299, sliding_mean, false},
    {"sum k=2000 s=480", 480, 1999, strided_sum, true},
    {"avg k=all pad=causal", 1, 0, running_mean, false},
    {"max k=300 s=100 indices", 100, 299, indexed_max, false},
    {"param gain=2; top = max k=9; in | div top | mul gain", 1, 8, ratio_to_peak_ahead, true},
    {"median k=5", 1, 4, short_median, false},
    {"median k=75", 1, 74, long_median, false},
    {"std k=300", 1, 299, sliding_deviation, false},
    {"std k=all pad=causal skipnan", 1, 0, running_deviation, false},
    {"param c=0.5; smooth up=c", 1, 0, halving_mean, false},
    {"biquad b=0.5 a=1,-0.5", 1, 0, halving_mean, false},
    {"fir taps=1,2 d=5", 1, 5, weighted_sum, true},
    /* Only the first frame is under 0.2. */
    {"decay by=1 | lt 0.2 | hold for=2147483647", 1, 0, longest_hold, false},
    {"debounce for=2147483647 | sum k=1000 s=1000 | sum k=all pad=causal", 1000, 999,
     sum_of_rare_frames, false},
    {"top = max k=9 s=1000 | repeat; skip n=8 | div top", 1, 8, ratio_to_slow_peak, true},
    {"input key; output checked = key | max k=1000 s=1000; in", 1000, 999, block_max, true},
    {"mean = avg k=8191 s=8191 | avg k=all; in | div mean", 1, 0, ratio_to_mean, false},
#if WITH_SPECTRAL
    {"stft n=64 win=50 hop=1000 align=start window=rect power=1 | slice to=1", 1000, 49, lowest_bin,
     false},
#endif
};

static float values[PERIOD];
static int64_t indices[PERIOD];

/* A frame below 0 is the clocked mode's delay. */
static void assert_frames(const struct life *life, int64_t first, size_t count) {
    for (size_t i = 0; i < count; i += 1 + count / 64) {
        int64_t frame = first + (int64_t)i;
        result wanted = frame < 0 ? (result){0} : life->result_of(frame);
        if (!(fabs(values[i] - wanted.value) <= 4e-6 * wanted.value) || indices[i] != wanted.index)
            ck_abort_msg("'%s': frame %" PRId64 " is %.9g at %" PRId64 ", not %.9g at %" PRId64,
                         life->chain, frame, values[i], indices[i], wanted.value, wanted.index);
    }
}

static int64_t eager_frames(const struct life *life, int64_t arrived) {
    return (arrived - 1 - life->lookahead) / life->stride + 1;
}

static long peak_kilobytes(void) {
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

static pp_status push_period(const pp_plan *plan, pp_stream *stream, pp_out_port *outs) {
    const pp_in_buffer ins[] = {{.data = signal}, {.data = signal}};
    const pp_plan_info *info = pp_plan_describe(plan);
    return pp_stream_push_ports(stream, ins, info->input_count, PERIOD, outs, info->output_count);
}

START_TEST(counts_values_and_memory_stay_right) {
    const struct life *life = &lives[_i];
    const pp_input input = {.dtype = PP_F32, .pulse = PERIOD};
    const pp_options options = {.clocked = life->clocked, .can_rewind = true};
    pp_plan *plan = plan_or_fail(life->chain, &input, &options);
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_stream *stream = stream_or_fail(plan);
    const int checked = pp_plan_find_output(plan, "checked") > 0;
    pp_out_port outs[2] = {[1] = {.buffer.data = indices, .room = PERIOD}};
    outs[checked] = (pp_out_port){.buffer.data = values, .room = PERIOD};
    const size_t *produced = &outs[checked].produced;
    const int64_t delay = life->clocked ? life->lookahead / life->stride : 0;
    const long kilobytes = peak_kilobytes();

    for (int64_t pass = 1; pass < info->passes; pass++) {
        for (int64_t push = 0; push < pushes; push++)
            if (push_period(plan, stream, outs) != PP_OK || *produced > 0)
                ck_abort_msg("'%s' went wrong in pass %" PRId64, life->chain, pass);
        ck_assert_int_eq(pp_stream_rewind(stream), PP_OK);
    }
    int64_t given = 0;
    for (int64_t push = 0; push < pushes; push++, given += (int64_t)*produced) {
        int64_t arrived = (push + 1) * PERIOD;
        int64_t due = life->clocked ? arrived / life->stride : eager_frames(life, arrived);
        int64_t foretold = pp_stream_output_push_count(stream, checked, PERIOD);
        if (push_period(plan, stream, outs) != PP_OK || given + foretold != due ||
            (int64_t)*produced != foretold)
            ck_abort_msg("'%s' gave %zu frames at input %" PRId64, life->chain, *produced, arrived);
        if (push % CHECKED_EVERY == 0 || push >= pushes - LAST_PUSHES)
            assert_frames(life, given - delay, *produced);
    }
    ck_assert_int_eq(pp_stream_flush_ports(stream, outs, info->output_count), PP_OK);
    ck_assert_int_eq(given + (int64_t)*produced, eager_frames(life, pushes * PERIOD) + delay);
    assert_frames(life, given - delay, *produced);
    ck_assert_int_lt(peak_kilobytes() - kilobytes, 2048);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* The sum of the u32 values passes 2^64, and that of the i32 values falls below -2^63. */
START_TEST(an_integer_mean_is_exact_when_its_sum_outgrows_64_bits) {
    static uint32_t cells[PERIOD];
    const uint32_t mean = _i ? 0x80000001 : 0xfffffffe;
    for (size_t i = 0; i < PERIOD; i++)
        cells[i] = mean + (i == 0 ? 0 : i % 2 ? 1 : UINT32_MAX);
    const pp_input input = {.dtype = _i ? PP_I32 : PP_U32, .pulse = PERIOD};
    pp_plan *plan = plan_or_fail("avg k=all", &input, NULL);
    pp_stream *stream = stream_or_fail(plan);
    uint32_t got = 0;
    size_t produced = 0;
    for (int64_t push = 0; push < pushes; push++)
        if (pp_stream_push(stream, cells, PERIOD, &got, 1, &produced) != PP_OK || produced > 0)
            ck_abort_msg("push %" PRId64 " went wrong", push);
    ck_assert_int_eq(pp_stream_flush(stream, &got, 1, &produced), PP_OK);
    ck_assert_uint_eq(got, mean);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("long life");
    TCase *quick = tcase_create("quick"), *slow = tcase_create("slow");
    tcase_set_tags(slow, "long");
    tcase_add_loop_test(quick, counts_values_and_memory_stay_right, 0, 1);
    tcase_add_loop_test(slow, counts_values_and_memory_stay_right, 1, COUNT_OF(lives));
    tcase_add_loop_test(slow, an_integer_mean_is_exact_when_its_sum_outgrows_64_bits, 0, 2);
    tcase_add_checked_fixture(quick, make_signal, NULL);
    tcase_add_checked_fixture(slow, make_signal, NULL);
    suite_add_tcase(suite, quick);
    suite_add_tcase(suite, slow);
    return suite;
}
