/* One stage as it was typed, with its arguments matched to those that the stage takes. */
#ifndef PP_CHAIN_CALL_H
#define PP_CHAIN_CALL_H

#include "chain/names.h"
#include "chain/report.h"

enum { PP_SYNTAX_OPTIONS = 8, PP_SYNTAX_FLAGS = 3 };

typedef struct pp_call pp_call;

/* A row of the table of stages. */
typedef struct pp_syntax {
    const char *name;
    /* Reads the arguments' values and calls the builder. It may carry on after reporting a fault,
     * since the report keeps only the first. */
    const pp_wire *(*build)(const pp_call *call);
    const char *example; /* sample arguments, whose presence makes the first option required */
    const char *options[PP_SYNTAX_OPTIONS]; /* typed as name=value; by long name, as "kernel" */
    const char *flags[PP_SYNTAX_FLAGS];     /* typed alone */
    int op;                                 /* for a `build` that serves several stages */
    bool has_operand;
} pp_syntax;

typedef struct pp_argument {
    const char *name; /* the long name, as in pp_error.argument */
    pp_word word;     /* all of it, as typed */
    pp_word value;
} pp_argument;

struct pp_call {
    pp_builder *builder;
    const pp_names *names;
    pp_report *report;
    const pp_wire *source;
    const pp_syntax *syntax;
    pp_word word;
    int argument_count;
    pp_argument arguments[1 + PP_SYNTAX_OPTIONS + PP_SYNTAX_FLAGS];
};

/* The argument of that long name; NULL if it was not typed. */
const pp_argument *pp_call_find(const pp_call *call, const char *name);

/* Reports a wrong argument; what follows it is a format and its values. */
#define PP_CALL_REFUSE(call, argument, ...)                                                        \
    pp_report_word((call)->report, PP_ERROR_CHAIN, (argument)->name, (argument)->word, __VA_ARGS__)

/* If the builder has failed, copies its error to the report, pointing at `argument`. If that is
 * NULL, it points at the argument that the builder's error names, or failing that at the stage's
 * name. */
void pp_call_report_builder(const pp_call *call, const pp_argument *argument);

#endif
