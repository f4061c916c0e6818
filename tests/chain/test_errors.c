#include "chain/parsing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct refusal {
    const char *chain;
    const char *word;   /* its last occurrence in the chain is the one at fault */
    const char *advice; /* part of the cause */
} refusal;

/* On stereo f32 at 48 kHz. */
static const refusal refusals[] = {
    /* Stages and options */
    {"maxx k=2", "maxx", "did you mean 'max'?"},
    {"abs | sqaure", "sqaure", "did you mean 'square'?"},
    {"AVG k=2", "AVG", "did you mean 'avg'?"},
    {"abs | kurtosis k=3", "kurtosis", "unknown stage; the stages are max, min,"},
    {"abs | kurtosis", "kurtosis", "require, label"},
    {"max k=2 strid=2", "strid=2", "did you mean 'stride'?"},
    {"max k=2 include_pad", "include_pad",
     "takes kernel=, stride=, dilation=, pad=, min_count=, ceil, skipnan, indices"},
    {"avg 3", "3", "kernel="},
    {"abs k=2", "k=2", "takes no options"},
    {"abs sqrt", "sqrt", "put a | before it"},
    {"max k=2 kernel=3", "kernel=3", "twice"},
    {"max k=2 ceil ceil", "ceil", "twice"},
    {"max k=2 ceil=1", "ceil=1", "takes no value"},
    {"max k= s=2", "k=", "needs a value"},
    {"max k=2 pad", "pad", "pad=VALUE"},
    {"max s=2", "max", "needs kernel="},
    {"pow", "pow", "'pow p=0.5'"},
    {"delay", "delay", "needs n="},
    {"smooth down=0.5", "smooth", "needs up="},
    {"abs | mul", "mul", "needs an operand"},
    {"mul 2 3", "3", "one operand"},
    {"mul by=2", "by=2", "one operand"},
    {"max k=2 indices | abs", "indices", "last stage"},
    {"at = max k=2 indices; abs", "indices", "last stage"},
    {"at = max k=2 indices; in", "indices", "last stage"},
    /* Values */
    {"max k=0", "k=0", "from 1 up"},
    {"avg k=2 s=0", "s=0", "from 1 up"},
    {"avg k=2 d=1,0", "d=1,0", "from 1 up"},
    {"avg k=2 d=-1", "d=-1", "from 1 up"},
    {"max k=-1", "k=-1", "or all"},
    {"max k=2.5", "k=2.5", "whole number"},
    {"max k=2 s=all", "s=all", "whole number"},
    {"max k=5sec", "k=5sec", "10ms or 1.5s"},
    {"skip n=-5ms", "n=-5ms", "from 0 up"},
    {"slice to=-1", "to=-1", "from 0 up"},
    {"max k=0.01ms", "k=0.01ms", "48000 Hz"},
    {"max k=1,1ms", "k=1,1ms", "only the time axis"},
    {"max k=2,2 pad=0,0ms", "pad=0,0ms", "only the time axis"},
    {"slice from=1ms", "from=1ms", "only the time axis"},
    {"max k=2,1,2", "k=2,1,2", "at most 2"},
    {"max k=2 pad=0,0,0", "pad=0,0,0", "at most 2"},
    {"max k=,2", "k=,2", "empty"},
    {"max k=2,1, s=2", "k=2,1,", "spaces between options"},
    {"max k=3 pad=full", "pad=full", "same_lower"},
    {"max k=3 pad=1:", "pad=1:", "BEFORE:AFTER"},
    {"max k=3 pad=1:1:1", "pad=1:1:1", "BEFORE:AFTER"},
    {"lp k=2 p=0", "p=0", "above 0"},
    {"lp k=2 p=inf", "p=inf", "finite"},
    {"lp k=2 p=nan", "p=nan", "finite"},
    {"pad mode=egde", "mode=egde", "did you mean 'edge'?"},
    {"pad mode=edge value=1", "value=1", "mode=constant"},
    {"cast to=float", "to=float", "f16, f32, f64, i8"},
    {"smooth up=-1ms", "up=-1ms", "from 0 to 1"},
    {"mul 1e999", "1e999", "too large"},
    {"mul 5ms", "5ms", "expected a number"},
    {"smooth up=0.5 init=last", "init=last", "or first"},
    {"hold", "hold", "needs for="},
    {"hold for=2.5", "for=2.5", "whole number"},
    {"debounce for=nan", "for=nan", "whole number"},
    {"where in otherwise=0", "otherwise=0", "one operand, and else="},
    {"slice axis=0.5", "axis=0.5", "0 for time"},
    {"slice axis=0", "axis=0", "0 is time"},
    {"concat in axis=2", "axis=2", "from 1 to 1"},
    {"mono | pad axis=-1 before=1", "axis=-1", "scalars"},
    {"pad axis=1 before=1ms", "before=1ms", "only the time axis"},
    {"cast to=u8 | exp", "exp", "cast"},
    /* require and label */
    {"require rate=16000", "rate=16000", "needs a rate of 16000 Hz, and the stream has 48000 Hz"},
    {"require dtype=u8", "dtype=u8", "needs u8 cells, and the stream is f32"},
    {"require channels=1", "channels=1", "needs 1 channel, and the stream has 2"},
    {"require channels=3:6", "channels=3:6", "needs 3 to 6 channels, and the stream has 2"},
    {"require channels=2:1", "channels=2:1", "least goes first"},
    {"require channels=0", "channels=0", "from 1 up"},
    {"require rate=0", "rate=0", "above 0"},
    {"require plane=luma", "plane=luma", "y, u, v, a"},
    {"abs | require plane=y", "plane=y", "must read `in`"},
    {"x = in; x | require track=audio", "track=audio", "must read `in`"},
    {"label names=a", "names=a", "which has 2, and was given 1"},
    {"label names=a,", "names=a,", "empty"},
    /* Params where they do not belong */
    {"param t=5ms; mul t", "t", "is a duration"},
    {"param t=5ms; clamp max=t", "max=t", "is a duration"},
    {"param t=5ms; decay by=t", "by=t", "is a duration"},
    {"param t=5ms; pow p=t", "p=t", "is a duration"},
    {"param t=5ms; where in else=t", "else=t", "is a duration"},
    {"param y=1; smooth up=0.5 init=y", "init=y", "cannot be a param"},
    {"smooth up=attack", "up=attack", "unknown name"},
    {"smooth up=in", "up=in", "not a stream"},
    {"where in else=in", "else=in", "not a stream"},
    /* Names, params and statements */
    {"in | mul gain", "gain", "unknown name; set it in an earlier statement"},
    {"param gain=1; mul gian", "gian", "did you mean 'gain'?"},
    {"level = abs; levl | sqrt", "levl", "did you mean 'level'?"},
    {"echo = add echo", "echo", "earlier statement"},
    {"level = abs; level = square", "level", "set once"},
    {"param g=1; g = abs", "g", "set once"},
    {"in = abs", "in", "reserved"},
    {"inf = abs", "inf", "reserved"},
    {"param nan=1", "nan", "reserved"},
    {"param = abs", "param", "reserved"},
    {"input = abs", "input", "reserved"},
    {"output = abs", "output", "reserved"},
    {"2x = abs", "2x", "letters"},
    {"= abs", "=", "a name goes before"},
    {"level =\nabs", "level", "same line"},
    {"abs |\nsqrt", "|", "must follow"},
    {"abs\n| sqrt", "|", "must come before"},
    {"level = abs; sqrt | level", "level", "not a stage"},
    {"in abs", "in", "with a | after it"},
    {"param g=1; g | abs", "g", "operand"},
    {"param n=3; avg k=n", "k=n", "cannot be a param"},
    {"param", "param", "'param gain=0.5'"},
    {"param gain", "gain", "'param gain=0.5'"},
    {"param g=loud; abs", "g=loud", "expected a number"},
    {"param a=1 b=2; abs", "b=2", "one NAME=NUMBER"},
    {"param a=1 | abs", "|", "one NAME=NUMBER"},
    {"abs | param a=1", "param", "of its own"},
    /* Characters that look right */
    {"max\xC2\xA0k=2 | abs", "max\xC2\xA0k", "U+00A0"},
    {"mul \xE2\x88\x92.5", "\xE2\x88\x92.5", "U+2212"},
    /* The builder's refusals */
    {"max k=1,3", "k=1,3", ""},
    {"max k=2 pad=2", "pad=2", ""},
    {"max k=all s=2", "s=2", ""},
    {"max k=3 s=2 pad=same", "pad=same", "1:1"},
    {"cast to=i16 | sqrt", "sqrt", "cast"},
    {"slice from=5", "from=5", ""},
    {"smooth up=0.5 down=2", "down=2", ""},
    {"decay by=-1", "by=-1", ""},
    {"concat 1", "1", ""},
    {"level = abs; clamp max=level", "max=level", ""},
    {"param g=nan; abs", "g=nan", ""},
    {"slow = max k=2 s=2; in | sub slow", "slow", ""},
    {"peak = max k=all; in | div peak", "peak", "causal"},
};

