/* Chains with their results written out. Many are mistakes that other engines have shipped. */
#include "oracle/dice.h"
#include "oracle/oracle.h"
#include "support/running.h"

#include <stdlib.h>
#include <string.h>

typedef struct worked {
    const char *shows;
    const char *chain;
    const char *in, *out;      /* cells, row-major */
    pp_dtype dtype, out_dtype; /* 0 is f32, and the input's type */
    int cells, out_cells;      /* in a frame; 0 is a scalar */
    int repeat;                /* the input is its one cell, this many times */
    double rate;
    const char *indices;
} worked;

static const worked examples[] = {
    /* Geometry */
    {"strides count from the first frame that a skip lets through", "skip n=1 | max k=2 s=2",
     "9 1 2 4 3 5", .out = "2 4"},
    {"what ceil adds is not padding", "avg k=2 s=2 ceil include_pad", "1 2 3 4 5",
     .out = "1.5 3.5 5"},
    {"a last window counts its padding, and nothing beyond", "avg k=3 s=2 pad=1 ceil include_pad",
     "1 2 3 4 5 6", .out = "1 3 5 3"},
    {"time and a frame axis are dilated together", "max k=2,2 d=2,2",
     "1 2 3 4  5 6 7 8  9 10 11 12  13 14 15 16", "11 12  15 16", .cells = 4, .out_cells = 2},
    {"tiles are summed and not divided", "sum k=2,2 s=2,2",
     "0 1 2 3  4 5 6 7  8 9 10 11  12 13 14 15", "10 18  42 50", .cells = 4, .out_cells = 2},
    {"include_pad counts both ends", "avg k=5 pad=same_lower include_pad", "0 2 4 6 8 10",
     .out = "1.2 2.4 4 6 5.6 4.8"},
    {"ceil starts no window past the data", "avg k=3 s=4 ceil", "1 1 1 1 1 1 1 1", .out = "1 1"},
    {"same crops nothing when the stride outruns the kernel", "max k=1 s=4 pad=same",
     "1 2 3 4 5 6 7 8", .out = "1 5"},
    {"same_lower keeps an odd frame, by padding in front", "max k=2 s=2 pad=same_lower",
     "1 2 3 4 5", .out = "1 3 5"},
    {"same pads for the span, not the kernel", "max k=2 d=2 pad=same", "1 2 3 4 5",
     .out = "2 3 4 5 4"},
    {"too few frames for a window make no output", "max k=3 s=2", "1 2", .out = ""},
    {"causal padding never wins a max", "max k=3 pad=causal", "-3 -5 -4 -6", .out = "-3 -3 -3 -4"},
    {"a strided causal window ends on the latest frame", "max k=4 s=2 pad=causal", "1 2 3 4 5 6",
     .out = "2 4 6"},
    {"lp drops signs, and does not scale a partial window", "lp p=2 k=2 s=2 ceil", "-3 4 -5",
     .out = "5 5"},

    /* Indices */
    {"an index is an offset in the whole input", "max k=1,2 indices", "1 2  4 3", "2 4", .cells = 2,
     .out_cells = 1, .indices = "1 2"},
    {"a window with no real tap has index -1", "max k=2 d=2 pad=1 indices", "5", "-inf",
     .indices = "-1"},
    {"a real -inf is found", "max k=2 indices", "-inf -inf", "-inf", .indices = "0"},
    {"a real lowest integer is found", "max k=2 indices", "-128 -128", "-128", PP_I8,
     .indices = "0"},

    /* A window forgets what has left it */
    {"a max is NaN wherever the NaN stands", "max k=2", "nan 1 2 nan", .out = "nan 2 nan"},
    {"a mean recovers from a NaN", "avg k=2", "1 nan 3 5 7", .out = "nan nan 4 6"},
    {"a mean recovers from a huge value", "avg k=3 | skip n=3", "0 1 -9e33 3 4 5 6", "4 5",
     .dtype = PP_F64},
    {"a mean returns to exactly 0", "avg k=3 | skip n=3", "0.1 1.93 0.7 0 0 0 0", "0 0",
     .dtype = PP_F64},

    /* Long sums */
    {"i16 at full scale does not wrap", "avg k=289", "32767", "32767", PP_I16, .repeat = 289},
    {"u8 at full scale does not wrap", "avg k=300", "255", "255", PP_U8, .repeat = 300},
    {"f16 goes on counting past 2048", "avg k=4096", "1", "1", PP_F16, .repeat = 4096},
    {"rounding does not pile up in a long window", "avg k=100000", "0.1", "0.1", .repeat = 100000},
    {"rounding does not pile up in strided blocks", "avg k=19200 s=4800", "0.1", "0.1 0.1",
     .repeat = 24000},
    {"rounding does not pile up in an f32 total", "sum k=all", "0.1", "100000", .repeat = 1000000},
    {"rounding does not pile up in an f64 total", "sum k=all", "0.1", "100000", PP_F64,
     .repeat = 1000000},

    /* Integers */
    {"half a step goes away from zero", "avg k=2 s=2", "-1 -2 2 3", "-2 3", .dtype = PP_I8},
    {"a cast rounds, clips, and makes NaN 0", "cast to=u8", "-4 0.5 1.49 300 nan", "0 1 1 255 0",
     .out_dtype = PP_U8},
    {"a difference clips", "low = min k=2; max k=2 | sub low", "-100 100 90", "127 10",
     .dtype = PP_I8},
    {"a threshold keeps its fraction", "gt 0.5", "0 1", "0 1", .dtype = PP_U8},
    {"an offset keeps its sign", "add -16", "10 235", "0 219", .dtype = PP_U8},
    {"absdiff does not wrap", "skip n=1 | absdiff in", "200 10 255", "190 245", .dtype = PP_U8},

    /* Joins, maps and followers */
    {"a frame is compared with the window centred on it", "top = max k=3 pad=same; in | eq top",
     "1 3 2 2 5 4", .out = "0 1 0 0 1 0"},
    {"padding that has waited for a param still waits for its condition",
     "param p=-1; loud = skip n=2 | gt 3; skip n=8 | pad before=4 value=7 | where loud else=p",
     "0 1 2 3 4 5 6 7 8 9", .out = "-1 -1 7 7 8 9"},
    {"a param's Delay holds padding that comes late, in the flush",
     "param p=0; a = pad before=100000 after=100000 mode=reflect\n"
     "a | pad before=199999 mode=symmetric | add a | add p | skip n=199996",
     "1 2", .out = "2 4 2 3 3 3"},
    {"padding before a total reaches a later pad one frame at a time, after a param",
     "param p=1; sum k=all | pad before=4 | add p | pad before=2 mode=reflect", "1 2 3 4 5 6",
     .out = "1 1 1 1 1 1 22"},
    {"padding before a total reaches a later pad one frame at a time, after a repeat",
     "max k=2 s=2 | sum k=all | pad before=2 | repeat | pad before=2 mode=reflect", "1 2 3 4 5 6",
     .out = "0 0 0 0 0 0 12 12"},
    {"smooth picks up where it was before a NaN", "smooth up=0.5 down=0.25", "8 nan 0",
     .out = "4 nan 3"},
    {"decay falls until the input catches it", "decay by=0.5", "8 1 3 0", .out = "8 4 3 1.5"},
    {"division by zero follows IEEE 754", "div 0", "1 -1 0", .out = "inf -inf nan"},
    {"the reciprocal of a zero has its sign", "pow p=-1", "0 -0 4", .out = "inf -inf 0.25"},

    /* Text */
    {"7717.5 frames are 7718", "sum k=175ms", "1", "7718", .repeat = 7718, .rate = 44100},
    {"a second is fewer frames after a stride", "max k=2 s=2 | sum k=1s", "1 2 3 4 5 6", "6 10",
     .rate = 4},
    {"blanks, comments and long option names change nothing",
     " max  kernel=2 stride=2  # half the rate\n", "1 2 4 3", .out = "2 4"},
    {"naming a wire after a stage does not hide the stage", "max = max k=2; max k=3", "1 2 3 4",
     .out = "3 4"},
};

