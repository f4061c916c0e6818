#include "chain/window.h"

#include "chain/values.h"

static int axis_count(const pp_call *call) {
    return 1 + pp_wire_facts(call->source)->rank;
}

static int time_form(int axis) {
    return axis == 0 ? PP_COUNT_IN_TIME : 0;
}

/* Returns how many entries there are: none for a NULL argument or a wrong list. */
static int split_axes(const pp_call *call, const pp_argument *argument, bool ignores_spare_all,
                      pp_word entries[PP_MAX_AXES]) {
    if (!argument) return 0;
    const int axes = axis_count(call);
    pp_word rest = argument->value;
    for (int axis = 0; axis < PP_MAX_AXES; axis++) {
        const bool more = pp_word_split(rest, ',', &entries[axis], &rest);
        if (axis >= axes && !(ignores_spare_all && pp_word_is(entries[axis], "all"))) break;
        if (entries[axis].bytes == 0 || (more && rest.bytes == 0)) {
            PP_CALL_REFUSE(call, argument,
                           "an entry is empty; commas go between axes, and spaces between options");
            return 0;
        }
        if (!more) return axis < axes ? axis + 1 : axes;
    }
    PP_CALL_REFUSE(call, argument,
                   "too many axes; here the stream has time and %d frame %s, so give at most %d",
                   axes - 1, axes == 2 ? "axis" : "axes", axes);
    return 0;
}

static void read_counts(const pp_call *call, const char *name, int forms, int64_t *counts) {
    const pp_argument *argument = pp_call_find(call, name);
    pp_word entries[PP_MAX_AXES];
    const int count = split_axes(call, argument, forms & PP_COUNT_OR_ALL, entries);
    for (int axis = 0; axis < count; axis++)
        counts[axis] = pp_value_count(call, argument, entries[axis], forms | time_form(axis));
}

static void read_axis_padding(const pp_call *call, const pp_argument *argument, pp_word entry,
                              int axis, pp_pool *pool) {
    static const char *const words[] = {[PP_PADDING_EXPLICIT] = "valid",
                                        [PP_PADDING_CAUSAL] = "causal",
                                        [PP_PADDING_SAME] = "same",
                                        [PP_PADDING_SAME_LOWER] = "same_lower"};
    for (int padding = 0; padding <= PP_PADDING_SAME_LOWER; padding++) {
        if (!pp_word_is(entry, words[padding])) continue;
        pool->padding[axis] = (pp_padding)padding;
        return;
    }
    pp_word before, after;
    if (!pp_word_split(entry, ':', &before, &after)) after = before;
    const int forms = PP_COUNT_PADDING | time_form(axis);
    pool->before[axis] = pp_value_count(call, argument, before, forms);
    pool->after[axis] = pp_value_count(call, argument, after, forms);
}

static void read_padding(const pp_call *call, pp_pool *pool) {
    const pp_argument *argument = pp_call_find(call, "pad");
    pp_word entries[PP_MAX_AXES];
    const int count = split_axes(call, argument, false, entries);
    for (int axis = 0; axis < count; axis++)
        read_axis_padding(call, argument, entries[axis], axis, pool);

    /* If `same` or `same_lower` is the only entry, it applies to every axis without k=all. */
    const pp_padding first = pool->padding[0];
    if (count != 1 || (first != PP_PADDING_SAME && first != PP_PADDING_SAME_LOWER)) return;
    for (int axis = 0; axis < axis_count(call); axis++)
        pool->padding[axis] = pool->kernel[axis] == PP_ALL ? PP_PADDING_EXPLICIT : first;
}

void pp_call_read_window(const pp_call *call, pp_pool *pool) {
    read_counts(call, "kernel", PP_COUNT_POSITIVE | PP_COUNT_OR_ALL, pool->kernel);
    read_counts(call, "stride", PP_COUNT_POSITIVE, pool->stride);
    read_counts(call, "dilation", PP_COUNT_POSITIVE, pool->dilation);
    read_padding(call, pool);
}

/* NULL if the option is absent, or after refusing a list. */
static const pp_argument *find_single(const pp_call *call, const char *name) {
    const pp_argument *argument = pp_call_find(call, name);
    pp_word first, rest;
    if (!argument || !pp_word_split(argument->value, ',', &first, &rest)) return argument;
    PP_CALL_REFUSE(call, argument, "%s works along one axis, which axis= picks; give one entry",
                   call->syntax->name);
    return NULL;
}

void pp_call_read_axis_window(const pp_call *call, int axis, pp_pool *pool) {
    const int forms = PP_COUNT_POSITIVE | time_form(axis);
    const pp_argument *stride = find_single(call, "stride");
    const pp_argument *dilation = find_single(call, "dilation"), *pad = find_single(call, "pad");
    if (stride) pool->stride[axis] = pp_value_count(call, stride, stride->value, forms);
    if (dilation) pool->dilation[axis] = pp_value_count(call, dilation, dilation->value, forms);
    if (pad) read_axis_padding(call, pad, pad->value, axis, pool);
}
