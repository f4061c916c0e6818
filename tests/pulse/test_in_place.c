/* The rule for outputs that share memory with inputs, on both sides of its edge. Each push is many
 * blocks long, so an output that ran ahead would ruin input that has not been read. */
#include "oracle/dice.h"
#include "support/running.h"

#include <string.h>

enum { FRAMES = 400, CHANNELS = 4, MARGIN = 2 * FRAMES * CHANNELS };

static const pp_input four = {.dtype = PP_F32, .rank = 1, .shape = {CHANNELS}, .pulse = 8};
static float signal[2 * FRAMES][CHANNELS];

static void make_signal(void) {
    struct dice dice = dice_from_seed(1);
    for (int i = 0; i < 2 * FRAMES * CHANNELS; i++)
        signal[i / CHANNELS][i % CHANNELS] = (float)roll(&dice, -999, 999);
}

/* `shift` is in cells, from the start of the input to that of the output. */
static const struct {
    const char *chain;
    bool clocked;
    int shift;
    pp_status status;
} dense_cases[] = {
    {"max k=9", true, 0, PP_OK},
    {"max k=9", true, -1, PP_OK},
    {"max k=9", true, -700, PP_OK},
    {"max k=9", true, 1, PP_ERROR_ARGUMENT},
    {"max k=9", true, FRAMES *CHANNELS - 1, PP_ERROR_ARGUMENT},
    {"max k=9", true, FRAMES *CHANNELS, PP_OK},
    {"max k=9 | slice to=3", true, 0, PP_OK},
    {"max k=9 | slice to=3", true, 1, PP_OK},
    {"max k=9 | slice to=3", true, 2, PP_ERROR_ARGUMENT},
    {"max k=9 s=3 | cast to=i16", true, 0, PP_OK},
    {"concat in", true, 0, PP_ERROR_ARGUMENT},
    {"concat in", true, -(FRAMES - 1) * CHANNELS, PP_OK},
    {"concat in", true, -(FRAMES - 1) * CHANNELS + 1, PP_ERROR_ARGUMENT},
    {"delay n=50", true, 0, PP_OK},
    {"max k=9", false, 0, PP_OK},
    {"sum k=all | pad before=40", false, 0, PP_ERROR_ARGUMENT},
    {"in", false, -3, PP_OK},
    {"delay n=50", false, 0, PP_ERROR_ARGUMENT},
    {"delay n=50", false, -5, PP_ERROR_ARGUMENT},
    {"pad before=50 mode=reflect | skip n=50", false, 0, PP_ERROR_ARGUMENT},
};