enum { MOST_NUMBERS = 16 };

static size_t read_numbers(const char *text, double numbers[MOST_NUMBERS]) {
    size_t count = 0;
    for (char *end; *text && count < MOST_NUMBERS; text = end)
        numbers[count++] = strtod(text, &end);
    return count;
}

/* Fills in the input's length too. */
static unsigned char *make_input(const worked *example, pp_input *input) {
    double numbers[MOST_NUMBERS] = {0};
    size_t count = read_numbers(example->in, numbers), size = cell_bytes(input->dtype);
    if (example->repeat) count = (size_t)example->repeat;
    unsigned char *bytes = allocate((int64_t)count, size);
    for (size_t i = 0; i < count; i++)
        cell_store(input->dtype, cell_from_double(input->dtype, numbers[example->repeat ? 0 : i]),
                   bytes + i * size);
    input->has_length = true;
    input->length = (int64_t)count / larger(example->cells, 1);
    return bytes;
}

static void assert_outcome(const worked *example, const pp_facts *facts,
                           const struct outcome *outcome) {
    double wanted[MOST_NUMBERS], indices[MOST_NUMBERS] = {0};
    size_t count = read_numbers(example->out, wanted);
    if (example->indices) read_numbers(example->indices, indices);
    pp_dtype dtype = facts->dtype;
    ck_assert_msg(outcome->frames * (size_t)facts->frame_cells == count, "%s: %zu frames came out",
                  example->shows, outcome->frames);
    for (size_t i = 0; i < count; i++) {
        cell allowed = cell_from_double(dtype, wanted[i]);
        double tolerance = precision_of(dtype).tolerance;
        if (is_float(dtype))
            allowed.range =
                range_between(dtype, wanted[i] * (1 - tolerance), wanted[i] * (1 + tolerance));
        cell got = cell_load(dtype, (const char *)outcome->values + i * cell_bytes(dtype));
        char text[CELL_TEXT_BYTES];
        ck_assert_msg(cell_admits(dtype, allowed, got), "%s: cell %zu is %s, not %g",
                      example->shows, i, cell_print(dtype, got, text), wanted[i]);
        if (example->indices) ck_assert_int_eq(outcome->indices[i], (int64_t)indices[i]);
    }
}

