/* Several inputs and outputs: what the property tests do not reach. Those try one output at a time
 * against the oracle, and give the others all the room that they want. */
#include "oracle/dice.h"
#include "support/running.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .pulse = 8};

static pp_builder *parse(const char *chain, const pp_wire **output) {
    pp_builder *builder;
    pp_error error;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    pp_add_input(builder, &(pp_side_input){.name = "key", .dtype = PP_I16});
    ck_assert_msg(pp_builder_parse(builder, pp_builder_input(builder), chain, output, &error) ==
                      PP_OK,
                  "%s", error.message);
    return builder;
}

static pp_plan *finish(pp_builder *builder, const pp_wire *output) {
    pp_plan *plan;
    pp_error error;
    ck_assert_msg(pp_builder_finish(builder, output, &plan, &error) == PP_OK, "%s", error.message);
    return plan;
}

static const char two_outputs[] = "input other; input key\n"
                                  "output slow = key | max k=9 s=4\n"
                                  "in | add other\n"
                                  "output late = delay n=3";

START_TEST(ports_are_found_by_name_and_described) {
    const pp_wire *output;
    pp_builder *builder = parse(two_outputs, &output);
    pp_plan *plan = finish(builder, output);
    pp_port_info port;
    ck_assert_int_eq(pp_plan_describe(plan)->input_count, 3);
    ck_assert_int_eq(pp_plan_describe(plan)->output_count, 3);
    ck_assert_int_eq(pp_plan_find_input(plan, "in"), 0);
    ck_assert_int_eq(pp_plan_find_input(plan, "slow"), -1);
    ck_assert_int_eq(pp_plan_find_output(plan, "out"), 0);
    ck_assert_int_eq(pp_plan_find_output(plan, NULL), -1);

    ck_assert_int_eq(pp_plan_input(plan, pp_plan_find_input(plan, "key"), &port), PP_OK);
    ck_assert(port.facts.dtype == PP_I16 && port.facts.rank == 0);
    ck_assert_int_eq(pp_plan_input(plan, pp_plan_find_input(plan, "other"), &port), PP_OK);
    ck_assert(port.facts.dtype == PP_F32 && port.facts.frame_cells == 2);
    ck_assert_int_eq(pp_plan_output(plan, pp_plan_find_output(plan, "slow"), &port), PP_OK);
    ck_assert(port.facts.stride == 4 && port.delay == 2 && port.allows_in_place);
    ck_assert_int_eq(pp_plan_output(plan, pp_plan_find_output(plan, "late"), &port), PP_OK);
    ck_assert(!port.allows_in_place);
    ck_assert_int_eq(pp_plan_output(plan, 3, &port), PP_ERROR_ARGUMENT);
    ck_assert_int_eq(pp_plan_input(plan, -1, &port), PP_ERROR_ARGUMENT);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(an_input_that_is_added_under_another_spelling_is_refused) {
    pp_builder *builder;
    const pp_wire *output;
    pp_error error;
    ck_assert_int_eq(pp_builder_create(&stereo, NULL, &builder, NULL), PP_OK);
    pp_add_input(builder, &(pp_side_input){.name = "Key", .dtype = PP_F32});
    ck_assert_int_eq(
        pp_builder_parse(builder, pp_builder_input(builder), "input key; mul key", &output, &error),
        PP_ERROR_CHAIN);
    ck_assert_msg(strstr(error.message, "'Key' was"), "%s", error.message);
    pp_builder_destroy(builder);
}
END_TEST

START_TEST(the_inputs_of_a_text_are_listed_before_it_is_planned) {
    const char *chain = "\xEF\xBB\xBFinput a # input b\r\n x = input ; input  key_2;in | mul a";
    size_t bytes = 0;
    ck_assert_ptr_eq(pp_chain_input_name(chain, 0, &bytes), strstr(chain, "a #"));
    ck_assert_uint_eq(bytes, 1);
    ck_assert_ptr_eq(pp_chain_input_name(chain, 1, &bytes), strstr(chain, "key_2"));
    ck_assert_uint_eq(bytes, 5);
    ck_assert_ptr_null(pp_chain_input_name(chain, 2, &bytes));
}
END_TEST

START_TEST(an_output_that_is_not_kept_costs_nothing) {
    const pp_wire *output;
    pp_builder *builder = parse("output a = max k=100000; output b = abs; square", &output);
    ck_assert_int_eq(pp_builder_keep_outputs(builder, (const char *[]){"b"}, 1), PP_OK);
    pp_plan *plan = finish(builder, output);
    ck_assert_int_eq(pp_plan_find_output(plan, "a"), -1);
    ck_assert_int_eq(pp_plan_find_output(plan, "b"), 1);
    ck_assert_int_eq(pp_plan_describe(plan)->stage_count, 2);
    pp_plan_destroy(plan);

    pp_error error;
    builder = parse("output a = abs; output b = abs; square", &output);
    ck_assert_int_eq(pp_builder_keep_outputs(builder, (const char *[]){"c"}, 1), PP_ERROR_CHAIN);
    pp_builder_status(builder, &error);
    ck_assert_str_eq(error.message, "the chain has no output 'c'; it has a, b");
    pp_builder_destroy(builder);
}
END_TEST

static const struct {
    const char *chain, *cause;
} refusals[] = {
    {"input", "an input needs a name"},
    {"input a b; in", "holds one name"},
    {"input a | abs", "holds one name"},
    {"input a; input a; in", "already set"},
    {"input in; in", "reserved"},
    {"input a; output b = a", "no main output"},
    {"output; in", "an output needs a name"},
    {"output a; in", "an output needs a name"},
    {"output a =; in", "stages must follow"},
    {"output out = abs; in", "names of the main input and output"},
    {"abs | output a", "a statement of its own"},
    {"output a = max k=3 indices; in", "last stage"},
    {"output indices = abs; max k=3 indices", "are the output 'indices'"},
    {"input a;input b;input c;input d;input e;input f;input g;input h;in", "8 inputs at most"},
    {"output a=in;output b=in;output c=in;output d=in;output e=in;output f=in;output g=in;"
     "output h=in;in",
     "8 outputs at most"},
};

START_TEST(a_wrong_port_is_refused_with_its_cause) {
    pp_plan *plan;
    pp_error error;
    ck_assert_int_ne(pp_plan_parse(refusals[_i].chain, &stereo, NULL, &plan, &error), PP_OK);
    ck_assert_msg(strstr(error.message, refusals[_i].cause), "%s", error.message);
}
END_TEST

START_TEST(eight_of_each_and_the_indices_go_through_one_call) {
    pp_plan *plan =
        plan_or_fail("input a;input b;input c;input d;input e;input f;input g; max k=1 indices;"
                     "output t=a;output u=b;output v=c;output w=d;output x=e;output y=f;output z=g",
                     &(pp_input){.dtype = PP_I64}, NULL);
    pp_stream *stream = stream_or_fail(plan);
    int64_t given[PP_MAX_PORTS], got[PP_MAX_PORTS + 1];
    pp_in_buffer inputs[PP_MAX_PORTS];
    pp_out_port outputs[PP_MAX_PORTS + 1];
    for (int i = 0; i < PP_MAX_PORTS; i++) {
        given[i] = 10 + i;
        inputs[i] = (pp_in_buffer){.data = &given[i]};
    }
    for (int i = 0; i <= PP_MAX_PORTS; i++)
        outputs[i] = (pp_out_port){.buffer.data = &got[i], .room = 1};
    ck_assert_int_eq(pp_stream_push_ports(stream, inputs, 8, 1, outputs, 9), PP_OK);
    ck_assert_mem_eq(got, ((int64_t[]){10, 0, 11, 12, 13, 14, 15, 16, 17}), sizeof got);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(a_call_that_lacks_an_input_says_so_and_changes_nothing) {
    pp_plan *plan = plan_or_fail("input key; output a = key | abs; in | add key", &stereo, NULL);
    pp_stream *stream = stream_or_fail(plan);
    float in[2] = {1, 2}, key[2] = {-10, -20}, out[2], other[2];
    pp_in_buffer inputs[] = {{.data = in}, {.data = key}};
    pp_out_port outputs[] = {{.buffer.data = out, .room = 1}, {.buffer.data = other, .room = 1}};
    size_t produced;
    for (int round = 0; round < 2; round++) {
        ck_assert_int_eq(pp_stream_push(stream, in, 1, out, 1, &produced), PP_ERROR_PORTS);
        for (int count = 1; count <= 2; count++)
            ck_assert_int_eq(pp_stream_push_buffers(stream, inputs, count, 1, &outputs[0].buffer, 1,
                                                    1, &produced),
                             PP_ERROR_PORTS);
        ck_assert_int_eq(pp_stream_flush(stream, out, 1, &produced), PP_ERROR_PORTS);
        ck_assert_int_eq(pp_stream_push_ports(stream, inputs, 1, 1, outputs, 2), PP_ERROR_PORTS);
        ck_assert_int_eq(pp_stream_push_ports(stream, inputs, 2, 1, outputs, 3), PP_ERROR_ARGUMENT);
        ck_assert_int_eq(pp_stream_push_ports(stream,
                                              (pp_in_buffer[]){{.data = in}, {.data = NULL}}, 2, 1,
                                              outputs, 2),
                         PP_ERROR_ARGUMENT);
        outputs[1].room = 0;
        ck_assert_int_eq(pp_stream_push_ports(stream, inputs, 2, 1, outputs, 2), PP_ERROR_ROOM);
        ck_assert_uint_eq(outputs[0].produced, 0);
        outputs[1].room = 1;
        ck_assert_int_eq(pp_stream_push_ports(stream, inputs, 2, 1, outputs, 2), PP_OK);
        ck_assert(out[0] == -9 && out[1] == -18 && other[0] == 10 && other[1] == 20);
    }
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* Each owes frames at the end, at a rate of its own. */
static const char *const branches[] = {"max k=40 pad=0:39",
                                       "pad after=300 mode=reflect | sum k=7 s=7 ceil", "in",
                                       "avg k=90 s=30 ceil | repeat | pad after=50"};

enum { BRANCHES = COUNT_OF(branches), FRAMES = 100, MOST_FRAMES = 600 };

START_TEST(a_flush_in_pieces_loses_nothing_whatever_room_each_output_has) {
    struct dice dice = dice_from_seed(seed_of_case(_i));
    const pp_options options = {.clocked = chance(&dice, 50)};
    char chain[512];
    snprintf(chain, sizeof chain, "%s; output a = %s; output b = %s; output c = %s", branches[0],
             branches[1], branches[2], branches[3]);
    pp_plan *plan = plan_or_fail(chain, &stereo, &options);
    pp_stream *stream = stream_or_fail(plan), *copy = stream_or_fail(plan);
    static float in[FRAMES][2], got[BRANCHES][MOST_FRAMES][2];
    const size_t length = (size_t)roll(&dice, 0, FRAMES);
    for (size_t i = 0; i < 2 * length; i++)
        in[i / 2][i % 2] = (float)roll(&dice, -99, 99);

    size_t totals[BRANCHES] = {0};
    for (size_t moved = 1, call = 0; moved || call < 2; call++) {
        pp_out_port outputs[BRANCHES];
        for (int i = 0; i < BRANCHES; i++)
            outputs[i] = (pp_out_port){.buffer.data = got[i][totals[i]],
                                       .room = call ? (size_t)roll_size(&dice, 1, 60) : FRAMES};
        ck_assert_int_eq(call ? pp_stream_flush_ports(stream, outputs, BRANCHES)
                              : pp_stream_push_ports(stream, &(pp_in_buffer){.data = in}, 1, length,
                                                     outputs, BRANCHES),
                         PP_OK);
        moved = 0;
        for (int i = 0; i < BRANCHES; i++) {
            totals[i] += outputs[i].produced;
            moved += outputs[i].produced;
        }
        ck_assert_int_eq(pp_stream_copy(copy, stream), PP_OK);
        pp_stream *spare = stream;
        stream = copy, copy = spare;
    }
    for (int i = 0; i < BRANCHES; i++) {
        pp_plan *alone = plan_or_fail(branches[i], &stereo, &options);
        struct outcome wanted = run_in_pulses(alone, in, length, FRAMES);
        ck_assert_uint_eq(totals[i], wanted.frames);
        ck_assert_mem_eq(got[i], wanted.values, totals[i] * sizeof got[i][0]);
        ck_assert_int_eq(pp_stream_output_flush_count(stream, i), 0);
        outcome_free(&wanted);
        pp_plan_destroy(alone);
    }
    pp_stream_destroy(stream);
    pp_stream_destroy(copy);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("ports");
    TCase *tcase = tcase_create("ports");
    tcase_add_test(tcase, ports_are_found_by_name_and_described);
    tcase_add_test(tcase, an_input_that_is_added_under_another_spelling_is_refused);
    tcase_add_test(tcase, the_inputs_of_a_text_are_listed_before_it_is_planned);
    tcase_add_test(tcase, an_output_that_is_not_kept_costs_nothing);
    tcase_add_loop_test(tcase, a_wrong_port_is_refused_with_its_cause, 0, COUNT_OF(refusals));
    tcase_add_test(tcase, eight_of_each_and_the_indices_go_through_one_call);
    tcase_add_test(tcase, a_call_that_lacks_an_input_says_so_and_changes_nothing);
    tcase_add_loop_test(tcase, a_flush_in_pieces_loses_nothing_whatever_room_each_output_has, 0,
                        scaled_cases(40));
    suite_add_tcase(suite, tcase);
    return suite;
}
