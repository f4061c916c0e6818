/* Ways through a chain that only some shapes, pulses and instruction sets take, and that random
 * examples seldom reach. Each must give the bits of plain C at a frame a push, which the property
 * tests hold to the oracle. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <stdlib.h>
#include <string.h>

static const struct shortcut {
    const char *chain;
    pp_dtype dtype;
    int64_t frames, shape[3];
    const char *method; /* that a plan must show on AVX2 and up */
} shortcuts[] = {
    {"avg k=2 | sum k=3 | avg k=4 | sum k=5", PP_F32, 90, {33}, "short window"},
    {"avg k=6 pad=causal | sum k=7 | avg k=8 pad=3", PP_F64, 90, {19}, "short window"},
    {"max k=3 | min k=5 pad=2 | max k=7 | min k=8", PP_U8, 90, {100}, "short window"},
    {"avg k=241 | min k=841 | sum k=59 | sum k=127", PP_F32, 3000, {1}, "doubling"},
    {"avg k=65 | avg k=130 | sum k=9 | sum k=17", PP_F32, 900, {1}, "doubling"},
    {"avg k=3 | avg k=5 | sum k=9", PP_F32, 300, {5}, "doubling"},
    {"avg k=23 | max k=19 | sum k=13 d=3", PP_F32, 900, {3}, "doubling"},
    {"max k=100 | sum k=45", PP_I16, 900, {5}, "doubling"},
    {"avg k=12 | max k=9", PP_F32, 90, {129}, "van Herk"},
    {"max k=1,all", PP_F32, 300, {2}, "permuted direct"},
    {"avg k=1,all", PP_F32, 300, {3}, "permuted direct"},
    {"sum k=1,3 s=1,2 pad=0,1", PP_F32, 40, {75}, "permuted direct"},
    {"max k=1,1,3 s=1,1,3 d=1,1,2", PP_I16, 20, {3, 70, 2}, "permuted direct"},
    {"max k=2,21 pad=0,10", PP_F32, 9, {1025}, "doubling"},
    {"avg k=1,9 d=1,2 pad=0,3:16", PP_F32, 5, {9000}, "doubling"},
    {"avg k=2,2,2 s=2,2,2", PP_U8, 23, {30, 400, 3}, "widening direct"},
    {"sum k=3,3,2 s=3,2,1 pad=2,1,0", PP_I16, 23, {21, 900}, "direct"},
    {"avg k=3,3 s=3,3 pad=1,1 ceil", PP_I8, 23, {50, 700}, "widening direct"},
    {"avg k=4 s=160", PP_U8, 9000, {4}, NULL},
    {"rms k=3 s=90 d=5 pad=7", PP_F32, 9000, {5}, NULL},
    {"max k=1,2 s=200", PP_F32, 9000, {3}, NULL},
    {"param p=0.3; abs | clamp min=p max=9 | pow p=-1 | mul p | sub 2 | square | sqrt | add p | "
     "div 3",
     PP_F32,
     700,
     {3},
     "fused"},
    {"a = abs | add 1; b = a | sqrt; a | mul 2 | sub b", PP_F32, 700, {1}, "fused"},
    {"gain = max k=1,all | avg k=41; in | mul gain", PP_F32, 900, {2}, NULL},
    {"gain = max k=30,all; gain | mul in", PP_F32, 900, {3}, NULL},
    {"gain = min k=1,1,all; in | mul gain", PP_F32, 200, {5, 8}, NULL},
};

static bool shows_method(const pp_plan *plan, const char *method) {
    for (int i = 0; i < pp_plan_describe(plan)->stage_count; i++) {
        pp_stage_info stage;
        ck_assert_int_eq(pp_plan_stage(plan, i, &stage), PP_OK);
        if (strcmp(stage.method, method) == 0) return true;
    }
    return false;
}

/* Integers reach their extremes. Floats have no NaN and no zero, whose bits would be free. */
static void *make_signal(pp_dtype dtype, int64_t cells) {
    struct dice dice = dice_from_seed(1);
    unsigned char *signal = allocate(cells, cell_bytes(dtype));
    for (int64_t i = 0; i < cells; i++) {
        const double value = (double)roll(&dice, -32768, 32767) + 0.3;
        const double scale = cell_bytes(dtype) == 1 ? 1.0 / 128 : 1;
        cell_store(dtype, cell_from_double(dtype, value * scale),
                   signal + (size_t)i * cell_bytes(dtype));
    }
    return signal;
}

START_TEST(a_shortcut_gives_the_bits_of_the_plain_way) {
    const struct shortcut *shortcut = &shortcuts[_i];
    const size_t frames = (size_t)shortcut->frames, pulses[] = {3, 4, 7, 64, 100, frames};
    pp_input input = {.dtype = shortcut->dtype, .pulse = 1};
    int64_t cells = shortcut->frames;
    for (; input.rank < 3 && shortcut->shape[input.rank]; input.rank++)
        cells *= input.shape[input.rank] = shortcut->shape[input.rank];
    void *in = make_signal(input.dtype, cells);
    pp_plan *plain = plan_or_fail(shortcut->chain, &input, &(pp_options){.isa = PP_ISA_C});
    struct outcome expected = run_in_pulses(plain, in, frames, 1);
    const size_t bytes = expected.frames * pp_plan_describe(plain)->output.frame_bytes;
    ck_assert_uint_gt(bytes, 0);

    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        for (size_t i = 0; pp_isa_resolve(isa) == isa && i < COUNT_OF(pulses); i++) {
            input.pulse = (int64_t)pulses[i];
            pp_plan *plan = plan_or_fail(shortcut->chain, &input, &(pp_options){.isa = isa});
            if (shortcut->method && isa >= PP_ISA_AVX2)
                ck_assert_msg(shows_method(plan, shortcut->method), "no %s", shortcut->method);
            struct outcome given = run_in_pulses(plan, in, frames, pulses[i]);
            ck_assert_uint_eq(given.frames, expected.frames);
            ck_assert_msg(memcmp(given.values, expected.values, bytes) == 0,
                          "'%s' differs on %s at a pulse of %zu", shortcut->chain, pp_isa_name(isa),
                          pulses[i]);
            outcome_free(&given);
            pp_plan_destroy(plan);
        }
    }
    outcome_free(&expected);
    pp_plan_destroy(plain);
    free(in);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("shortcuts");
    TCase *tcase = tcase_create("shortcuts");
    tcase_add_loop_test(tcase, a_shortcut_gives_the_bits_of_the_plain_way, 0, COUNT_OF(shortcuts));
    suite_add_tcase(suite, tcase);
    return suite;
}