START_TEST(a_chain_gives_its_stated_result) {
    const worked *example = &examples[_i];
    pp_input input = {.dtype = example->dtype ? example->dtype : PP_F32,
                      .rank = example->cells > 0,
                      .shape = {example->cells},
                      .rate = example->rate};
    unsigned char *in = make_input(example, &input);
    for (pp_isa isa = PP_ISA_C; isa <= PP_ISA_NEON; isa++) {
        if (pp_isa_resolve(isa) != isa) continue;
        pp_plan *plan = plan_or_fail(example->chain, &input, &(pp_options){.isa = isa});
        const pp_facts *facts = &pp_plan_describe(plan)->output;
        ck_assert_int_eq(facts->dtype, example->out_dtype ? example->out_dtype : input.dtype);
        ck_assert_int_eq(facts->rank, input.rank);
        ck_assert_int_eq(facts->frame_cells, larger(example->out_cells, 1));
        const size_t pulses[] = {example->repeat ? 61 : 1, example->repeat ? 4096 : 3, SIZE_MAX};
        for (size_t i = 0; i < COUNT_OF(pulses); i++) {
            struct outcome outcome = run_in_pulses(plan, in, (size_t)input.length, pulses[i]);
            assert_outcome(example, facts, &outcome);
            outcome_free(&outcome);
        }
        pp_plan_destroy(plan);
    }
    free(in);
}
END_TEST