static const refusal limits[] = {
    {"max k=99999999999999999999", "k=99999999999999999999", "2147483647"},
    {"max k=2147483648", "k=2147483648", ""},
    {"skip n=9223372036854775808", "n=9223372036854775808", "2^62"},
    {"hold for=2147483648", "for=2147483648", "2147483647"},
    {"pad axis=1 after=2147483647", "pad", "cells at most"},
    {"skip n=1e15s", "n=1e15s", ""},
    {"skip n=1e30s", "n=1e30s", "18 digits"},
    {"skip n=1e-30s", "n=1e-30s", "18 decimal places"},
};

static const char *last_occurrence(const char *text, const char *word) {
    const char *last = strstr(text, word);
    ck_assert_ptr_nonnull(last);
    for (const char *next; (next = strstr(last + 1, word));)
        last = next;
    return last;
}

/* The message ends with a line of the chain, then a caret under `word`. */
static void check_caret(const pp_error *error, const char *word) {
    const char *line = strchr(error->message, '\n'), *marks = strrchr(error->message, '\n');
    ck_assert_msg(line && strchr(line + 1, '\n') == marks, "%s", error->message);
    const size_t indent = strspn(marks + 1, " \t");
    ck_assert_str_eq(marks + 1 + indent, "^");
    ck_assert_msg(strncmp(line + 1 + indent, word, strlen(word)) == 0, "%s", error->message);
    for (size_t i = 1; i <= indent; i++)
        ck_assert_int_eq(line[i] == '\t', marks[i] == '\t');
}

