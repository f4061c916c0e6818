/* Each rewrite of the graph, by itself. */
#include "oracle/dice.h"
#include "oracle/text_file.h"
#include "pulse/optimise.h"
#include "pulse/pulsify.h"
#include "support/running.h"

#include <stdio.h>

static pp_builder *builder;

static pp_graph *build(const char *chain) {
    const pp_input input = {
        .dtype = PP_F32, .rank = 2, .shape = {6, 4}, .has_length = true, .length = 8};
    const pp_wire *output;
    pp_error error;
    ck_assert_int_eq(pp_builder_create(&input, NULL, &builder, NULL), PP_OK);
    ck_assert_msg(pp_builder_parse(builder, pp_builder_input(builder), chain, &output, &error) ==
                      PP_OK,
                  "%s", error.message);
    static pp_output only;
    only = (pp_output){.node = (pp_node *)output, .result = output};
    builder->plan.graph.outputs = &only;
    builder->plan.graph.output_count = 1;
    return &builder->plan.graph;
}

static void tear_down(void) {
    pp_builder_destroy(builder);
}

/* Each node by its name, or else its kind, with a + if it is absorbed. */
static void assert_nodes(const char *expected) {
    char nodes[256] = "";
    const text_file printed = text_file_open(nodes, sizeof nodes);
    for (const pp_node *node = builder->plan.graph.input->next; node; node = node->next) {
        ck_assert_ptr_null(node->step);
        fprintf(printed.file, "%s%s", *node->name ? node->name : node->operation->kind,
                !node->next  ? ""
                : node->host ? "+"
                             : " ");
    }
    text_file_close(printed);
    ck_assert_str_eq(nodes, expected);
}

struct rewrite {
    const char *chain, *nodes;
};

START_TEST(nodes_that_lead_nowhere_are_dropped) {
    pp_graph *graph = build("param p=1; a = abs; b = a | sqrt | mul p; c = b | square; a | add a");
    assert_nodes("p abs sqrt mul square add");
    pp_drop_dead_nodes(graph);
    assert_nodes("abs add");
    ck_assert_int_eq(graph->input->next->readers, 2);
}
END_TEST

static const struct rewrite merges[] = {
    {"a = abs | max k=3; abs | max k=3 | sub a", "abs max sub"},
    {"param p=1; param q=1; a = mul p; mul q | sub a", "p q mul mul sub"},
    {"a = slice axis=1 to=2; slice axis=2 to=2", "Slice Slice"},
    {"a = concat in axis=1; concat in axis=2", "concat concat"},
    {"a = pad axis=1 after=1; pad axis=2 after=1", "constant constant"},
    {"param p=1; a = smooth up=p down=0; smooth up=0 down=p", "p smooth smooth"},
    /* The padding is the same, but only one of them rests on the length. */
    {"a = max k=3 s=2 pad=same,0,0; max k=3 s=2 pad=0:2 | sub a", "max max sub"},
};

START_TEST(only_nodes_that_do_the_same_to_the_same_are_merged) {
    pp_merge_repeated_nodes(build(merges[_i].chain));
    assert_nodes(merges[_i].nodes);
}
END_TEST

/* For each argument of each stage, two of these differ in that alone. */
// clang-format off
static const char *const stages[] = {
    "abs", "square", "sqrt", "pow p=3", "pow p=4", "log", "log floor=1", "db", "db floor=1",
    "db amplitude", "cast to=f64", "cast to=u8", "clamp min=1", "clamp max=1", "add 1", "add 2",
    "sub 1", "div 0", "div -0", "add in", "sub in", "concat in", "slice to=1", "slice from=1",
    "slice from=2", "slice from=1 to=2", "skip n=1", "skip n=2", "pad before=1", "pad before=2",
    "pad before=1 after=1", "pad before=1 value=1", "pad before=1 mode=edge",
    "pad before=1 mode=reflect", "smooth up=0 down=0.5", "smooth up=0.5", "smooth up=0.5 down=1",
    "smooth up=0.5 init=1", "decay by=0.5", "decay by=1", "max k=3", "min k=3", "max k=4",
    "max k=3,2", "max k=3 s=2", "max k=3 s=2 ceil", "max k=3 d=2", "max k=3 pad=1:0",
    "max k=3 pad=0:1", "max k=1", "max k=all", "max k=all pad=causal", "max k=3 indices",
    "avg k=3 pad=1", "avg k=3 pad=1 include_pad", "lp k=3", "lp k=3 p=3",
    "median k=3", "quantile q=0.2 k=3", "quantile q=0.3 k=3", "median k=3 skipnan",
    "median k=3 min_count=1", "var k=3", "std k=3", "std k=3 ddof=1", "std k=3 skipnan",
    "sum k=3 skipnan", "sum k=3 skipnan min_count=2", "avg k=3 skipnan", "sum k=3 min_count=1",
    "exp", "maximum 2", "minimum 2", "maximum in", "minimum in", "where in", "where in else=1",
    "where 0", "where 1", "mono", "smooth up=0.5 init=first", "hold for=1", "hold for=2",
    "debounce for=1", "pad before=1 mode=symmetric", "pad axis=1 before=1", "pad axis=1 after=1",
    "pad axis=1 before=1 value=1", "pad axis=1 before=1 mode=edge",
    "fir taps=1,2", "fir taps=1,3", "fir taps=1,2,0", "fir taps=1,2 s=2", "fir taps=1,2 d=2",
    "fir taps=1,2 pad=1", "fir taps=1,2 axis=1", "biquad b=1 a=1,0.5", "biquad b=2 a=1,0.5",
    "biquad b=1 a=1,0.4", "lowpass f=9", "lowpass f=8", "lowpass f=9 q=2", "highpass f=9",
#if WITH_SPECTRAL
    "dct", "dct n=2", "dct lifter=2", "stft n=8 hop=2 win=6 align=start", "stft n=8 hop=2 detrend",
    "stft n=8 hop=2 preemph=0.5", "stft n=8 hop=2 window=povey",
    "stft n=8 hop=2", "stft n=16 hop=2 win=8", "stft n=8 hop=3", "stft n=8 hop=2 win=6",
    "stft n=8 hop=2 center", "stft n=8 hop=2 power=1", "stft n=8 hop=2 window=rect",
    "stft n=8 | mel", "stft n=8 | mel bands=9", "stft n=8 | mel fmin=1", "stft n=8 | mel fmax=1",
    "stft n=8 | mel htk", "stft n=8 | mel norm=none", "stft n=8 | mel kaldi",
#endif
};
// clang-format on

