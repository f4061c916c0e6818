/* A program of release 1.0, which calls every function and uses every struct of its headers. */
#include "support/suite.h"

#include <pulsepool/pulsepool.h>

#include <math.h>
#include <string.h>

enum { FRAMES = 6, ROOM = 32, CANARY = 0xA5, CANARY_BYTES = 256 };

static const float signal[FRAMES] = {1, -3, 2, 0, 4, -1};
static const pp_input mono = {.dtype = PP_F32, .rank = 1, .shape = {1}, .rate = 1000};

#define OK(call) ck_assert_int_eq(call, PP_OK)

/* Declares `name.value` for the library to fill, with a canary that shows a write past its end. */
#define GUARDED(type, name)                                                                        \
    struct {                                                                                       \
        type value;                                                                                \
        unsigned char canary[CANARY_BYTES];                                                        \
    }(name);                                                                                       \
    memset(&(name), CANARY, sizeof(name))

/* The values listed, as two arguments: an array and its length. */
#define CELLS(...)                                                                                 \
    (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float)

static void assert_intact(const unsigned char *canary) {
    for (int i = 0; i < CANARY_BYTES; i++)
        ck_assert_msg(canary[i] == CANARY, "a struct grew: byte %d past its end was written", i);
}

static void assert_cells(const float *got, size_t got_count, const float *expected, size_t count) {
    ck_assert_uint_eq(got_count, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_float_eq_tol(got[i], expected[i], 1e-5F * (1 + fabsf(expected[i])));
}

static pp_builder *begin(void) {
    pp_builder *builder;
    OK(pp_builder_create(&mono, NULL, &builder, NULL));
    return builder;
}

/* Finishes the builder, and runs its plan on `signal`. */
static void assert_gives(pp_builder *builder, const pp_wire *output, const float *expected,
                         size_t count) {
    pp_plan *plan;
    pp_stream *stream;
    pp_error error;
    ck_assert_msg(pp_builder_finish(builder, output, &plan, &error) == PP_OK, "%s", error.message);
    OK(pp_stream_create(plan, &stream));
    const size_t cells = (size_t)pp_plan_describe(plan)->output.frame_cells;
    float out[ROOM];
    size_t pushed, flushed;
    OK(pp_stream_push(stream, signal, FRAMES, out, ROOM / cells, &pushed));
    OK(pp_stream_flush(stream, out + pushed * cells, ROOM / cells - pushed, &flushed));
    assert_cells(out, (pushed + flushed) * cells, expected, count);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}

START_TEST(constants_keep_their_meaning) {
    static const char *const dtypes[] = {
        [PP_F16] = "f16", [PP_F32] = "f32", [PP_F64] = "f64", [PP_I8] = "i8",
        [PP_I16] = "i16", [PP_I32] = "i32", [PP_I64] = "i64", [PP_U8] = "u8",
        [PP_U16] = "u16", [PP_U32] = "u32", [PP_U64] = "u64"};
    static const char *const isas[] = {
        [PP_ISA_BEST] = "best", [PP_ISA_C] = "c",           [PP_ISA_SSE2] = "sse2",
        [PP_ISA_AVX2] = "avx2", [PP_ISA_AVX512] = "avx512", [PP_ISA_NEON] = "neon"};
    for (pp_dtype dtype = PP_F16; dtype <= PP_U64; dtype++) {
        ck_assert_str_eq(pp_dtype_name(dtype), dtypes[dtype]);
        ck_assert_int_eq(pp_dtype_from_name(dtypes[dtype]), dtype);
    }
    for (pp_isa isa = PP_ISA_BEST; isa <= PP_ISA_NEON; isa++)
        ck_assert_str_eq(pp_isa_name(isa), isas[isa]);
    ck_assert_uint_eq(pp_dtype_bytes(PP_F16), 2);
    ck_assert_int_eq(pp_isa_resolve(PP_ISA_C), PP_ISA_C);
    ck_assert_str_ge(pp_version(), "1.0.0");
    ck_assert_str_ne(pp_status_message(PP_ERROR_ROOM), pp_status_message(PP_OK));
}
END_TEST

START_TEST(errors_fit_their_struct) {
    GUARDED(pp_error, error);
    pp_plan *plan;
    ck_assert_int_eq(pp_plan_parse("abs\nabs | nonsense", &mono, NULL, &plan, &error.value),
                     PP_ERROR_CHAIN);
    ck_assert_int_eq(error.value.status, PP_ERROR_CHAIN);
    ck_assert_int_eq(error.value.line, 2);
    ck_assert_int_eq(error.value.column, 7);
    ck_assert_ptr_nonnull(strstr(error.value.message, "nonsense"));

    const pp_options tight = {.max_state_bytes = 1000};
    ck_assert_int_eq(pp_plan_parse("max k=100000", &mono, &tight, &plan, &error.value),
                     PP_ERROR_LIMIT);
    ck_assert_int_eq(pp_plan_parse("abs", NULL, NULL, &plan, &error.value), PP_ERROR_ARGUMENT);

    pp_builder *builder = begin();
    OK(pp_builder_status(builder, &error.value));
    const pp_pool too_wide = {.op = PP_POOL_MAX, .kernel = {1, 5}};
    ck_assert_ptr_null(pp_add_pool(builder, pp_builder_input(builder), &too_wide));
    ck_assert_int_eq(pp_builder_status(builder, &error.value), PP_ERROR_CHAIN);
    ck_assert_str_eq(error.value.argument, "kernel");
    pp_builder_destroy(builder);
    assert_intact(error.canary);
}
END_TEST

static void assert_output_facts(const pp_facts *facts, int64_t length) {
    ck_assert_int_eq(facts->dtype, PP_I16);
    ck_assert_int_eq(facts->rank, 2);
    ck_assert(facts->shape[0] == 3 && facts->shape[1] == 5);
    ck_assert_int_eq(facts->frame_cells, 15);
    ck_assert_uint_eq(facts->frame_bytes, 30);
    ck_assert_double_eq(facts->rate, 250);
    ck_assert_int_eq(facts->stride, 2);
    ck_assert(facts->frame_strides[0] == 2 && facts->frame_strides[1] == 1);
    ck_assert_int_eq(facts->lookahead, 4);
    ck_assert(!facts->only_at_end && facts->has_length);
    ck_assert_int_eq(facts->length, length);
}

START_TEST(a_plan_describes_itself) {
    const pp_input input = {.dtype = PP_I16,
                            .rank = 2,
                            .shape = {6, 5},
                            .rate = 1500,
                            .rate_divisor = 3,
                            .pulse = 7,
                            .has_length = true,
                            .length = 21};
    const pp_options options = {.clocked = true, .isa = PP_ISA_C};
    pp_builder *builder;
    const pp_wire *output;
    pp_plan *plan;
    OK(pp_builder_create(&input, &options, &builder, NULL));
    OK(pp_builder_parse(builder, pp_builder_input(builder),
                        "param lift=3; add lift | max k=5,2 s=2,2 indices", &output, NULL));
    assert_output_facts(pp_wire_facts(output), 9);
    ck_assert_int_eq(pp_builder_frames(builder, pp_builder_input(builder), 1, 10), 50);
    OK(pp_builder_finish(builder, output, &plan, NULL));

    const pp_plan_info *info = pp_plan_describe(plan);
    ck_assert_int_eq(info->input.frame_cells, 30);
    ck_assert_int_eq(info->delay, 2);
    assert_output_facts(&info->output, 9 + 2);
    ck_assert_int_eq(info->isa, PP_ISA_C);
    ck_assert(info->clocked && info->has_indices && !info->needs_length);
    ck_assert_int_eq(info->param_count, 1);
    double value;
    ck_assert_str_eq(pp_plan_param(plan, 0, &value), "lift");
    ck_assert_double_eq(value, 3);
    ck_assert_int_eq(pp_plan_find_param(plan, "lift"), 0);
    ck_assert_int_eq(pp_plan_find_param(plan, "gain"), -1);

    /* Which stages there are is not promised, only that they are in order and end in the output. */
    GUARDED(pp_stage_info, stage);
    for (int i = 0; i < info->stage_count; i++) {
        OK(pp_plan_stage(plan, i, &stage.value));
        ck_assert(strlen(stage.value.kind) > 0 && stage.value.op && stage.value.method);
        ck_assert(stage.value.input_count >= 0 && stage.value.input_count <= 2);
        for (int j = 0; j < stage.value.input_count; j++)
            ck_assert(stage.value.inputs[j] >= -1 && stage.value.inputs[j] < i);
        ck_assert_uint_le(stage.value.state_bytes, info->state_bytes);
    }
    ck_assert_int_eq(stage.value.output.frame_cells, 15);
    ck_assert_int_ne(pp_plan_stage(plan, info->stage_count, &stage.value), PP_OK);
    assert_intact(stage.canary);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(every_field_of_a_pool_counts) {
    const struct {
        pp_pool pool;
        const float *cells;
        size_t count;
    } examples[] = {
        {{.op = PP_POOL_MAX, .kernel = {4}, .stride = {4}, .ceil = true}, CELLS(2, 4)},
        {{.op = PP_POOL_MIN, .kernel = {2}, .dilation = {3}}, CELLS(0, -3, -1)},
        {{.op = PP_POOL_SUM, .kernel = {2}, .padding = {PP_PADDING_SAME}},
         CELLS(-2, -1, 2, 4, 3, -1)},
        {{.op = PP_POOL_SUM, .kernel = {2}, .padding = {PP_PADDING_SAME_LOWER}},
         CELLS(1, -2, -1, 2, 4, 3)},
        {{.op = PP_POOL_MAX, .kernel = {PP_ALL}, .padding = {PP_PADDING_CAUSAL}},
         CELLS(1, 1, 2, 2, 4, 4)},
        {{.op = PP_POOL_AVG,
          .kernel = {3},
          .stride = {3},
          .before = {2},
          .after = {1},
          .include_pad = true},
         CELLS(1 / 3.0F, -1 / 3.0F, 1)},
        {{.op = PP_POOL_RMS, .kernel = {PP_ALL}}, CELLS(sqrtf(31 / 6.0F))},
        {{.op = PP_POOL_LP, .kernel = {3}, .stride = {3}, .p = 1}, CELLS(6, 5)},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        pp_builder *b = begin();
        assert_gives(b, pp_add_pool(b, pp_builder_input(b), &examples[i].pool), examples[i].cells,
                     examples[i].count);
    }
}
END_TEST

START_TEST(frames_are_added_and_dropped) {
    pp_builder *b = begin();
    const pp_wire *wire = pp_add_skip(b, pp_builder_input(b), 3);
    wire = pp_add_pad(b, wire, &(pp_pad){.before = 1, .mode = PP_PAD_REFLECT});
    wire = pp_add_pad(b, wire, &(pp_pad){.after = 1, .mode = PP_PAD_EDGE});
    wire = pp_add_pad(b, wire, &(pp_pad){.after = 2, .mode = PP_PAD_CONSTANT, .value = 7});
    assert_gives(b, pp_add_delay(b, wire, 1), CELLS(0, 4, 0, 4, -1, -1, 7, 7));
}
END_TEST

START_TEST(maps_and_followers_give_their_values) {
    pp_builder *b = begin();
    const pp_wire *wire = pp_add_sqrt(b, pp_add_square(b, pp_builder_input(b)));
    wire = pp_add_clamp(b, wire, pp_add_integer(b, false, 1), pp_add_number(b, 3));
    assert_gives(b, pp_add_pow(b, wire, 3), CELLS(1, 27, 8, 1, 27, 1));

    b = begin();
    assert_gives(b, pp_add_log(b, pp_builder_input(b), 1), CELLS(0, 0, logf(2), 0, logf(4), 0));
    b = begin();
    assert_gives(b, pp_add_db(b, pp_builder_input(b), 0.01, true),
                 CELLS(0, 9.542425F, 6.0206F, -20, 12.0412F, 0));

    b = begin();
    wire = pp_add_concat(b, pp_add_abs(b, pp_builder_input(b)), pp_builder_input(b));
    wire = pp_add_cast(b, pp_add_slice(b, wire, 1, PP_ALL), PP_U8);
    assert_gives(b, pp_add_cast(b, wire, PP_F32), CELLS(1, 0, 2, 0, 4, 0));

    b = begin();
    assert_gives(b, pp_add_smooth(b, pp_builder_input(b), 0.5, 1, 3),
                 CELLS(1, -3, -0.5F, -0.25F, 1.875F, -1));
    b = begin();
    assert_gives(b, pp_add_decay(b, pp_builder_input(b), 0.5), CELLS(1, 0.5F, 2, 1, 4, 2));
}
END_TEST

START_TEST(each_join_keeps_its_number) {
    static const float with_2[][FRAMES] = {[PP_JOIN_ADD] = {3, -1, 4, 2, 6, 1},
                                           [PP_JOIN_SUB] = {-1, -5, 0, -2, 2, -3},
                                           [PP_JOIN_ABSDIFF] = {1, 5, 0, 2, 2, 3},
                                           [PP_JOIN_MUL] = {2, -6, 4, 0, 8, -2},
                                           [PP_JOIN_DIV] = {0.5F, -1.5F, 1, 0, 2, -0.5F},
                                           [PP_JOIN_EQ] = {0, 0, 1, 0, 0, 0},
                                           [PP_JOIN_GT] = {0, 0, 0, 0, 1, 0},
                                           [PP_JOIN_GE] = {0, 0, 1, 0, 1, 0},
                                           [PP_JOIN_LT] = {1, 1, 0, 1, 0, 1},
                                           [PP_JOIN_LE] = {1, 1, 1, 1, 0, 1}};
    for (pp_join_op op = PP_JOIN_ADD; op <= PP_JOIN_LE; op++) {
        pp_builder *b = begin();
        assert_gives(b, pp_add_join(b, pp_builder_input(b), op, pp_add_param(b, "two", 2)),
                     with_2[op], FRAMES);
    }
}
END_TEST

START_TEST(spectra_give_their_values_or_are_left_out) {
    const pp_stft plain = {.n = 4, .hop = 2, .window = PP_STFT_RECT, .power = 1};
    const pp_mel band = {
        .bands = 1, .fmin = 100, .fmax = 450, .norm = PP_MEL_NORM_NONE, .htk = true};
    pp_builder *b = begin();
    const pp_wire *wire = pp_add_mel(b, pp_add_stft(b, pp_builder_input(b), &plain), &band);
    if (!WITH_SPECTRAL) {
        ck_assert_int_eq(pp_builder_status(b, NULL), PP_ERROR_UNSUPPORTED);
        pp_builder_destroy(b);
        return;
    }
    /* The band's only bin is at 250 Hz, on the way up to a peak midway on HTK's scale. */
    const float weight = (250 - 100) / (sqrtf((700 + 100) * (700 + 450)) - 700 - 100);
    assert_gives(b, wire, CELLS(weight * sqrtf(10), weight * sqrtf(5)));

    const pp_stft centred = {.n = 4, .win = 2, .hop = 4, .window = PP_STFT_HAMMING, .center = true};
    b = begin();
    assert_gives(b, pp_add_stft(b, pp_builder_input(b), &centred), CELLS(1, 1, 1, 16, 16, 16));
}
END_TEST

START_TEST(a_stream_in_the_callers_memory_is_set_copied_and_reset) {
    static char plan_memory[65536], state_memory[65536];
    pp_builder *builder;
    const pp_wire *output;
    pp_plan *plan;
    pp_stream *stream, *copy;
    OK(pp_builder_init(plan_memory, sizeof plan_memory, &mono, NULL, &builder, NULL));
    OK(pp_builder_parse(builder, pp_builder_input(builder),
                        "param gain=1; mul gain | sum k=3 pad=0:2", &output, NULL));
    OK(pp_builder_finish(builder, output, &plan, NULL));
    const size_t bytes = pp_plan_describe(plan)->state_bytes;
    ck_assert_uint_le(pp_plan_describe(plan)->plan_bytes, sizeof plan_memory);
    ck_assert_uint_le(bytes + CANARY_BYTES, sizeof state_memory);
    memset(state_memory, CANARY, sizeof state_memory);
    ck_assert_int_eq(pp_stream_init(plan, state_memory, 8, &stream), PP_ERROR_MEMORY);
    OK(pp_stream_init(plan, state_memory, bytes, &stream));
    OK(pp_stream_create(plan, &copy));
    ck_assert_int_ge(pp_plan_push_room(plan, 4), 4);
    ck_assert_int_ge(pp_plan_flush_room(plan), 2);

    float out[ROOM];
    size_t produced;
    ck_assert_int_eq(pp_stream_push_count(stream, 4), 2);
    ck_assert_int_eq(pp_stream_push(stream, signal, 4, out, 1, &produced), PP_ERROR_ROOM);
    OK(pp_stream_push(stream, signal, 4, out, ROOM, &produced));
    assert_cells(out, produced, CELLS(0, -1));

    OK(pp_stream_set(stream, 0, 10));
    OK(pp_stream_copy(copy, stream));
    OK(pp_stream_push(copy, signal + 4, 2, out, ROOM, &produced));
    assert_cells(out, produced, CELLS(42, 30));

    ck_assert_int_eq(pp_stream_flush_count(stream), 2);
    OK(pp_stream_flush(stream, out, ROOM, &produced));
    assert_cells(out, produced, CELLS(2, 0));
    ck_assert_int_eq(pp_stream_push(stream, signal, 3, out, ROOM, &produced), PP_ERROR_ENDED);
    OK(pp_stream_reset(stream));
    OK(pp_stream_push(stream, signal + 2, 3, out, ROOM, &produced));
    assert_cells(out, produced, CELLS(60));
    assert_intact((unsigned char *)state_memory + bytes);
    pp_stream_destroy(copy);
}
END_TEST

/* Two outputs make an array, so this also rests on the size of pp_out_buffer. */
START_TEST(buffers_are_planar_strided_or_dense) {
    const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}};
    pp_plan *plan;
    pp_stream *stream;
    OK(pp_plan_parse("max k=2 s=2 ceil indices", &stereo, NULL, &plan, NULL));
    OK(pp_stream_create(plan, &stream));

    const float *channels[] = {signal, signal + 3};
    float values[2][2];
    int64_t indices[2][2];
    const pp_in_buffer in = {.layout = PP_PLANAR, .data = channels};
    pp_out_buffer outs[] = {
        {.layout = PP_STRIDED, .data = values, .strides = {sizeof(float), sizeof values[0]}},
        {.layout = PP_DENSE, .data = indices}};
    size_t produced;
    OK(pp_stream_push_buffers(stream, &in, 1, 3, outs, 2, 1, &produced));
    ck_assert_uint_eq(produced, 1);
    outs[0].data = &values[0][1];
    outs[1].data = indices[1];
    OK(pp_stream_flush_buffers(stream, outs, 2, 1, &produced));
    ck_assert_uint_eq(produced, 1);
    assert_cells(values[0], 2, CELLS(1, 2));
    assert_cells(values[1], 2, CELLS(4, -1));
    ck_assert(memcmp(indices, (int64_t[]){0, 3, 4, 5}, sizeof indices) == 0);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* `signal` as two channels of three cells. */
static const pp_tensor_type tensor = {.dtype = PP_F32, .rank = 3, .shape = {1, 2, 3}};

START_TEST(every_field_of_a_tensor_pool_counts) {
    const struct {
        pp_tensor_pool pool;
        const float *cells;
        size_t count;
    } examples[] = {
        {{.op = PP_POOL_MAX, .kernel_shape = {2}, .strides = {2}, .ceil_mode = true},
         CELLS(1, 2, 4, -1)},
        {{.op = PP_POOL_SUM, .kernel_shape = {2}, .dilations = {2}}, CELLS(3, -1)},
        {{.op = PP_POOL_AVG, .kernel_shape = {4}, .pads = {0, 1}, .count_include_pad = true},
         CELLS(0, 0.75F)},
        {{.op = PP_POOL_SUM, .kernel_shape = {2}, .auto_pad = PP_AUTO_PAD_SAME_LOWER},
         CELLS(1, -2, -1, 0, 4, 3)},
        {{.op = PP_POOL_LP, .format = PP_NHWC, .global = true, .p = 1}, CELLS(1, 7, 3)},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        GUARDED(pp_tensor_type, type);
        float out[ROOM];
        OK(pp_tensor_infer(&examples[i].pool, &tensor, &type.value, NULL));
        assert_intact(type.canary);
        ck_assert(type.value.dtype == PP_F32 && type.value.rank == 3);
        OK(pp_tensor_run(&examples[i].pool, &tensor, NULL, signal, out, NULL, ROOM, NULL));
        assert_cells(out, (size_t)(type.value.shape[1] * type.value.shape[2]), examples[i].cells,
                     examples[i].count);
    }
}
END_TEST

START_TEST(a_tensor_is_pulsed_along_an_axis) {
    const pp_tensor_pool pool = {.op = PP_POOL_MAX, .kernel_shape = {2}, .indices = true};
    const pp_tensor_type endless = {.dtype = PP_F32, .rank = 3, .shape = {1, 2, PP_UNKNOWN}};
    const pp_tensor_type pooled = {.dtype = PP_F32, .rank = 3, .shape = {1, 2, 2}};
    GUARDED(pp_input, input);
    GUARDED(pp_pool, stream_pool);
    OK(pp_tensor_to_stream(&pool, &endless, -1, &input.value, &stream_pool.value, NULL));
    assert_intact(input.canary);
    assert_intact(stream_pool.canary);
    ck_assert(input.value.rank == 2 && input.value.shape[1] == 2 && !input.value.has_length);
    ck_assert(stream_pool.value.kernel[0] == 2 && stream_pool.value.indices);

    pp_plan *plan;
    pp_stream *stream;
    float values[4];
    size_t produced;
    OK(pp_tensor_plan(&pool, &endless, -1, 3, NULL, &plan, NULL));
    OK(pp_stream_create(plan, &stream));
    const pp_in_buffer in = pp_tensor_in_buffer(&tensor, -1, signal, 0);
    const pp_out_buffer out = pp_tensor_out_buffer(&pooled, -1, values, 0);
    OK(pp_stream_push_buffers(stream, &in, 1, 3, &out, 1, 2, &produced));
    assert_cells(values, 2 * produced, CELLS(1, 2, 4, 4));
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);

    int64_t indices[4];
    OK(pp_tensor_run(&pool, &tensor, NULL, signal, values, indices, 4, NULL));
    ck_assert(memcmp(indices, (int64_t[]){0, 2, 4, 4}, sizeof indices) == 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("1.0's interface");
    TCase *cases = tcase_create("calls");
    tcase_add_test(cases, constants_keep_their_meaning);
    tcase_add_test(cases, errors_fit_their_struct);
    tcase_add_test(cases, a_plan_describes_itself);
    tcase_add_test(cases, every_field_of_a_pool_counts);
    tcase_add_test(cases, frames_are_added_and_dropped);
    tcase_add_test(cases, maps_and_followers_give_their_values);
    tcase_add_test(cases, each_join_keeps_its_number);
    tcase_add_test(cases, spectra_give_their_values_or_are_left_out);
    tcase_add_test(cases, a_stream_in_the_callers_memory_is_set_copied_and_reset);
    tcase_add_test(cases, buffers_are_planar_strided_or_dense);
    tcase_add_test(cases, every_field_of_a_tensor_pool_counts);
    tcase_add_test(cases, a_tensor_is_pulsed_along_an_axis);
    suite_add_tcase(suite, cases);
    return suite;
}
