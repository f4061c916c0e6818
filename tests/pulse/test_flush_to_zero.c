/* Audio hosts make the processor treat subnormal numbers as 0. docs/chains.md says what holds then.
 */
#include "oracle/generate.h"
#include "oracle/trial.h"
#include "pulse/workloads.h"
#include "support/running.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#if defined __x86_64__
#include <xmmintrin.h>

static void flush_to_zero(bool on) {
    const unsigned results_and_operands = 0x8040;
    _mm_setcsr((_mm_getcsr() & ~results_and_operands) | (on ? results_and_operands : 0));
}
#else
static void flush_to_zero(bool on) {
    const uint64_t bit = UINT64_C(1) << 24;
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"((control & ~bit) | (on ? bit : 0)));
}
#endif

START_TEST(the_mode_takes_effect) {
    volatile float least = FLT_MIN, half;
    flush_to_zero(true);
    half = least / 2;
    flush_to_zero(false);
    ck_assert(half == 0 && least / 2 > 0);
}
END_TEST

static bool has_tiny_cell(const struct example *example) {
    const wire_form *form = &example->chain.wires[0];
    for (int64_t i = 0; is_float(form->dtype) && i < form->extent[0] * frame_cells(form); i++) {
        const cell x = cell_load(form->dtype, example->input + (size_t)i * cell_bytes(form->dtype));
        if (x.range.low != 0 && fabs(x.range.low) < 1e-8) return true;
    }
    return false;
}

/* No kernel may lean on subnormals for its own ends, as in keys, indices or f16. */
START_TEST(signals_of_ordinary_size_equal_the_oracle) {
    static const struct scope scope = {.most_moves = 1,
                                       .pools = 6,
                                       .joins = 1,
                                       .most_taps = 40,
                                       .most_frame_taps = 5,
                                       .most_stride = 5};
    int tried = 0;
    for (int number = 0; number < scaled_cases(300); number++) {
        const uint64_t seed = seed_of_case(number);
        struct dice dice = dice_from_seed(seed);
        struct example example;
        struct verdict verdict;
        draw_example(&dice, &scope, &example);
        if (!has_tiny_cell(&example)) {
            struct series expected = oracle_evaluate(&example);
            flush_to_zero(true);
            const bool passed = trial_matches(&example, &expected, &dice, &verdict);
            flush_to_zero(false);
            ck_assert_msg(passed, "seed %d: %s (%s)", (int)seed, verdict.fault, verdict.run);
            series_free(&expected);
            tried++;
        }
        free(example.input);
    }
    ck_assert_int_gt(tried, 0);
}
END_TEST

enum { FRAMES = 1500, CELLS = 4 * FRAMES };

/* Noise that fades to 0, through the subnormals or stopping short of them. */
static void make_tail(float *tail, bool has_subnormals) {
    struct dice dice = dice_from_seed(1);
    for (int i = 0; i < CELLS; i++) {
        tail[i] = ldexpf((float)roll(&dice, -1000, 1000), -i / 32);
        if (!has_subnormals && fabsf(tail[i]) < FLT_MIN) tail[i] = 0;
    }
}

/* As numbers in that mode: a subnormal equals 0, and so does -0. */
static int count_differences(const float *a, const float *b, size_t cells) {
    int count = 0;
    for (size_t i = 0; i < cells; i++) {
        const bool are_zeros = fabsf(a[i]) < FLT_MIN && fabsf(b[i]) < FLT_MIN;
        count += !(a[i] == b[i] || are_zeros || (isnan(a[i]) && isnan(b[i])));
    }
    return count;
}

static void assert_same_everywhere(const char *chain, bool has_subnormals) {
    static float tail[CELLS];
    make_tail(tail, has_subnormals);
    struct outcome first = {0};
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (pp_isa_resolve(isa) != isa) continue;
        flush_to_zero(true);
        pp_plan *plan = plan_or_fail(chain, &four_channels, &(pp_options){.isa = isa});
        struct outcome got = run_in_pulses(plan, tail, FRAMES, isa == PP_ISA_C ? 1 : 97 * isa);
        flush_to_zero(false);
        if (!first.values) first = got;
        const size_t cells = got.frames * (size_t)pp_plan_describe(plan)->output.frame_cells;
        ck_assert_msg(cells > 0 && count_differences(first.values, got.values, cells) == 0,
                      "'%s' differs on %s", chain, pp_isa_name(isa));
        if (got.values != first.values) outcome_free(&got);
        pp_plan_destroy(plan);
    }
    outcome_free(&first);
}

static const char *const fading_chains[] = {
    "max k=3 pad=same",
    "min k=50,2 | median k=5 | median k=1,2",
    "rms k=9 | sum k=100 s=7",
    "std k=20",
    "smooth up=0.5 down=0.0001 | decay by=0.9",
    "square | db floor=0",
    "abs | pow p=1.5 | log floor=0 | exp",
    "weight curve=k | fir taps=0.1,0.2,0.3",
    "small = abs | mul 1e-9; where small else=1",
#if WITH_SPECTRAL
    "stft n=64 | mel bands=8 | dct",
#endif
};

START_TEST(a_fading_tail_gives_the_same_numbers_at_any_split_and_on_any_instruction_set) {
    assert_same_everywhere(fading_chains[_i / 2], _i % 2);
}
END_TEST

START_TEST(a_subnormal_constant_counts_as_zero) {
    const float silence[4] = {0};
    flush_to_zero(true);
    pp_plan *plan = plan_or_fail("clamp min=1e-40 | gt 0", &four_channels, NULL);
    struct outcome got = run_in_pulses(plan, silence, 1, 1);
    flush_to_zero(false);
    ck_assert_mem_eq(got.values, silence, sizeof silence);
    outcome_free(&got);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("flush to zero");
    TCase *tcase = tcase_create("flush to zero");
    tcase_add_test(tcase, the_mode_takes_effect);
    tcase_add_test(tcase, signals_of_ordinary_size_equal_the_oracle);
    tcase_add_loop_test(
        tcase, a_fading_tail_gives_the_same_numbers_at_any_split_and_on_any_instruction_set, 0,
        2 * COUNT_OF(fading_chains));
    tcase_add_test(tcase, a_subnormal_constant_counts_as_zero);
    suite_add_tcase(suite, tcase);
    return suite;
}
