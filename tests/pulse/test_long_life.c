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

START_TEST(counts_values_and_memory_stay_right) {
    const struct life *life = &lives[_i];
    const pp_input input = {.dtype = PP_F32, .pulse = PERIOD};
    pp_plan *plan = plan_or_fail(life->chain, &input, &(pp_options){.clocked = life->clocked});
    pp_stream *stream = stream_or_fail(plan);
    const pp_in_buffer in = {.data = signal};
    const pp_out_buffer outs[] = {{.data = values}, {.data = indices}};
    const int outputs = 1 + pp_plan_describe(plan)->has_indices;
    const int64_t delay = life->clocked ? life->lookahead / life->stride : 0;
    const long kilobytes = peak_kilobytes();

    int64_t given = 0;
    size_t produced = 0;
    for (int64_t push = 0; push < pushes; push++, given += (int64_t)produced) {
        int64_t arrived = (push + 1) * PERIOD;
        int64_t due = life->clocked ? arrived / life->stride : eager_frames(life, arrived);
        int64_t foretold = pp_stream_push_count(stream, PERIOD);
        pp_status status =
            pp_stream_push_buffers(stream, &in, 1, PERIOD, outs, outputs, PERIOD, &produced);
        if (status != PP_OK || given + foretold != due || (int64_t)produced != foretold)
            ck_abort_msg("'%s' gave %zu frames at input %" PRId64, life->chain, produced, arrived);
        if (push % CHECKED_EVERY == 0 || push >= pushes - LAST_PUSHES)
            assert_frames(life, given - delay, produced);
    }
    ck_assert_int_eq(pp_stream_flush_buffers(stream, outs, outputs, PERIOD, &produced), PP_OK);
    ck_assert_int_eq(given + (int64_t)produced, eager_frames(life, pushes * PERIOD) + delay);
    assert_frames(life, given - delay, produced);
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
