/* Every stage, option and flag of 1.0's chain language keeps its meaning. */
#include "support/suite.h"

#include <pulsepool/pulsepool.h>

#include <math.h>
#include <stdlib.h>

/* Six frames of one cell, at 1 kHz. */
static const float signal[] = {1, -3, 2, 0, 4, -1};
enum { FRAMES = 6, ROOM = 32 };

static const struct {
    const char *chain, *cells;
} examples[] = {
    {"max k=2", "1 2 2 4 4"},
    {"min kernel=2 stride=2 dilation=2", "1 2"},
    {"sum k=2 s=2 d=3", "1 1"},
    {"max k=4 s=4 ceil", "2 4"},
    {"max k=2ms s=0.002s pad=valid", "1 2 4"},
    {"avg k=2 s=2 pad=1", "1 -0.5 2 -1"},
    {"avg k=2 s=2 pad=1:0 include_pad", "0.5 -0.5 2"},
    {"sum k=2 pad=causal", "1 -2 -1 2 4 3"},
    {"sum k=2 pad=same", "-2 -1 2 4 3 -1"},
    {"sum k=2 pad=same_lower", "1 -2 -1 2 4 3"},
    {"rms k=2 s=2", "2.236068 1.414214 2.915476"},
    {"lp k=3 s=3 p=1", "6 5"},
    {"lp k=3 s=3", "3.741657 4.123106"},
    {"sum k=all", "3"},
    {"max k=all pad=causal", "1 1 2 2 4 4"},
    {"max k=3 s=3 indices", "2 4"},
    {"abs | concat in | sum k=1,all", "2 0 4 0 8 0"},
    {"pad before=1 after=1 mode=constant value=7", "7 1 -3 2 0 4 -1 7"},
    {"pad before=2 mode=edge", "1 1 1 -3 2 0 4 -1"},
    {"pad after=2 mode=reflect", "1 -3 2 0 4 -1 4 0"},
    {"delay n=2", "0 0 1 -3 2 0 4 -1"},
    {"skip n=4", "4 -1"},
    {"square | sqrt", "1 3 2 0 4 1"},
    {"pow p=3", "1 -27 8 0 64 -1"},
    {"clamp min=-.5 max=2e0", "1 -0.5 2 0 2 -0.5"},
    {"clamp min=-inf max=inf", "1 -3 2 0 4 -1"},
    {"log floor=1", "0 0 0.693147 0 1.386294 0"},
    {"db", "0 -100 3.0103 -100 6.0206 -100"},
    {"db amplitude floor=0.01", "0 9.542425 6.0206 -20 12.0412 0"},
    {"div 2 | cast to=u8 | cast to=f32", "1 0 1 0 2 0"},
    {"abs | concat in | slice from=1 to=all", "1 -3 2 0 4 -1"},
    {"add 1 | mul in | sub 2 | absdiff 1", "1 3 3 3 17 3"},
    {"gt 1", "0 0 1 0 1 0"},
    {"ge 1", "1 0 1 0 1 0"},
    {"lt 0", "0 1 0 0 0 1"},
    {"le 0", "0 1 0 1 0 1"},
    {"top = max k=3 pad=same  # a comment\r\nin | eq top", "1 0 1 0 1 0"},
    {"param gain = 2; max = abs; max | mul gain", "2 6 4 0 8 2"},
    {"smooth up=0.5 down=1 init=3", "1 -3 -0.5 -0.25 1.875 -1"},
    {"skip n=4 | smooth up=1ms", "2.528482 0.298056"},
    {"decay by=0.5", "1 0.5 2 1 4 2"},
#if WITH_SPECTRAL
    {"stft n=4 hop=2 window=rect", "0 10 36 25 5 49"},
    {"stft n=4 hop=4 window=hann power=1", "0.5 2.5 3.5"},
    {"stft n=4 win=2 hop=4 window=hamming center", "1 1 1 16 16 16"},
    /* Bins lie at 0, 250 and 500 Hz, and the band's peak is on the second. */
    {"stft n=4 hop=2 window=rect | mel bands=1 norm=none", "10 5"},
    {"stft n=4 hop=2 window=rect | mel bands=1 fmin=150 fmax=350 norm=slaney", "0.1 0.05"},
    /* On HTK's scale the peak is at 216.515 Hz. */
    {"stft n=4 hop=2 window=rect | mel bands=1 norm=none htk", "8.818813 4.409407"},
#endif
};

START_TEST(a_chain_gives_what_it_gave) {
    const char *chain = examples[_i].chain;
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {1}, .rate = 1000};
    pp_plan *plan;
    pp_stream *stream;
    pp_error error;
    ck_assert_msg(pp_plan_parse(chain, &input, NULL, &plan, &error) == PP_OK, "%s", error.message);
    ck_assert_int_eq(pp_stream_create(plan, &stream), PP_OK);

    const size_t cells = (size_t)pp_plan_describe(plan)->output.frame_cells, room = ROOM / cells;
    float out[ROOM];
    size_t pushed, flushed, count = 0;
    ck_assert_int_eq(pp_stream_push(stream, signal, FRAMES, out, room, &pushed), PP_OK);
    ck_assert_int_eq(pp_stream_flush(stream, out + pushed * cells, room - pushed, &flushed), PP_OK);

    char *rest;
    for (const char *text = examples[_i].cells; *text; text = rest, count++) {
        const double expected = strtod(text, &rest);
        ck_assert_msg(count < (pushed + flushed) * cells, "'%s' gives too little", chain);
        ck_assert_msg(fabs(out[count] - expected) <= 1e-5 * (1 + fabs(expected)),
                      "cell %zu of '%s' is %g, not %g", count, chain, out[count], expected);
    }
    ck_assert_msg(count == (pushed + flushed) * cells, "'%s' gives too much", chain);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("1.0's chain text");
    TCase *cases = tcase_create("examples");
    tcase_add_loop_test(cases, a_chain_gives_what_it_gave, 0, sizeof examples / sizeof *examples);
    suite_add_tcase(suite, cases);
    return suite;
}
