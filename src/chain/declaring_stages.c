/* `require` and `label`, and what a chain's text requires of its input. */
#include "chain/arguments.h"
#include "chain/options.h"
#include "chain/stages.h"
#include "pulsepool/require.h"

#include <stdlib.h>
#include <string.h>

/* Reading a requirement */

static void read_channels(const pp_call *call, const pp_argument *argument, pp_requirement *needs) {
    pp_word least, most;
    if (!pp_word_split(argument->value, ':', &least, &most)) most = least;
    needs->least_channels = pp_value_count(call, argument, least, PP_COUNT_POSITIVE);
    needs->most_channels = pp_value_count(call, argument, most, PP_COUNT_POSITIVE);
    if (needs->least_channels > needs->most_channels)
        PP_CALL_REFUSE(call, argument, "the least goes first, as in channels=1:2");
}

/* 1 more than the index of the option's value; 0 if it is absent. */
static int choice_or_any(const pp_call *call, const char *name, const char *const *choices,
                         int count) {
    const pp_argument *argument = pp_call_find(call, name);
    return argument ? 1 + pp_value_choice(call, argument, choices, count) : 0;
}

static pp_requirement read_requirement(const pp_call *call) {
    static const char *const planes[] = {"y", "u", "v", "a"};
    static const char *const ranges[] = {"limited", "full"}, *const tracks[] = {"audio", "video"};
    pp_requirement needs = {.rate = positive_or_unset(call, "rate", "16000")};
    if (has(call, "dtype")) needs.dtype = pp_value_dtype(call, pp_call_find(call, "dtype"));
    if (has(call, "channels")) read_channels(call, pp_call_find(call, "channels"), &needs);
    const int plane = choice_or_any(call, "plane", planes, COUNT_OF(planes));
    if (plane) needs.plane[0] = planes[plane - 1][0];
    needs.range = (pp_video_range)choice_or_any(call, "range", ranges, COUNT_OF(ranges));
    needs.track = (pp_track)choice_or_any(call, "track", tracks, COUNT_OF(tracks));
    return needs;
}

/* What the text asks of `in` */

static void check_agreement(const pp_call *call, const char *name, bool conflicts) {
    if (!conflicts) return;
    PP_CALL_REFUSE(call, pp_call_find(call, name),
                   "an earlier require asks otherwise of the input; keep one of the two");
}

static void add_requirement(pp_requirement *all, const pp_call *call) {
    const pp_requirement own = read_requirement(call);
    check_agreement(call, "rate", own.rate > 0 && all->rate > 0 && own.rate != all->rate);
    check_agreement(call, "dtype", own.dtype && all->dtype && own.dtype != all->dtype);
    check_agreement(call, "plane", own.plane[0] && all->plane[0] && own.plane[0] != all->plane[0]);
    check_agreement(call, "range", own.range && all->range && own.range != all->range);
    check_agreement(call, "track", own.track && all->track && own.track != all->track);
    if (own.rate > 0) all->rate = own.rate;
    if (own.dtype) all->dtype = own.dtype;
    if (own.plane[0]) all->plane[0] = own.plane[0];
    if (own.range) all->range = own.range;
    if (own.track) all->track = own.track;
    if (!own.most_channels) return;
    if (own.least_channels > all->least_channels) all->least_channels = own.least_channels;
    if (!all->most_channels || own.most_channels < all->most_channels)
        all->most_channels = own.most_channels;
    check_agreement(call, "channels", all->least_channels > all->most_channels);
}

/* The first stage of a statement, if that reads `in`. Otherwise some other word. */
static pp_word scan_first_stage(pp_scanner *scanner) {
    pp_word name, bar;
    const bool is_named = pp_scan_name(scanner, &name);
    pp_word word = pp_scan_word(scanner);
    if (!is_named && pp_word_is(word, "output") && pp_scan_name(scanner, &name))
        word = pp_scan_word(scanner);
    if (pp_word_is(word, "in") && pp_scan_bar(scanner, &bar)) return pp_scan_word(scanner);
    /* A word by itself could be the name of a stream. */
    return pp_scan_at_segment_end(scanner) ? (pp_word){.start = word.start} : word;
}

/* Adds up the `require` stages that read `in`, as far as the one at `last`, and says whether that
 * one is among them. */
static bool gather(pp_report *report, const char *last, pp_requirement *all) {
    pp_scanner scanner = {.next = report->text, .report = report};
    while (!pp_report_failed(report) && pp_scan_to_statement(&scanner)) {
        pp_word word = scan_first_stage(&scanner), bar;
        while (pp_word_is(word, "require")) {
            pp_call call = {.report = report, .syntax = pp_syntax_find(word), .word = word};
            pp_call_read_arguments(&call, &scanner);
            add_requirement(all, &call);
            if (word.start == last) return true;
            if (!pp_scan_bar(&scanner, &bar)) break;
            word = pp_scan_word(&scanner);
        }
        pp_scan_past_statement(&scanner);
        if (last && scanner.next > last) break;
    }
    return false;
}

pp_status pp_chain_requirement(const char *chain, pp_requirement *requirement, pp_error *error) {
    pp_report report = {0};
    pp_requirement all = {0};
    if (!chain || !requirement) {
        pp_report_plain(&report, PP_ERROR_ARGUMENT,
                        "the chain and the place for its requirement must not be NULL");
    } else {
        report.text = pp_past_byte_order_mark(chain);
        gather(&report, NULL, &all);
    }
    if (requirement) *requirement = pp_report_failed(&report) ? (pp_requirement){0} : all;
    if (error) *error = report.error;
    return report.error.status;
}

/* The stages */

static const pp_wire *build_require(const pp_call *call) {
    static const char *const for_hosts[] = {"plane", "range", "track"};
    const pp_requirement needs = read_requirement(call);
    for (int i = 0; i < COUNT_OF(for_hosts); i++) {
        const pp_argument *argument = pp_call_find(call, for_hosts[i]);
        if (argument && !gather(call->report, call->word.start, &(pp_requirement){0}))
            PP_CALL_REFUSE(call, argument,
                           "this says how to read the input, so its require must read `in`; put "
                           "it first in its statement");
    }
    return pp_add_require(call->builder, call->source, &needs);
}

static const pp_wire *build_label(const pp_call *call) {
    const pp_argument *argument = pp_call_find(call, "names");
    pp_word rest = argument->value, name;
    /* A pointer for each name, of which there are fewer than bytes, and then their text. */
    const char **names = calloc(rest.bytes + 1, sizeof *names + 1);
    if (!names) {
        pp_report_plain(call->report, PP_ERROR_MEMORY, "no memory for the names of a label");
        return NULL;
    }
    char *text = (char *)(names + rest.bytes + 1);
    size_t count = 0;
    for (bool more = true; more; text += name.bytes + 1) {
        more = pp_word_split(rest, ',', &name, &rest);
        if (name.bytes == 0)
            PP_CALL_REFUSE(call, argument, "a name is empty; commas go between the names");
        names[count++] = memcpy(text, name.start, name.bytes);
    }
    const pp_wire *wire = pp_add_label(call->builder, call->source, names, count);
    free((void *)names);
    return wire;
}

const pp_syntax pp_declaring_stages[] = {
    {"require", .build = build_require,
     .options = {"rate", "dtype", "channels", "plane", "range", "track"}},
    {"label", .build = build_label, .example = "names=left,right", .options = {"names"}},
    {.name = NULL},
};