/* Each is tried on stereo frames that have no rate. */
static const struct {
    const char *chain, *message_holds;
    pp_dtype dtype;
} refusals[] = {
    {"level = abs; level = square", "level", PP_F32},
    {"max k=2 kernel=3", "kernel=3", PP_F32},
    {"peak = max k=all; in | div peak", "causal", PP_F32},
    {"maxx k=2", "maxx", PP_F32},
    {"max k=2 strid=2", "strid", PP_F32},
    {"max s=2", "kernel", PP_F32},
    {"max k=0", "k=0", PP_F32},
    {"avg k=2 s=0", "s=0", PP_F32},
    {"avg k=2 d=-1", "d=-1", PP_F32},
    {"max k=99999999999999999999", "99999999999999999999", PP_F32},
    {"max k=2,1,2", "k=2,1,2", PP_F32},
    {"max k=1,3", "k=1,3", PP_F32},
    {"max k=2 pad=2", "pad=2", PP_F32},
    {"avg k=10ms", "rate", PP_F32},
    {"sqrt", "cast", PP_I16},
    {"slow = max k=2 s=2; in | sub slow", "slow", PP_F32},
    {"in | mul gain", "gain", PP_F32},
    {"max k=2 indices | abs", "indices", PP_F32},
    {"max k=3 s=2 pad=same", "pad=", PP_F32},
};

START_TEST(a_wrong_chain_is_refused_with_the_word_at_fault) {
    pp_input input = {.dtype = refusals[_i].dtype, .rank = 1, .shape = {2}};
    pp_plan *plan = NULL;
    pp_error error = {0};
    pp_status status = pp_plan_parse(refusals[_i].chain, &input, NULL, &plan, &error);
    ck_assert_msg(status == PP_ERROR_CHAIN || status == PP_ERROR_LIMIT, "'%s' gave status %d",
                  refusals[_i].chain, status);
    ck_assert_int_eq(error.status, status);
    ck_assert_ptr_null(plan);
    /* The lines after the first repeat the chain, so they would hold any of its words. */
    error.message[strcspn(error.message, "\n")] = '\0';
    ck_assert_msg(strstr(error.message, refusals[_i].message_holds), "'%s' is not in: %s",
                  refusals[_i].message_holds, error.message);
}
END_TEST

START_TEST(first_inputs_lead_from_every_stage_back_to_the_input) {
    pp_plan *plan =
        plan_or_fail("param p=1; max k=3 pad=1 | mul p", &(pp_input){.dtype = PP_F32}, NULL);
    for (int i = 0; i < pp_plan_describe(plan)->stage_count; i++) {
        pp_stage_info stage;
        ck_assert_int_eq(pp_plan_stage(plan, i, &stage), PP_OK);
        ck_assert_int_ge(stage.input_count, 1);
        ck_assert_int_lt(stage.inputs[0], i);
    }
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(padding_in_front_of_k_all_still_waits_for_its_param) {
    pp_plan *plan = plan_or_fail("param p=1; sum k=all | pad before=2 value=100 | add p",
                                 &(pp_input){.dtype = PP_F32}, NULL);
    pp_stream *stream = stream_or_fail(plan);
    float out[3] = {0};
    size_t produced;
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(pp_stream_push(stream, &(float){5}, 1, out + i, 2, &produced), PP_OK);
        ck_assert_uint_eq(produced, 1);
        ck_assert_int_eq(pp_stream_set(stream, 0, i + 2), PP_OK);
    }
    ck_assert_int_eq(pp_stream_flush(stream, out + 2, 1, &produced), PP_OK);
    ck_assert(out[0] == 101 && out[1] == 102 && out[2] == 13);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("worked examples");
    TCase *tcase = tcase_create("worked examples");
    tcase_add_loop_test(tcase, a_chain_gives_its_stated_result, 0, COUNT_OF(examples));
    tcase_add_loop_test(tcase, a_wrong_chain_is_refused_with_the_word_at_fault, 0,
                        COUNT_OF(refusals));
    tcase_add_test(tcase, first_inputs_lead_from_every_stage_back_to_the_input);
    tcase_add_test(tcase, padding_in_front_of_k_all_still_waits_for_its_param);
    suite_add_tcase(suite, tcase);
    return suite;
}