static void check_refusal(const refusal *expected, const pp_input *input, pp_status status) {
    const pp_error error = refused(expected->chain, input);
    ck_assert_msg(error.status == status, "status %d: %s", error.status, error.message);

    char quote[64];
    snprintf(quote, sizeof quote, "'%s': ", expected->word);
    ck_assert_msg(strstr(error.message, quote) == error.message, "%s", error.message);
    const char *advice = strstr(error.message + strlen(quote), expected->advice);
    ck_assert_msg(advice && advice < strchr(error.message, '\n'), "%s", error.message);
    check_caret(&error, expected->word);

    const char *line = expected->chain;
    for (int i = 1; i < error.line; i++)
        line += strcspn(line, "\n") + 1;
    ck_assert_ptr_eq(line + error.column - 1, last_occurrence(expected->chain, expected->word));
}

START_TEST(a_refusal_quotes_the_word_points_at_it_and_advises) {
    check_refusal(&refusals[_i], &stereo, PP_ERROR_CHAIN);
}
END_TEST

START_TEST(a_count_past_a_limit_says_so) {
    check_refusal(&limits[_i], &stereo, PP_ERROR_LIMIT);
}
END_TEST

START_TEST(a_duration_needs_a_rate) {
    const pp_input input = {.dtype = PP_F32};
    check_refusal(&(refusal){"avg s=2 k=10ms", "k=10ms", "rate"}, &input, PP_ERROR_CHAIN);
    check_refusal(&(refusal){"smooth up=1 down=1s", "down=1s", "rate"}, &input, PP_ERROR_CHAIN);
    check_refusal(&(refusal){"param t=1s; smooth up=t", "up=t", "rate"}, &input, PP_ERROR_CHAIN);
    check_refusal(&(refusal){"param t=1s; hold for=t", "for=t", "rate"}, &input, PP_ERROR_CHAIN);
}
END_TEST

START_TEST(an_error_names_the_long_option) {
    ck_assert_str_eq(refused("max k=2 d=0", &stereo).argument, "dilation");
    ck_assert_str_eq(refused("max k=1,3", &stereo).argument, "kernel");
    ck_assert_str_eq(refused("mul gain", &stereo).argument, "operand");
    ck_assert_ptr_null(refused("maxx", &stereo).argument);
}
END_TEST

START_TEST(a_chain_with_no_stage_is_refused) {
    static const char *const chains[] = {"", " ;\n", "# max k=2", "param g=1", "\xEF\xBB\xBF"};
    for (int i = 0; i < COUNT_OF(chains); i++)
        ck_assert_ptr_nonnull(strstr(refused(chains[i], &stereo).message, "no stage"));
}
END_TEST

