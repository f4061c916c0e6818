#include "chain/parsing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = 48000};

pp_plan *accepted(const char *chain, const pp_input *input) {
    pp_plan *plan = NULL;
    pp_error error;
    const pp_status status = pp_plan_parse(chain, input, NULL, &plan, &error);
    ck_assert_msg(status == PP_OK, "%.200s was refused: %s", chain, error.message);
    return plan;
}

pp_error refused(const char *chain, const pp_input *input) {
    pp_plan *plan = NULL;
    pp_error error;
    const pp_status status = pp_plan_parse(chain, input, NULL, &plan, &error);
    ck_assert_msg(status != PP_OK, "%.200s was accepted", chain);
    ck_assert_int_eq(error.status, status);
    ck_assert_ptr_null(plan);
    return error;
}

pp_facts output_of(const char *chain, const pp_input *input) {
    pp_plan *plan = accepted(chain, input);
    const pp_facts facts = pp_plan_describe(plan)->output;
    pp_plan_destroy(plan);
    return facts;
}

size_t run_chain(const char *chain, const pp_input *input, const void *in, size_t frames,
                 void *out) {
    pp_plan *plan = accepted(chain, input);
    const pp_facts facts = pp_plan_describe(plan)->output;
    const size_t room = MOST_CELLS / (size_t)facts.frame_cells;
    pp_stream *stream;
    size_t pushed, flushed;
    ck_assert_int_eq(pp_stream_create(plan, &stream), PP_OK);
    ck_assert_int_eq(pp_stream_push(stream, in, frames, out, room, &pushed), PP_OK);
    char *rest = (char *)out + pushed * facts.frame_bytes;
    ck_assert_int_eq(pp_stream_flush(stream, rest, room - pushed, &flushed), PP_OK);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return (pushed + flushed) * (size_t)facts.frame_cells;
}

void check_worked_chain(const worked_chain *worked) {
    static const double signal[] = {3, -1, 4, 1, -5, 9};
    const pp_input input = {.dtype = PP_F64, .rate = 1000};
    double out[MOST_CELLS];
    const size_t cells = run_chain(worked->chain, &input, signal, COUNT_OF(signal), out);
    ck_assert_msg(cells == worked->cell_count, "%s gave %zu cells", worked->chain, cells);
    for (size_t i = 0; i < cells; i++)
        ck_assert_msg(out[i] == worked->cells[i] || fabs(out[i] - worked->cells[i]) < 1e-7,
                      "%s gave %.9g at %zu", worked->chain, out[i], i);
}

double number_of(const char *text) {
    char *chain = repeated("param x=", text, 1, "; mul x");
    pp_plan *plan = accepted(chain, &stereo);
    double value = NAN;
    ck_assert_str_eq(pp_plan_param(plan, 0, &value), "x");
    pp_plan_destroy(plan);
    free(chain);
    return value;
}

char *repeated(const char *head, const char *middle, size_t count, const char *tail) {
    const size_t bytes = strlen(head) + count * strlen(middle) + strlen(tail) + 1;
    char *text = malloc(bytes);
    ck_assert_ptr_nonnull(text);
    size_t used = 0;
    for (size_t i = 0; i < count + 2; i++) {
        const char *piece = i == 0 ? head : i <= count ? middle : tail;
        used += (size_t)snprintf(text + used, bytes - used, "%s", piece);
    }
    return text;
}