START_TEST(a_stage_is_merged_with_its_twin_and_with_no_other) {
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {4}, .rate = 100};
    ck_assert_int_eq(pp_builder_create(&input, NULL, &builder, NULL), PP_OK);
    const pp_wire *in = pp_builder_input(builder), *outputs[2][COUNT_OF(stages)];
    for (size_t copy = 0; copy < 2; copy++) {
        builder->stage_count = 0; /* the two copies together are past the limit */
        for (size_t i = 0; i < COUNT_OF(stages); i++)
            ck_assert_int_eq(pp_builder_parse(builder, in, stages[i], &outputs[copy][i], NULL),
                             PP_OK);
    }
    pp_merge_repeated_nodes(&builder->plan.graph);
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        int kept[2] = {0};
        for (const pp_node *node = in; node; node = node->next) {
            kept[0] += node == outputs[0][i];
            kept[1] += node == outputs[1][i];
        }
        ck_assert_msg(kept[0] == 1 && kept[1] == 0, "'%s' is merged wrongly", stages[i]);
    }
}
END_TEST

START_TEST(a_pool_expands_to_a_node_for_each_axis_that_it_pools) {
    const pp_graph *graph = build("max k=2,3,2");
    pp_expand_nodes(builder);
    assert_nodes("max max max");
    const int64_t shapes[][2] = {{4, 4}, {4, 3}, {4, 3}};
    const pp_node *node = graph->input;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        node = node->next;
        ck_assert_int_eq(node->facts->shape[0], shapes[i][0]);
        ck_assert_int_eq(node->facts->shape[1], shapes[i][1]);
        ck_assert_int_eq(node->timing.lookahead, i == 2);
    }
}
END_TEST

static const struct rewrite pulsified[] = {
    {"max k=3 pad=1", "PulsePad Delay max"},
    {"max k=2 s=2 ceil", "PulsePad Delay max"},
    {"max k=all", "max"},
    {"a = abs; sub a", "abs sub"},
    {"a = max k=3; sub a", "Delay max Delay sub"},
    {"a = skip n=9 | delay n=2; sub a", "Skip constant Delay Delay sub"},
    {"param p=1; max k=all | mul p", "p max Delay Delay mul"},
};

START_TEST(pulsify_adds_padding_and_delays_where_they_are_needed) {
    build(pulsified[_i].chain);
    pp_expand_nodes(builder);
    pp_pulsify(builder);
    assert_nodes(pulsified[_i].nodes);
}
END_TEST

static const struct rewrite fusions[] = {
    {"abs | sqrt | log | add 1 | mul 2", "abs+sqrt log add+mul"},
    /* What two branches read is computed once, in a step of its own. */
    {"a = abs | add 1; b = a | sqrt; a | mul 2 | sub b", "abs+add sqrt mul sub"},
    {"abs|abs|abs|abs|abs|abs|abs|abs|abs|abs", "abs+abs abs+abs+abs+abs+abs+abs+abs+abs"},
};

START_TEST(maps_fuse_with_those_that_only_they_read) {
    pp_drop_dead_nodes(build(fusions[_i].chain));
    pp_absorb_nodes(builder);
    assert_nodes(fusions[_i].nodes);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("optimise");
    TCase *tcase = tcase_create("optimise");
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, nodes_that_lead_nowhere_are_dropped);
    tcase_add_loop_test(tcase, only_nodes_that_do_the_same_to_the_same_are_merged, 0,
                        COUNT_OF(merges));
    tcase_add_test(tcase, a_stage_is_merged_with_its_twin_and_with_no_other);
    tcase_add_test(tcase, a_pool_expands_to_a_node_for_each_axis_that_it_pools);
    tcase_add_loop_test(tcase, pulsify_adds_padding_and_delays_where_they_are_needed, 0,
                        COUNT_OF(pulsified));
    /* Plain C has no fused kernel. */
    if (pp_isa_resolve(PP_ISA_BEST) != PP_ISA_C)
        tcase_add_loop_test(tcase, maps_fuse_with_those_that_only_they_read, 0, COUNT_OF(fusions));
    suite_add_tcase(suite, tcase);
    return suite;
}
