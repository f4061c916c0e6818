/* The stages that a plan says a chain became. */
#include "oracle/dice.h"
#include "oracle/text_file.h"
#include "support/running.h"

#include <stdio.h>
#include <string.h>

static const pp_input bands = {.dtype = PP_F32, .rank = 1, .shape = {64}};

/* Stages that run as one step are joined by a +. */
static void print_stage(FILE *text, const pp_stage_info *stage, int index) {
    fputs(stage->kind, text);
    if (stage->kernel) fprintf(text, " axis=%d", stage->axis);
    if (stage->before || stage->after)
        fprintf(text, " pad=%d:%d", (int)stage->before, (int)stage->after);
    if (stage->delay) fprintf(text, " delay=%d", (int)stage->delay);
    if (stage->overlap) fprintf(text, " overlap=%d", (int)stage->overlap);
    fputs(stage->runs_in == index ? "; " : " + ", text);
}

static const struct {
    const char *chain, *stages;
    bool clocked;
} lowerings[] = {
    {"max k=5", .stages = "Delay overlap=4 + Pool axis=0; "},
    {"avg k=3 d=2 pad=3:1", .stages = "PulsePad pad=3:1 + Delay overlap=4 + Pool axis=0; "},
    {"max k=1,3 pad=0,1", .stages = "Pool axis=1 pad=1:1; "},
    /* A pool that reads raw frames leaves its PulsePad and its Delay to run. */
    {"max k=3 s=2 d=4 pad=1", .stages = "PulsePad pad=1:1; Delay overlap=7; Pool axis=0; "},
    /* The frame's axes go first, so that history is stored small, unless time sheds more. */
    {"max k=2,all", .stages = "Pool axis=1 + Delay overlap=1 + Pool axis=0; "},
    {"max k=9,2 s=8", .stages = "Delay overlap=1 + Pool axis=0; Pool axis=1; "},
    {"ahead = skip n=7; in | sub ahead", .stages = "Skip pad=7:0; Delay delay=7; Join; "},
    {"late = pad before=1 mode=edge; absdiff late", .stages = "Pad pad=1:0; Delay delay=1; Join; "},
    {"unused = max k=9; abs", .stages = "Map; "},
    {"in", .stages = "Copy; "},
    /* A param waits for a stream that is behind the input, and a stream that is ahead for it. */
    {"param p=1; mul p", .stages = "Param; Map; "},
    {"param p=1; skip n=3 | mul p", .stages = "Param; Skip pad=3:0; Delay delay=3; Map; "},
    {"param p=1; delay n=3 | mul p", .stages = "Param; Pad pad=3:0; Delay delay=3; Map; "},
    /* A clock needs a Delay of its own only for a result that is ready before it is due. */
    {"max k=2 s=2", "Delay + Pool axis=0; ", true},
    {"max k=3 s=2", "Delay overlap=1 + Pool axis=0; Delay delay=1; ", true},
    {"max k=3 s=2 indices", "Delay overlap=1 + Pool axis=0; Delay delay=1; Delay delay=1; ", true},
};

START_TEST(a_chain_is_lowered_to_the_stages_that_it_needs) {
    pp_options options = {.clocked = lowerings[_i].clocked};
    pp_plan *plan = plan_or_fail(lowerings[_i].chain, &bands, &options);
    char stages[256] = "";
    const text_file printed = text_file_open(stages, sizeof stages);
    for (int i = 0; i < pp_plan_describe(plan)->stage_count; i++) {
        pp_stage_info stage;
        ck_assert_int_eq(pp_plan_stage(plan, i, &stage), PP_OK);
        print_stage(printed.file, &stage, i);
    }
    text_file_close(printed);
    ck_assert_str_eq(stages, lowerings[_i].stages);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(the_stages_bytes_are_those_of_the_stream) {
    enum { MOST_OVERHEAD = 512 }; /* the stream's head, and its counts for a few wires */
    pp_options options = {.clocked = lowerings[_i].clocked};
    pp_plan *plan = plan_or_fail(lowerings[_i].chain, &bands, &options);
    const pp_plan_info *info = pp_plan_describe(plan);
    size_t history = 0;
    pp_stage_info stage, host;
    for (int i = 0; pp_plan_stage(plan, i, &stage) == PP_OK; i++) {
        history += stage.state_bytes;
        ck_assert_uint_le(stage.scratch_bytes, info->scratch_bytes);
        if (strcmp(stage.kind, "Delay") != 0) continue;
        ck_assert_int_eq(pp_plan_stage(plan, (int)stage.runs_in, &host), PP_OK);
        ck_assert_str_eq(stage.method, host.method);
        ck_assert_int_eq(*stage.method != 0, stage.runs_in != i);
        if (!*stage.method) {
            ck_assert_uint_ge(stage.state_bytes,
                              (size_t)(stage.delay + stage.overlap) * stage.output.frame_bytes);
        }
    }
    ck_assert_uint_le(history, info->history_bytes);
    ck_assert_uint_le(info->history_bytes, history + MOST_OVERHEAD);
    ck_assert_uint_eq(info->history_bytes + info->scratch_bytes, info->state_bytes);
    pp_plan_destroy(plan);
}
END_TEST

static uint64_t scratch_bytes_for(const char *chain) {
    pp_plan *plan = plan_or_fail(chain, &bands, NULL);
    const uint64_t bytes = pp_plan_describe(plan)->scratch_bytes;
    pp_plan_destroy(plan);
    return bytes;
}

START_TEST(steps_share_their_scratch_and_their_buffers) {
    ck_assert_uint_eq(scratch_bytes_for("max k=2 | min k=3 | max k=4 | min k=5 | max k=6"),
                      scratch_bytes_for("max k=2 | min k=3 | max k=4"));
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
    tcase_add_loop_test(tcase, the_stages_bytes_are_those_of_the_stream, 0, COUNT_OF(lowerings));
    tcase_add_test(tcase, steps_share_their_scratch_and_their_buffers);
    tcase_add_test(tcase, a_plan_uses_the_widest_instruction_set_that_the_machine_has);
    suite_add_tcase(suite, tcase);
    return suite;
}
