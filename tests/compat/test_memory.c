/* Callers hand us fixed blocks of memory, so the two chains of firmware/demo.c may take at most a
 * quarter more than they did in 1.0. */
#include "support/suite.h"

#include <pulsepool/pulsepool.h>

typedef struct footprint {
    size_t plan_bytes, state_bytes;
} footprint;

/* What 1.0 reports on a 64-bit machine. */
static const struct {
    pp_isa isa;
    footprint keywords, envelope;
} in_1_0[] = {
    {.isa = PP_ISA_C, .keywords = {5663, 4863}, .envelope = {4703, 1983}},
    {.isa = PP_ISA_SSE2, .keywords = {5663, 8447}, .envelope = {4703, 4287}},
    {.isa = PP_ISA_AVX2, .keywords = {5663, 7999}, .envelope = {4703, 2111}},
    {.isa = PP_ISA_AVX512, .keywords = {5663, 7743}, .envelope = {4703, 2623}},
    {.isa = PP_ISA_NEON, .keywords = {5663, 5375}, .envelope = {4703, 1855}},
};

static pp_builder *begin(const pp_input *input, pp_isa isa) {
    pp_builder *builder;
    ck_assert_int_eq(pp_builder_create(input, &(pp_options){.isa = isa}, &builder, NULL), PP_OK);
    return builder;
}

static void assert_little_growth(pp_builder *builder, const pp_wire *output, footprint before) {
    pp_plan *plan;
    ck_assert_int_eq(pp_builder_finish(builder, output, &plan, NULL), PP_OK);
    const pp_plan_info *now = pp_plan_describe(plan);
    const footprint most = {before.plan_bytes * 5 / 4, before.state_bytes * 5 / 4};
    ck_assert_msg(now->plan_bytes <= most.plan_bytes && now->state_bytes <= most.state_bytes,
                  "on %s, the plan takes %zu bytes of %zu allowed, and the state %zu of %zu",
                  pp_isa_name(now->isa), now->plan_bytes, most.plan_bytes, now->state_bytes,
                  most.state_bytes);
    pp_plan_destroy(plan);
}

START_TEST(the_keywords_grow_by_at_most_a_quarter) {
    const pp_input scores = {.dtype = PP_F32, .rank = 1, .shape = {4}, .pulse = 1};
    const pp_pool mean = {.op = PP_POOL_AVG, .kernel = {30}, .padding = {PP_PADDING_CAUSAL}};
    const pp_pool hold = {.op = PP_POOL_MAX, .kernel = {100}, .padding = {PP_PADDING_CAUSAL}};
    pp_builder *builder = begin(&scores, in_1_0[_i].isa);
    const pp_wire *wire = pp_add_pool(builder, pp_builder_input(builder), &mean);
    assert_little_growth(builder, pp_add_pool(builder, wire, &hold), in_1_0[_i].keywords);
}
END_TEST

START_TEST(the_envelope_grows_by_at_most_a_quarter) {
    const pp_input sound = {.dtype = PP_F32, .pulse = 32};
    const pp_pool peak = {.op = PP_POOL_MAX, .kernel = {16}, .stride = {16}};
    pp_builder *builder = begin(&sound, in_1_0[_i].isa);
    const pp_wire *wire = pp_add_abs(builder, pp_builder_input(builder));
    wire = pp_add_smooth(builder, pp_add_pool(builder, wire, &peak), 0.5, 0.01, 0);
    assert_little_growth(builder, wire, in_1_0[_i].envelope);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("1.0's memory");
    TCase *cases = tcase_create("each instruction set of this machine");
    for (int i = 0; i < (int)(sizeof in_1_0 / sizeof *in_1_0); i++) {
        if (pp_isa_resolve(in_1_0[i].isa) != in_1_0[i].isa) continue;
        tcase_add_loop_test(cases, the_keywords_grow_by_at_most_a_quarter, i, i + 1);
        tcase_add_loop_test(cases, the_envelope_grows_by_at_most_a_quarter, i, i + 1);
    }
    suite_add_tcase(suite, cases);
    return suite;
}