START_TEST(dense_frames_may_lie_on_input_that_has_been_read) {
    static float memory[3 * MARGIN];
    const pp_options options = {.clocked = dense_cases[_i].clocked};
    pp_plan *plan = plan_or_fail(dense_cases[_i].chain, &four, &options);
    pp_stream *stream = stream_or_fail(plan);
    struct outcome wanted = run_in_pulses(plan, signal, (size_t)2 * FRAMES, FRAMES);
    const size_t frame_bytes = pp_plan_describe(plan)->output.frame_bytes;
    float *in = memory + MARGIN, *out = in + dense_cases[_i].shift;
    /* The first push starts the stream, and the second finds it steady. */
    for (size_t push = 0, done = 0, produced; push < 2; push++, done += produced) {
        memcpy(in, signal[push * FRAMES], FRAMES * sizeof *signal);
        ck_assert_int_eq(pp_stream_push(stream, in, FRAMES, out, FRAMES + 50, &produced),
                         dense_cases[_i].status);
        ck_assert((produced > 0) == (dense_cases[_i].status == PP_OK));
        ck_assert_mem_eq(out, (char *)wanted.values + done * frame_bytes, produced * frame_bytes);
    }
    outcome_free(&wanted);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

static const struct {
    const char *chain;
    int out_planes[3];
    bool clocked;
    pp_status status;
} planar_cases[] = {
    {"max k=9 | slice to=3", {0, 1, 2}, true, PP_OK},
    {"max k=9 | slice to=3", {3, 0, 1}, true, PP_OK},
    {"max k=9 | slice to=3", {0, 1, 2}, false, PP_OK},
    {"delay n=50 | slice to=3", {0, 1, 2}, false, PP_ERROR_ARGUMENT},
    {"delay n=50 | slice to=3", {3, 0, 1}, false, PP_ERROR_ARGUMENT},
    {"slice to=3 | cast to=f64", {3, 2, 1}, true, PP_ERROR_ARGUMENT},
};

START_TEST(any_plane_may_be_any_plane_of_the_input) {
    static float planes[CHANNELS][2 * FRAMES];
    const pp_options options = {.clocked = planar_cases[_i].clocked};
    pp_plan *plan = plan_or_fail(planar_cases[_i].chain, &four, &options);
    pp_stream *stream = stream_or_fail(plan);
    struct outcome wanted = run_in_pulses(plan, signal, FRAMES, FRAMES);
    float *from[CHANNELS], *to[3];
    for (int channel = 0; channel < CHANNELS; channel++) {
        from[channel] = planes[channel];
        if (channel < 3) to[channel] = planes[planar_cases[_i].out_planes[channel]];
        for (int t = 0; t < FRAMES; t++)
            planes[channel][t] = signal[t][channel];
    }
    size_t produced;
    ck_assert_int_eq(pp_stream_push_buffers(stream, &(pp_in_buffer){PP_PLANAR, .data = from}, 1,
                                            FRAMES, &(pp_out_buffer){PP_PLANAR, .data = to}, 1,
                                            FRAMES + 50, &produced),
                     planar_cases[_i].status);
    ck_assert((produced > 0) == (planar_cases[_i].status == PP_OK));
    for (size_t i = 0; i < 3 * produced; i++)
        ck_assert_float_eq(to[i % 3][i / 3], ((const float *)wanted.values)[i]);
    outcome_free(&wanted);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

START_TEST(each_output_may_take_the_buffer_of_any_input) {
    pp_plan *plan = plan_or_fail("input key; output sum = key | add in | delay n=3; in | sub key",
                                 &four, &(pp_options){.clocked = true});
    pp_stream *stream = stream_or_fail(plan);
    static float buffers[2 * FRAMES][CHANNELS];
    float(*in)[CHANNELS] = buffers, (*key)[CHANNELS] = buffers + FRAMES;
    memcpy(buffers, signal, sizeof signal);
    pp_out_port outputs[] = {{.buffer.data = key, .room = FRAMES},
                             {.buffer.data = in, .room = FRAMES}};
    ck_assert_int_eq(pp_stream_push_ports(stream, (pp_in_buffer[]){{.data = in}, {.data = key}}, 2,
                                          FRAMES, outputs, 2),
                     PP_OK);
    for (int t = 0; t < FRAMES; t++) {
        ck_assert_float_eq(key[t][1], signal[t][1] - signal[FRAMES + t][1]);
        ck_assert_float_eq(in[t][2], t < 3 ? 0 : signal[t - 3][2] + signal[FRAMES + t - 3][2]);
    }
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

/* They share no cell, so even an output that runs ahead is safe. */
START_TEST(strided_channels_may_lie_between_each_other) {
    pp_plan *plan = plan_or_fail("delay n=5", &(pp_input){.dtype = PP_F32, .pulse = 8}, NULL);
    pp_stream *stream = stream_or_fail(plan);
    const pp_in_buffer in = {PP_STRIDED, .data = &signal[0][0], .strides = {sizeof *signal}};
    const pp_out_buffer out = {PP_STRIDED, .data = &signal[0][1], .strides = {sizeof *signal}};
    size_t produced;
    ck_assert_int_eq(pp_stream_push_buffers(stream, &in, 1, FRAMES, &out, 1, FRAMES + 5, &produced),
                     PP_OK);
    for (int t = 0; t < FRAMES; t++)
        ck_assert_float_eq(signal[t + 5][1], signal[t][0]);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("in place");
    TCase *tcase = tcase_create("in place");
    tcase_add_checked_fixture(tcase, make_signal, NULL);
    tcase_add_loop_test(tcase, dense_frames_may_lie_on_input_that_has_been_read, 0,
                        COUNT_OF(dense_cases));
    tcase_add_loop_test(tcase, any_plane_may_be_any_plane_of_the_input, 0, COUNT_OF(planar_cases));
    tcase_add_test(tcase, each_output_may_take_the_buffer_of_any_input);
    tcase_add_test(tcase, strided_channels_may_lie_between_each_other);
    suite_add_tcase(suite, tcase);
    return suite;
}
