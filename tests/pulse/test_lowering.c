/* The stages that a plan says a chain became. */
#include "oracle/dice.h"
#include "support/running.h"

#include <stdio.h>

static const pp_input bands = {.dtype = PP_F32, .rank = 1, .shape = {8}};

static void print_stage(FILE *text, const pp_stage_info *stage) {
    fputs(stage->kind, text);
    if (stage->kernel) fprintf(text, " axis=%d", stage->axis);
    if (stage->before || stage->after)
        fprintf(text, " pad=%d:%d", (int)stage->before, (int)stage->after);
    if (stage->delay) fprintf(text, " delay=%d", (int)stage->delay);
    if (stage->overlap) fprintf(text, " overlap=%d", (int)stage->overlap);
    fputs("; ", text);
}

static const struct {
    const char *chain, *stages;
    bool clocked;
} lowerings[] = {
    {"max k=5", .stages = "Delay overlap=4; Pool axis=0; "},
    {"avg k=3 d=2 pad=3:1", .stages = "PulsePad pad=3:1; Delay overlap=4; Pool axis=0; "},
    {"max k=1,3 pad=0,1", .stages = "Pool axis=1 pad=1:1; "},
    /* The frame's axes go first, so that history is stored small. */
    {"max k=2,all", .stages = "Pool axis=1; Delay overlap=1; Pool axis=0; "},
    {"ahead = skip n=7; in | sub ahead", .stages = "Skip pad=7:0; Delay delay=7; Join; "},
    {"unused = max k=9; abs", .stages = "Map; "},
    /* A clock needs a Delay of its own only for a result that is ready before it is due. */
    {"max k=2 s=2", "Delay overlap=1; Pool axis=0; ", true},
    {"max k=3 s=2", "Delay overlap=2; Pool axis=0; Delay delay=1; ", true},
};

START_TEST(a_chain_is_lowered_to_the_stages_that_it_needs) {
    pp_options options = {.clocked = lowerings[_i].clocked};
    pp_plan *plan = plan_or_fail(lowerings[_i].chain, &bands, &options);
    char stages[256] = "";
    FILE *text = fmemopen(stages, sizeof stages, "w");
    for (int i = 0; i < pp_plan_describe(plan)->stage_count; i++) {
        pp_stage_info stage;
        ck_assert_int_eq(pp_plan_stage(plan, i, &stage), PP_OK);
        print_stage(text, &stage);
    }
    fclose(text);
    ck_assert_str_eq(stages, lowerings[_i].stages);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_plan_uses_the_widest_instruction_set_that_the_machine_has) {
    pp_isa widest = PP_ISA_C;
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++)
        if (pp_isa_resolve(isa) == isa) widest = isa;
#ifdef __x86_64__
    ck_assert_int_eq(widest, __builtin_cpu_supports("avx512bw") ? PP_ISA_AVX512
                             : __builtin_cpu_supports("avx2")   ? PP_ISA_AVX2
                                                                : PP_ISA_SSE2);
#endif
    pp_plan *plan = plan_or_fail("max k=5", &bands, NULL);
    ck_assert_int_eq(pp_plan_describe(plan)->isa, widest);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("lowering");
    TCase *tcase = tcase_create("lowering");
    tcase_add_loop_test(tcase, a_chain_is_lowered_to_the_stages_that_it_needs, 0,
                        COUNT_OF(lowerings));
    tcase_add_test(tcase, a_plan_uses_the_widest_instruction_set_that_the_machine_has);
    suite_add_tcase(suite, tcase);
    return suite;
}