START_TEST(line_endings_and_a_byte_order_mark_move_no_caret) {
    static const char *const chains[] = {"abs\n\n\tmax\tk=0 # \xC3\xA9\nabs",
                                         "abs\r\n\r\n\tmax\tk=0 # \xC3\xA9\r\nabs",
                                         "abs\r\r\tmax\tk=0 # \xC3\xA9\rabs"};
    for (int i = 0; i < COUNT_OF(chains); i++) {
        const pp_error error = refused(chains[i], &stereo);
        ck_assert_int_eq(error.line, 3);
        ck_assert_int_eq(error.column, 6);
        ck_assert_str_eq(strchr(error.message, '\n'), "\n  \tmax\tk=0 # \xC3\xA9\n  \t   \t^");
    }
    const pp_error marked = refused("\xEF\xBB\xBFmax k=0", &stereo);
    ck_assert_int_eq(marked.column, 5);
    check_caret(&marked, "k=0");
}
END_TEST

START_TEST(a_long_line_is_shown_around_the_word) {
    for (size_t before = 0; before < 150; before++) {
        char *head = repeated("", " ", before, "max k=0 #");
        char *chain = repeated(head, "\xC3\xA9", 200, "");
        const pp_error error = refused(chain, &stereo);
        ck_assert_int_eq(error.column, (int)before + 5);
        check_caret(&error, "k=0");
        ck_assert_ptr_nonnull(strstr(error.message, "\xC3\xA9...\n"));
        free(head);
        free(chain);
    }
}
END_TEST

START_TEST(a_long_word_leaves_room_for_the_advice) {
    char *chain = repeated("abs | ", "x", 60000, "");
    const pp_error error = refused(chain, &stereo);
    ck_assert_ptr_nonnull(strstr(error.message, "xxx...': unknown stage"));
    ck_assert_ptr_nonnull(strstr(error.message, "label"));
    check_caret(&error, "xxx");
    free(chain);
}
END_TEST

START_TEST(a_message_holds_no_control_or_malformed_bytes) {
    const pp_error latin = refused("caf\xE9 = abs # \x1B[2J \xED\xA0\x80", &stereo);
    ck_assert_str_eq(latin.message, "'caf?': it holds the byte 0xE9; save the chain as ASCII or "
                                    "UTF-8\n  caf? = abs # ?[2J ???\n  ^");
}
END_TEST

/* Each chain is a valid one with a few bytes changed, so most get deep into the parser. */
START_TEST(any_slip_of_the_hand_gives_a_plan_or_a_whole_message) {
    static const char valid[] = "param top=0.5\nneed = abs | max k=1,all | clamp min=top # x\n"
                                "gain = need | min k=5ms pad=6:2 ceil; in | mul gain";
    static const char slips[] = " \t\r\n;|#=,:.-019eskin_\xC3\xA9";
    uint32_t random = 7;
    printf("seed %u\n", (unsigned)random);
    for (int trial = 0; trial < 3000; trial++) {
        char chain[sizeof valid];
        memcpy(chain, valid, sizeof valid);
        for (int i = 0; i <= trial % 3; i++) {
            random = random * 1664525U + 1013904223U;
            chain[(random >> 8) % (sizeof valid - 1)] = slips[(random >> 24) % (sizeof slips - 1)];
        }
        pp_plan *plan;
        pp_error error;
        if (pp_plan_parse(chain, &stereo, NULL, &plan, &error) == PP_OK)
            pp_plan_destroy(plan);
        else
            check_caret(&error, "");
    }
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("chain errors");
    TCase *tests = tcase_create("errors");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_refusal_quotes_the_word_points_at_it_and_advises, 0,
                        COUNT_OF(refusals));
    tcase_add_loop_test(tests, a_count_past_a_limit_says_so, 0, COUNT_OF(limits));
    tcase_add_test(tests, a_duration_needs_a_rate);
    tcase_add_test(tests, an_error_names_the_long_option);
    tcase_add_test(tests, a_chain_with_no_stage_is_refused);
    tcase_add_test(tests, line_endings_and_a_byte_order_mark_move_no_caret);
    tcase_add_test(tests, a_long_line_is_shown_around_the_word);
    tcase_add_test(tests, a_long_word_leaves_room_for_the_advice);
    tcase_add_test(tests, a_message_holds_no_control_or_malformed_bytes);
    tcase_add_test(tests, any_slip_of_the_hand_gives_a_plan_or_a_whole_message);
    suite_add_tcase(suite, tests);
    return suite;
}
