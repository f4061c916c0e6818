/* A chain as chain text, a statement for each step. */
#include "oracle/chain.h"
#include "oracle/text_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* An integer stream uses a number as it is written, so whole numbers get every digit. */
static void print_number(FILE *text, const char *key, double number) {
    bool is_whole = number == trunc(number) && fabs(number) < 1e25;
    fprintf(text, is_whole ? " %s%.0f" : " %s%.17g", key, number);
}

static void print_wire(FILE *text, int wire) {
    if (wire == 0)
        fputs(" in", text);
    else
        fprintf(text, " w%d", wire);
}

static void print_operand(FILE *text, const char *key, const struct operand *operand) {
    switch (operand->kind) {
    case OPERAND_NONE: break;
    case OPERAND_NUMBER: print_number(text, key, operand->number); break;
    case OPERAND_INTEGER:
        fprintf(text, " %s%s%" PRIu64, key, operand->negative ? "-" : "", operand->magnitude);
        break;
    case OPERAND_PARAM: fprintf(text, " %sp%d", key, operand->index); break;
    case OPERAND_WIRE: print_wire(text, operand->index); break;
    }
}

static void print_counts(FILE *text, const char *key, const int64_t *counts, int axes) {
    for (int axis = 0; axis < axes; axis++) {
        fputs(axis ? "," : key, text);
        if (counts[axis] == PP_ALL)
            fputs("all", text);
        else
            fprintf(text, "%" PRId64, counts[axis]);
    }
}

static void print_pool(FILE *text, const pp_pool *pool, int axes) {
    static const char *const ops[] = {"max", "min",    "sum",      "avg", "rms",
                                      "lp",  "median", "quantile", "var", "std"};
    static const char *const paddings[] = {"valid", "causal", "same", "same_lower"};
    fputs(ops[pool->op - PP_POOL_MAX], text);
    print_counts(text, " k=", pool->kernel, axes);
    print_counts(text, " s=", pool->stride, axes);
    print_counts(text, " d=", pool->dilation, axes);
    for (int axis = 0; axis < axes; axis++) {
        fputs(axis ? "," : " pad=", text);
        if (pool->before[axis] || pool->after[axis])
            fprintf(text, "%" PRId64 ":%" PRId64, pool->before[axis], pool->after[axis]);
        else
            fputs(paddings[pool->padding[axis]], text);
    }
    if (pool->op == PP_POOL_LP) print_number(text, "p=", pool->p);
    if (pool->op == PP_POOL_QUANTILE) print_number(text, "q=", pool->q);
    if (pool->ddof) fprintf(text, " ddof=%" PRId64, pool->ddof);
    if (pool->min_count) fprintf(text, " min_count=%" PRId64, larger(pool->min_count, 0));
    if (pool->skipnan) fputs(" skipnan", text);
    if (pool->ceil) fputs(" ceil", text);
    if (pool->include_pad) fputs(" include_pad", text);
    if (pool->indices) fputs(" indices", text);
}

static void print_pad(FILE *text, const pp_pad *pad) {
    static const char *const modes[] = {"constant", "edge", "reflect", "symmetric"};
    fprintf(text, "pad before=%" PRId64 " after=%" PRId64 " mode=%s", pad->before, pad->after,
            modes[pad->mode]);
    if (pad->axis) fprintf(text, " axis=%" PRId64, pad->axis);
    if (pad->mode == PP_PAD_CONSTANT) print_number(text, "value=", pad->value);
}

static void print_smooth(FILE *text, const struct step *step) {
    fputs("smooth", text);
    print_operand(text, "up=", &step->operands[0]);
    print_operand(text, "down=", &step->operands[1]);
    if (isnan(step->number))
        fputs(" init=first", text);
    else
        print_number(text, "init=", step->number);
}

static void print_with(FILE *text, const char *stage, const char *key, const struct step *step) {
    fputs(stage, text);
    print_operand(text, key, &step->operands[0]);
}

