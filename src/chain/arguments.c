#include "chain/arguments.h"

#include "chain/stages.h"

static pp_word long_name_of(pp_word key) {
    if (pp_word_is(key, "k")) return pp_word_of("kernel");
    if (pp_word_is(key, "s")) return pp_word_of("stride");
    if (pp_word_is(key, "d")) return pp_word_of("dilation");
    return key;
}

static const char *find_in(const char *const *known, int most, pp_word key) {
    for (int i = 0; i < most && known[i]; i++)
        if (pp_word_is(key, known[i])) return known[i];
    return NULL;
}

static void refuse_unknown(const pp_call *call, const pp_argument *argument, pp_word key) {
    const pp_syntax *syntax = call->syntax;
    pp_spelling spelling = {.typed = key};
    for (int i = 0; i < PP_SYNTAX_OPTIONS && syntax->options[i]; i++)
        pp_spelling_list(&spelling, syntax->options[i], "=");
    for (int i = 0; i < PP_SYNTAX_FLAGS && syntax->flags[i]; i++)
        pp_spelling_list(&spelling, syntax->flags[i], "");

    if (pp_syntax_find(argument->word))
        PP_CALL_REFUSE(call, argument, "this is a stage, not an option of %s; put a | before it",
                       syntax->name);
    else if (syntax->has_operand && spelling.list[0])
        PP_CALL_REFUSE(call, argument, "%s has no such option%s; it takes one operand, and %s",
                       syntax->name, spelling.hint, spelling.list);
    else if (syntax->has_operand)
        PP_CALL_REFUSE(call, argument, "%s takes one operand and no options, as in '%s %s'",
                       syntax->name, syntax->name, syntax->example);
    else if (!spelling.list[0])
        PP_CALL_REFUSE(call, argument, "%s takes no options; remove this", syntax->name);
    else
        PP_CALL_REFUSE(call, argument, "%s has no such option%s; it takes %s", syntax->name,
                       spelling.hint, spelling.list);
}

static pp_argument match_argument(const pp_call *call, pp_word word) {
    const pp_syntax *syntax = call->syntax;
    pp_argument argument = {.word = word};
    pp_word key;
    const bool has_equals = pp_word_split(word, '=', &key, &argument.value);
    if (syntax->has_operand && !has_equals && !pp_call_find(call, "operand"))
        return (pp_argument){.name = "operand", .word = word, .value = word};

    const char *option = find_in(syntax->options, PP_SYNTAX_OPTIONS, long_name_of(key));
    argument.name = option ? option : find_in(syntax->flags, PP_SYNTAX_FLAGS, key);
    if (!argument.name)
        refuse_unknown(call, &argument, key);
    else if (option && argument.value.bytes == 0)
        PP_CALL_REFUSE(call, &argument, "this option needs a value; write %s=VALUE", option);
    else if (!option && has_equals)
        PP_CALL_REFUSE(call, &argument, "%s takes no value; write it alone, or leave it out",
                       argument.name);
    else if (pp_call_find(call, argument.name))
        PP_CALL_REFUSE(call, &argument, "%s is given twice; keep one of them", argument.name);
    return argument;
}

static void refuse_missing(const pp_call *call) {
    const pp_syntax *syntax = call->syntax;
    const char *required = syntax->has_operand ? "operand" : syntax->options[0];
    if (!syntax->example || pp_call_find(call, required)) return;
    pp_report_word(call->report, PP_ERROR_CHAIN, required, call->word,
                   "this stage needs %s%s%s, as in '%s %s'", syntax->has_operand ? "an " : "",
                   required, syntax->has_operand ? "" : "=", syntax->name, syntax->example);
}

void pp_call_read_arguments(pp_call *call, pp_scanner *scanner) {
    while (!pp_scan_at_segment_end(scanner)) {
        const pp_argument argument = match_argument(call, pp_scan_argument(scanner));
        if (pp_report_failed(call->report)) return;
        call->arguments[call->argument_count++] = argument;
    }
    refuse_missing(call);
}
