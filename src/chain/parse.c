/* Statements, names and params: chain text in, builder calls out, with no tree between. */
#include "pulsepool/chain.h"

#include "chain/arguments.h"
#include "chain/number.h"
#include "chain/stages.h"
#include "chain/values.h"
#include "pulse/builder.h"
#include "pulsepool/ports.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    pp_builder *builder;
    pp_report *report;
    pp_scanner scanner;
    pp_names names;
    const pp_wire *input;
    const pp_wire *output;  /* of the latest statement that could be the main one */
    const pp_wire *indexed; /* of the stage that asked for indices, if one has */
    pp_word indices;        /* where it asked */
    pp_word implied_input;  /* the latest that the text had to add for itself */
    bool is_in_output;      /* the statement is an `output` */
} parser;

#define REFUSE(self, word, ...)                                                                    \
    pp_report_word((self)->report, PP_ERROR_CHAIN, NULL, word, __VA_ARGS__)

static bool failed(const parser *self) {
    return pp_report_failed(self->report);
}

static pp_call begin_call(const parser *self, pp_word word, const pp_wire *source) {
    return (pp_call){.builder = self->builder,
                     .names = &self->names,
                     .report = self->report,
                     .source = source,
                     .syntax = pp_syntax_find(word),
                     .word = word};
}

/* Names and params */

static void check_new_name(parser *self, pp_word name) {
    static const char *const reserved[] = {"in", "inf", "nan", "param", "input", "output"};
    if (name.bytes == 0)
        REFUSE(self, ((pp_word){.start = name.start, .bytes = 1}),
               "a name goes before this, as in 'level = abs'");
    if (!pp_word_is_name(name))
        REFUSE(self, name, "a name is letters, digits and _, and does not start with a digit");
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (pp_word_is(name, reserved[i]))
            REFUSE(self, name, "this word is reserved; choose another name");
    if (pp_names_find(&self->names, name))
        REFUSE(self, name, "this name is already set, and a name is set once; choose another");
}

/* The caller frees it. NULL after a report. */
static char *copy_name(parser *self, pp_word name) {
    char *text = calloc(name.bytes + 1, 1);
    if (text) return memcpy(text, name.start, name.bytes);
    pp_report_plain(self->report, PP_ERROR_MEMORY, "no memory for a name");
    return NULL;
}

static void add_param(parser *self, const pp_call *call, const pp_argument *argument,
                      pp_word name) {
    pp_decimal seconds;
    const bool is_duration = pp_decimal_read_duration(argument->value, &seconds);
    const double value =
        is_duration ? pp_decimal_to_double(&seconds) : pp_value_number(call, argument);
    char *text = copy_name(self, name);
    if (!text) return;
    pp_names_set(&self->names, name,
                 (is_duration ? pp_add_duration_param : pp_add_param)(self->builder, text, value));
    free(text);
    pp_call_report_builder(call, argument);
}

static void parse_param(parser *self, pp_word keyword) {
    pp_argument argument = {.word = pp_scan_argument(&self->scanner)};
    pp_word name, extra;
    if (!pp_word_split(argument.word, '=', &name, &argument.value))
        REFUSE(self, argument.word.bytes ? argument.word : keyword,
               "a param needs a name and a number or a duration, as in 'param gain=0.5'");
    check_new_name(self, name);
    if (failed(self)) return;

    const pp_call call = begin_call(self, keyword, NULL);
    add_param(self, &call, &argument, name);
    if (!pp_scan_bar(&self->scanner, &extra)) extra = pp_scan_argument(&self->scanner);
    if (extra.bytes)
        REFUSE(self, extra, "a param statement holds one NAME=NUMBER; end it with ; or a new line");
}

/* Ports */

/* The input of that name that the caller has added, or else a new one like the main input. */
static const pp_wire *find_or_add_input(parser *self, pp_word word, const char *name) {
    pp_builder *builder = self->builder;
    for (const pp_port *port = builder->plan.first_port; (port = pp_input_from(port));
         port = port->next) {
        if (strcmp(pp_port_name(port), name) == 0) return port->node;
    }
    pp_side_input input = {
        .name = name, .dtype = builder->input.dtype, .rank = builder->input.rank};
    memcpy(input.shape, builder->input.shape, sizeof input.shape);
    self->implied_input = word;
    return pp_add_input(builder, &input);
}

/* One input that the caller did not add, and one that the text does not declare: likely a typo. */
static void check_added_inputs(parser *self) {
    for (const pp_port *port = self->builder->plan.first_port; (port = pp_input_from(port));
         port = port->next) {
        if (self->implied_input.bytes &&
            !pp_names_find(&self->names, pp_word_of(pp_port_name(port))))
            REFUSE(self, self->implied_input,
                   "no input of this name was added, but '%.64s' was, which the chain does not "
                   "declare; spell them alike, or add both",
                   pp_port_name(port));
    }
}