static void print_step(FILE *text, const struct step *step, const wire_form *source) {
    static const char *const joins[] = {"add", "sub", "absdiff", "mul", "div",     "eq",
                                        "gt",  "ge",  "lt",      "le",  "maximum", "minimum"};
    switch (step->kind) {
    case STEP_POOL: print_pool(text, &step->pool, source->axes); break;
    case STEP_PAD: print_pad(text, &step->pad); break;
    case STEP_DELAY: fprintf(text, "delay n=%" PRId64, step->pad.before); break;
    case STEP_SKIP: fprintf(text, "skip n=%" PRId64, step->from); break;
    case STEP_REPEAT: fprintf(text, "repeat n=%" PRId64, step->times); break;
    case STEP_INPUT: break;
    case STEP_ABS: fputs("abs", text); break;
    case STEP_SQUARE: fputs("square", text); break;
    case STEP_SQRT: fputs("sqrt", text); break;
    case STEP_EXP: fputs("exp", text); break;
    case STEP_POW:
        print_with(text, "pow", "p=", step);
        if (step->operands[0].kind == OPERAND_NONE) print_number(text, "p=", step->number);
        break;
    case STEP_LOG: fprintf(text, "log floor=%.17g", step->number); break;
    case STEP_DB:
        fprintf(text, "db floor=%.17g%s", step->number, step->amplitude ? " amplitude" : "");
        break;
    case STEP_CLAMP:
        fputs("clamp", text);
        print_operand(text, "min=", &step->operands[0]);
        print_operand(text, "max=", &step->operands[1]);
        break;
    case STEP_CAST: fprintf(text, "cast to=%s", pp_dtype_name(step->dtype)); break;
    case STEP_SLICE:
        fprintf(text, "slice axis=%d from=%" PRId64, step->axis, step->from);
        if (step->to != PP_ALL) fprintf(text, " to=%" PRId64, step->to);
        break;
    case STEP_JOIN: print_with(text, joins[step->op - PP_JOIN_ADD], "", step); break;
    case STEP_CONCAT:
        print_with(text, "concat", "", step);
        fprintf(text, " axis=%d", step->axis);
        break;
    case STEP_WHERE:
        print_with(text, "where", "", step);
        print_operand(text, "else=", &step->operands[1]);
        break;
    case STEP_FRAME_PAD: print_pad(text, &step->frame_pad); break;
    case STEP_MONO: fputs("mono", text); break;
    case STEP_REQUIRE:
        fprintf(text, "require dtype=%s channels=%" PRId64, pp_dtype_name(source->dtype),
                last_extent(source));
        break;
    case STEP_LABEL:
        for (int64_t i = 0; i < last_extent(source); i++)
            fputs(i ? ",x" : "label names=x", text);
        break;
    case STEP_HOLD: print_with(text, "hold", "for=", step); break;
    case STEP_DEBOUNCE: print_with(text, "debounce", "for=", step); break;
    case STEP_SMOOTH: print_smooth(text, step); break;
    case STEP_DECAY: print_with(text, "decay", "by=", step); break;
    }
}

void chain_print(const struct chain *chain, char text[CHAIN_TEXT_BYTES]) {
    const text_file printed = text_file_open(text, CHAIN_TEXT_BYTES);
    FILE *file = printed.file;
    for (int i = 0; i < chain->param_count; i++)
        fprintf(file, "param p%d=%.17g%s\n", i, chain->params[i],
                chain->param_kinds[i] == PARAM_SECONDS ? "s" : "");
    for (int i = 0; i < chain->step_count; i++) {
        const struct step *step = &chain->steps[i];
        if (step->kind == STEP_INPUT) {
            fprintf(file, "input w%d # %s%s\n", i + 1, pp_dtype_name(step->dtype),
                    step->is_narrow ? ", narrow" : "");
            continue;
        }
        fprintf(file, "%sw%d =", step->is_output ? "output " : "", i + 1);
        print_wire(file, step->source);
        fputs(" | ", file);
        print_step(file, step, &chain->wires[step->source]);
        fputc('\n', file);
    }
    if (chain_main_wire(chain) != chain->step_count) {
        print_wire(file, chain_main_wire(chain));
        fputc('\n', file);
    }
    text_file_close(printed);
}
