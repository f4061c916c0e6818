/* An integer mean is divided by a multiplication, which could be wrong for just one sum of one
 * count. Under a staircase with a step as long as the window, the sum takes every value in turn. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t value_at(pp_dtype dtype, const void *cells, int64_t at) {
    switch (dtype) {
    case PP_I8: return ((const int8_t *)cells)[at];
    case PP_U8: return ((const uint8_t *)cells)[at];
    case PP_I16: return ((const int16_t *)cells)[at];
    case PP_U16: return ((const uint16_t *)cells)[at];
    case PP_I32: return ((const int32_t *)cells)[at];
    default: return ((const uint32_t *)cells)[at];
    }
}

/* `steps` levels up from the type's lowest, as many around its middle, and as many to its highest.
 */
static unsigned char *make_staircase(pp_dtype dtype, int64_t taps, int64_t steps) {
    const double low = whole_to_double(whole_lowest(dtype));
    const double reach = whole_to_double(whole_highest(dtype)) - low + 1 - (double)steps;
    unsigned char *cells = allocate(3 * steps * taps, cell_bytes(dtype)), *at = cells;
    for (int flight = 0; flight < 3; flight++)
        for (int step = 0; step < steps; step++) {
            const cell level = cell_from_double(dtype, low + reach * flight / 2 + step);
            for (int64_t i = 0; i < taps; i++, at += cell_bytes(dtype))
                cell_store(dtype, level, at);
        }
    return cells;
}

static int64_t nearest(int64_t sum, int64_t taps) {
    const int64_t size = (2 * llabs(sum) + taps) / (2 * taps);
    return sum < 0 ? -size : size;
}

static void assert_means(pp_dtype dtype, int64_t taps, const void *in, const struct outcome *out) {
    int64_t sum = 0;
    for (int64_t i = 0; i < taps - 1; i++)
        sum += value_at(dtype, in, i);
    for (int64_t frame = 0; frame < (int64_t)out->frames; frame++) {
        sum += value_at(dtype, in, frame + taps - 1);
        const int64_t mean = value_at(dtype, out->values, frame);
        if (mean != nearest(sum, taps))
            ck_abort_msg("in %s, %" PRId64 " over %" PRId64 " is %" PRId64, pp_dtype_name(dtype),
                         sum, taps, mean);
        sum -= value_at(dtype, in, frame);
    }
}

static void assert_staircase(pp_dtype dtype, int64_t taps, int64_t steps) {
    const size_t frames = (size_t)(3 * steps * taps);
    unsigned char *in = make_staircase(dtype, taps, steps);
    char chain[32];
    snprintf(chain, sizeof chain, "avg k=%" PRId64, taps);
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (pp_isa_resolve(isa) != isa) continue;
        pp_plan *plan = plan_or_fail(chain, &(pp_input){.dtype = dtype}, &(pp_options){.isa = isa});
        struct outcome out = run_in_pulses(plan, in, frames, frames);
        ck_assert_uint_eq(out.frames, frames - (size_t)taps + 1);
        assert_means(dtype, taps, in, &out);
        outcome_free(&out);
        pp_plan_destroy(plan);
    }
    free(in);
}

static const pp_dtype dtypes[] = {PP_I8, PP_U8, PP_I16, PP_U16, PP_I32, PP_U32};

/* 86 steps, three times over, are all the levels of 8 bits. */
START_TEST(short_windows_round_every_sum_to_the_nearest) {
    const bool is_8_bits = cell_bytes(dtypes[_i]) == 1;
    for (int64_t taps = 1; taps <= 260; taps++)
        assert_staircase(dtypes[_i], taps, is_8_bits && taps < 70 ? 86 : 4);
}
END_TEST

/* Sums move to wider lanes, or to a slower division, at about these lengths. */
START_TEST(long_windows_round_extreme_sums_to_the_nearest) {
    static const int64_t lengths[][5] = {
        [1] = {4095, 4096, 8191, 8193},
        [2] = {(1 << 15) - 1, 1 << 15, (1 << 15) + 1, (1 << 16) + 2, (1 << 16) + 3},
        [4] = {(1 << 17) - 2, (1 << 17) - 1, (1 << 17) + 1}};
    const int64_t *taps = lengths[cell_bytes(dtypes[_i])];
    for (size_t i = 0; i < COUNT_OF(lengths[0]) && taps[i]; i++)
        assert_staircase(dtypes[_i], taps[i], 2);
}
END_TEST

/* Time goes first here. A stage that rounded or saturated its own sums would be off. */
START_TEST(a_pool_in_two_stages_rounds_once) {
    enum { FRAMES = 40, CELLS = 50, TAPS = 12, STRIDE = 4 };
    static const char *const chains[] = {"avg k=12,3 s=4 pad=0,1",
                                         "avg k=12,3 s=4 pad=0,1 include_pad"};
    const pp_dtype dtype = dtypes[_i];
    struct dice dice = dice_from_seed(1);
    const int64_t low = (int64_t)whole_to_double(whole_lowest(dtype));
    const int64_t high = (int64_t)whole_to_double(whole_highest(dtype));
    unsigned char *in = allocate((int64_t)FRAMES * CELLS, cell_bytes(dtype));
    for (size_t i = 0; i < (size_t)FRAMES * CELLS; i++)
        cell_store(dtype, cell_from_double(dtype, (double)roll(&dice, low, high)),
                   in + i * cell_bytes(dtype));

    for (size_t counts_padding = 0; counts_padding < COUNT_OF(chains); counts_padding++) {
        const pp_input input = {dtype, .rank = 1, .shape = {CELLS}};
        pp_plan *plan = plan_or_fail(chains[counts_padding], &input, NULL);
        pp_stage_info last;
        ck_assert_int_eq(pp_plan_stage(plan, pp_plan_describe(plan)->stage_count - 1, &last),
                         PP_OK);
        ck_assert_int_eq(last.axis, 1);
        struct outcome out = run_in_pulses(plan, in, FRAMES, 7);
        ck_assert_uint_eq(out.frames, (FRAMES - TAPS) / STRIDE + 1);
        for (int64_t at = 0; at < (int64_t)out.frames * CELLS; at++) {
            const int64_t from = larger(at % CELLS - 1, 0), to = smaller(at % CELLS + 2, CELLS);
            int64_t sum = 0;
            for (int64_t tap = 0; tap < TAPS; tap++)
                for (int64_t i = from; i < to; i++)
                    sum += value_at(dtype, in, (at / CELLS * STRIDE + tap) * CELLS + i);
            ck_assert_int_eq(value_at(dtype, out.values, at),
                             nearest(sum, TAPS * (counts_padding ? 3 : to - from)));
        }
        outcome_free(&out);
        pp_plan_destroy(plan);
    }
    free(in);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("integer means");
    TCase *tcase = tcase_create("integer means");
    tcase_add_loop_test(tcase, short_windows_round_every_sum_to_the_nearest, 0, COUNT_OF(dtypes));
    tcase_add_loop_test(tcase, long_windows_round_extreme_sums_to_the_nearest, 0, COUNT_OF(dtypes));
    tcase_add_loop_test(tcase, a_pool_in_two_stages_rounds_once, 0, COUNT_OF(dtypes));
    suite_add_tcase(suite, tcase);
    return suite;
}
