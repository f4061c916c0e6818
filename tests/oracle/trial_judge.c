/* Whether frames that came out are right, and the same as in earlier runs. */
#include "oracle/trial_parts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool trial_fail(struct trial *trial, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->verdict->fault, sizeof trial->verdict->fault, format, arguments);
    va_end(arguments);
    return false;
}

/* A max, a min or a quantile may pick either zero, and a later division can turn that into any
 * difference. */
enum freedom { FREE_NOTHING, FREE_SIGN_OF_ZERO, FREE_WHAT_FOLLOWS };

static enum freedom freedom_of(const struct chain *chain) {
    enum freedom freedom = FREE_NOTHING;
    for (int i = 0; i < chain->step_count; i++) {
        const struct step *step = &chain->steps[i];
        bool picks =
            step->pool.op == PP_POOL_MAX || step->pool.op == PP_POOL_MIN || pool_ranks(&step->pool);
        bool divides = (step->kind == STEP_JOIN && step->op == PP_JOIN_DIV) ||
                       (step->kind == STEP_POW && step->number < 0);
        if (picks && is_float(chain->wires[step->source].dtype) && freedom == FREE_NOTHING)
            freedom = FREE_SIGN_OF_ZERO;
        if (divides && freedom == FREE_SIGN_OF_ZERO) freedom = FREE_WHAT_FOLLOWS;
    }
    return freedom;
}

static bool may_differ(const struct trial *trial, pp_dtype dtype, cell allowed, cell a, cell b) {
    enum freedom freedom = freedom_of(&trial->example->chain);
    if (!is_float(dtype)) return freedom == FREE_WHAT_FOLLOWS && allowed.whole.any;
    if (isnan(a.range.low) && isnan(b.range.low)) return true;
    if (a.range.low == b.range.low) return freedom != FREE_NOTHING;
    return freedom == FREE_WHAT_FOLLOWS && !is_exact(allowed.range);
}

static bool fail_on_cell(struct trial *trial, int64_t at, cell got, const char *witness,
                         cell wanted) {
    const wire_form *form = &trial->expected->form;
    char texts[2][CELL_TEXT_BYTES];
    return trial_fail(trial, "frame %" PRId64 ", cell %" PRId64 " is %s, but %s %s",
                      at / frame_cells(form), at % frame_cells(form),
                      cell_print(form->dtype, got, texts[0]), witness,
                      cell_print(form->dtype, wanted, texts[1]));
}

static bool judge_frame(struct trial *trial, int64_t frame, const unsigned char *values) {
    const wire_form *form = &trial->expected->form;
    size_t size = cell_bytes(form->dtype);
    unsigned char *first = trial->first_values + (size_t)frame * frame_bytes(form);
    if (frame == trial->frames_with_values) {
        memcpy(first, values, frame_bytes(form));
        trial->frames_with_values++;
    } else if (memcmp(first, values, frame_bytes(form)) == 0) {
        return true;
    }
    int64_t cells = frame_cells(form);
    for (int64_t at = frame * cells; at < (frame + 1) * cells;
         at++, values += size, first += size) {
        cell allowed = trial->expected->cells[at], got = cell_load(form->dtype, values);
        if (!cell_admits(form->dtype, allowed, got))
            return fail_on_cell(trial, at, got, "the oracle says", allowed);
        if (memcmp(first, values, size) == 0) continue;
        cell earlier = cell_load(form->dtype, first);
        if (!may_differ(trial, form->dtype, allowed, got, earlier))
            return fail_on_cell(trial, at, got, "an earlier run gave", earlier);
    }
    return true;
}

bool judge_values(struct trial *trial, int64_t first, int64_t count, const unsigned char *values) {
    size_t bytes = frame_bytes(&trial->expected->form);
    for (int64_t frame = first; frame < first + count; frame++, values += bytes) {
        if (frame < 0 && (values[0] != 0 || memcmp(values, values + 1, bytes - 1) != 0))
            return trial_fail(trial, "frame %" PRId64 " is in the delay, and is not zeros", frame);
        if (frame >= 0 && !judge_frame(trial, frame, values)) return false;
    }
    return true;
}

bool judge_indices(struct trial *trial, int64_t first, int64_t count, const int64_t *indices) {
    int64_t cells = frame_cells(&trial->expected->form);
    bool must_repeat = freedom_of(&trial->example->chain) != FREE_WHAT_FOLLOWS;
    for (int64_t at = first * cells; at < (first + count) * cells; at++, indices++) {
        int64_t wanted = at < 0 ? -1 : trial->expected->indices[at];
        if (wanted == ANY_INDEX) {
            if (trial->first_indices[at] == ANY_INDEX || !must_repeat)
                trial->first_indices[at] = *indices;
            wanted = trial->first_indices[at];
        }
        if (*indices != wanted)
            return trial_fail(
                trial, "frame %" PRId64 ", cell %" PRId64 " has index %" PRId64 ", not %" PRId64,
                at / cells, at % cells, *indices, wanted);
    }
    return true;
}