/* Makes `name` an output of `source`, or an input if that is NULL. */
static void add_port(parser *self, pp_word name, const pp_wire *source) {
    const pp_call call = begin_call(self, name, NULL);
    char *text = copy_name(self, name);
    if (!text) return;
    pp_names_set(&self->names, name,
                 source ? pp_add_output(self->builder, text, source)
                        : find_or_add_input(self, name, text));
    free(text);
    pp_call_report_builder(&call, NULL);
}

static void parse_input(parser *self, pp_word keyword) {
    const pp_word name = pp_scan_word(&self->scanner);
    pp_word extra;
    if (name.bytes == 0) REFUSE(self, keyword, "an input needs a name, as in 'input key'");
    check_new_name(self, name);
    if (!pp_scan_bar(&self->scanner, &extra)) extra = pp_scan_word(&self->scanner);
    if (extra.bytes)
        REFUSE(
            self, extra,
            "an input statement holds one name; end it with ; or a new line, and then use it, as "
            "in 'input key; key | abs'");
    if (!failed(self)) add_port(self, name, NULL);
}

/* Stages */

static void refuse_stage(parser *self, pp_word word, bool could_be_source) {
    const pp_wire *named = pp_names_find(&self->names, word);
    if (pp_word_is(word, "param")) {
        REFUSE(self, word, "a param is a statement of its own, as in 'param gain=0.5; mul gain'");
    } else if (pp_word_is(word, "input") || pp_word_is(word, "output")) {
        REFUSE(self, word,
               "this starts a statement of its own, as in 'input key' or 'output level = abs'");
    } else if (named && !pp_wire_facts(named)) {
        REFUSE(self, word, "this is a param; use it as an operand of a stage such as mul");
    } else if (named) {
        REFUSE(self, word,
               "this is a stream, not a stage; put it first, with a | after it, or use it as an "
               "operand of a stage such as add");
    } else {
        pp_spelling spelling = {.typed = word};
        if (could_be_source) pp_names_suggest(&self->names, &spelling);
        pp_syntax_suggest(&spelling);
        REFUSE(self, word, "unknown stage%s%s; the stages are %s",
               could_be_source ? " or name" : "", spelling.hint, spelling.list);
    }
}

static void refuse_early_indices(parser *self) {
    pp_report_word(self->report, PP_ERROR_CHAIN, "indices", self->indices,
                   "only the chain's last stage can give indices; end the chain here, or remove "
                   "this");
}

static const pp_wire *parse_stage(parser *self, pp_word word, const pp_wire *source) {
    pp_call call = begin_call(self, word, source);
    if (!call.syntax) {
        refuse_stage(self, word, false);
        return NULL;
    }
    if (self->indexed && (source == self->indexed || !self->is_in_output))
        refuse_early_indices(self);
    pp_call_read_arguments(&call, &self->scanner);
    if (failed(self)) return NULL;

    const pp_wire *wire = call.syntax->build(&call);
    pp_call_report_builder(&call, NULL);
    const pp_argument *indices = pp_call_find(&call, "indices");
    if (indices) {
        self->indexed = wire;
        self->indices = indices->word;
    }
    return wire;
}

/* If the first segment is just a stream's name, that stream is the source, even if a stage has the
 * same name. Otherwise the segment is a stage that reads the chain's input. */
static const pp_wire *parse_first_segment(parser *self, pp_word word) {
    if (pp_scan_at_segment_end(&self->scanner)) {
        const pp_wire *named = pp_names_find(&self->names, word);
        if (pp_wire_facts(named)) return named;
        if (!pp_syntax_find(word)) refuse_stage(self, word, true);
    }
    return parse_stage(self, word, self->input);
}

static const pp_wire *parse_segments(parser *self, pp_word first) {
    const pp_wire *wire = parse_first_segment(self, first);
    pp_word bar;
    while (!failed(self) && pp_scan_bar(&self->scanner, &bar)) {
        const pp_word word = pp_scan_word(&self->scanner);
        if (word.bytes == 0)
            REFUSE(self, bar, "a stage must follow this, on the same line; add one, or remove it");
        wire = parse_stage(self, word, wire);
    }
    return wire;
}

/* Statements */

/* Of a statement, past its name. `name` is NULL if it has none. */
static pp_word scan_first_word(parser *self, const pp_word *name) {
    pp_word bar;
    if (name) check_new_name(self, *name);
    if (pp_scan_bar(&self->scanner, &bar))
        REFUSE(self, bar,
               "a stage or a source must come before this, on the same line; to go on from an "
               "earlier line, give that line a name");
    const pp_word first = pp_scan_word(&self->scanner);
    if (name && first.bytes == 0)
        REFUSE(self, *name, "stages must follow the =, on the same line, as in 'level = abs'");
    return first;
}

static void parse_output(parser *self, pp_word keyword) {
    pp_word name = {0};
    if (!pp_scan_name(&self->scanner, &name))
        REFUSE(self, keyword, "an output needs a name and its stages, as in 'output level = abs'");
    const pp_word first = scan_first_word(self, &name);
    if (failed(self)) return;
    self->is_in_output = true;
    const pp_wire *wire = parse_segments(self, first);
    self->is_in_output = false;
    if (wire && wire == self->indexed) refuse_early_indices(self);
    if (!failed(self)) add_port(self, name, wire);
}

static void parse_statement(parser *self) {
    pp_word name = {0};
    const bool named = pp_scan_name(&self->scanner, &name);
    const pp_word first = scan_first_word(self, named ? &name : NULL);
    if (failed(self)) return;

    if (!named && pp_word_is(first, "param")) {
        parse_param(self, first);
    } else if (!named && pp_word_is(first, "input")) {
        parse_input(self, first);
    } else if (!named && pp_word_is(first, "output")) {
        parse_output(self, first);
    } else {
        self->output = parse_segments(self, first);
        if (named) pp_names_set(&self->names, name, self->output);
    }
}

static void parse_statements(parser *self) {
    size_t most_names = PP_MAX_PORTS + 1; /* the inputs, and at most one for each = */
    for (const char *c = self->scanner.next; *c; c++)
        most_names += *c == '=';
    if (!pp_names_create(&self->names, most_names)) {
        pp_report_plain(self->report, PP_ERROR_MEMORY, "no memory for the chain's names");
        return;
    }
    pp_names_set(&self->names, pp_word_of("in"), self->input);
    while (!failed(self) && pp_scan_to_statement(&self->scanner))
        parse_statement(self);
    if (!failed(self)) check_added_inputs(self);
    pp_names_destroy(&self->names);

    if (!self->output)
        pp_report_plain(self->report, PP_ERROR_CHAIN,
                        self->builder->plan.first_port
                            ? "the chain has no main output; add a statement that is not a param, "
                              "an input or an output, such as 'in'"
                            : "the chain has no stage; write one, such as 'max k=3', or 'in' to "
                              "copy the input");
    if (self->indexed && self->indexed != self->output) refuse_early_indices(self);
}

static bool is_too_long(const char *chain) {
    for (size_t i = 0; i <= PP_MAX_CHAIN_BYTES; i++)
        if (!chain[i]) return false;
    return true;
}

const char *pp_chain_input_name(const char *chain, int index, size_t *bytes) {
    if (!chain || !bytes) return NULL;
    pp_report ignored = {.text = pp_past_byte_order_mark(chain)};
    pp_scanner scanner = {.next = ignored.text, .report = &ignored};
    while (pp_scan_to_statement(&scanner)) {
        const bool is_input = pp_word_is(pp_scan_word(&scanner), "input");
        const pp_word name = pp_scan_word(&scanner);
        if (is_input && pp_word_is_name(name) && index-- == 0) {
            *bytes = name.bytes;
            return name.start;
        }
        pp_scan_past_statement(&scanner);
    }
    return NULL;
}

static const pp_wire *parse_text(pp_builder *builder, const pp_wire *source, const char *chain,
                                 pp_report *report) {
    if (is_too_long(chain)) {
        pp_report_plain(report, PP_ERROR_LIMIT,
                        "the chain is longer than the limit of 64 KiB (65536 bytes); shorten it");
        return NULL;
    }
    chain = pp_past_byte_order_mark(chain);
    report->text = chain;
    parser self = {.builder = builder,
                   .report = report,
                   .scanner = {.next = chain, .report = report},
                   .input = source};
    parse_statements(&self);
    return failed(&self) ? NULL : self.output;
}

static pp_status hand_over(const pp_report *report, pp_error *error) {
    if (error) *error = report->error;
    return report->error.status;
}

pp_status pp_builder_parse(pp_builder *builder, const pp_wire *source, const char *chain,
                           const pp_wire **output, pp_error *error) {
    pp_report report = {0};
    if (output) *output = NULL;
    if (pp_builder_status(builder, NULL) != PP_OK) return pp_builder_status(builder, error);
    if (!chain || !output)
        pp_report_plain(&report, PP_ERROR_ARGUMENT,
                        "the chain and the place for its output must not be NULL");
    else if (!pp_wire_facts(source))
        pp_report_plain(&report, PP_ERROR_ARGUMENT,
                        "a chain's source must be a stream, such as pp_builder_input gives");
    else
        *output = parse_text(builder, source, chain, &report);
    /* The builder keeps the failure, for a caller who checks only at the end. */
    hand_over(&report, &builder->error);
    return pp_builder_status(builder, error);
}

pp_status pp_plan_parse(const char *chain, const pp_input *input, const pp_options *options,
                        pp_plan **plan, pp_error *error) {
    if (plan) *plan = NULL;
    if (!chain || !plan) {
        pp_report report = {0};
        pp_report_plain(&report, PP_ERROR_ARGUMENT,
                        "the chain and the place for its plan must not be NULL");
        return hand_over(&report, error);
    }
    pp_builder *builder = NULL;
    const pp_wire *output = NULL;
    pp_status status = pp_builder_create(input, options, &builder, error);
    if (status == PP_OK)
        status = pp_builder_parse(builder, pp_builder_input(builder), chain, &output, error);
    if (status == PP_OK) return pp_builder_finish(builder, output, plan, error);
    pp_builder_destroy(builder);
    return status;
}
