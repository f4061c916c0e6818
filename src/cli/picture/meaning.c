#include "picture/meaning.h"

#include "base/allocate.h"
#include "base/words.h"

#include <pulsepool/ports.h>
#include <stdlib.h>
#include <string.h>

typedef struct stage_meaning {
    meaning values;
    bool is_number; /* a param, which is no stream */
    bool is_summed; /* the planner splits some means into a sum and a later division */
} stage_meaning;

static bool is_kind(const pp_stage_info *stage, const char *kind) {
    return strcmp(stage->kind, kind) == 0;
}

static bool is_op(const pp_stage_info *stage, const char *list) {
    return stage->op[0] && word_is_among(stage->op, list);
}

/* Scaled decibels are still logarithms, in a unit that we cannot name. */
static value_kind scaled(value_kind kind) {
    return kind == VALUES_DECIBELS ? VALUES_LOGARITHMS : kind;
}

static value_kind after_one_stream(const pp_stage_info *stage, value_kind kind) {
    if (is_kind(stage, "Stft")) return VALUES_POWER;
    if (is_kind(stage, "Dct")) return VALUES_CEPSTRUM;
    if (is_op(stage, "db")) return VALUES_DECIBELS;
    if (is_op(stage, "log")) return VALUES_LOGARITHMS;
    if (is_op(stage, "exp eq gt ge lt le hold count")) return VALUES_PLAIN;
    if (is_op(stage, "mul div") || is_kind(stage, "Mel")) return scaled(kind);
    if (is_kind(stage, "Fir") || is_kind(stage, "Filter")) return scaled(kind);
    if (is_op(stage, "square sqrt pow var std rms lp absdiff"))
        return kind == VALUES_POWER ? kind : VALUES_PLAIN;
    return kind;
}

static value_kind after_two_streams(const pp_stage_info *stage, value_kind left, value_kind right) {
    if (is_op(stage, "eq gt ge lt le")) return VALUES_PLAIN;
    if (is_op(stage, "mul div")) {
        const bool is_product = is_op(stage, "mul");
        if (right == VALUES_PLAIN) return scaled(left);
        if (is_product && left == VALUES_PLAIN) return scaled(right);
        return is_product && left == VALUES_POWER && right == left ? left : VALUES_PLAIN;
    }
    if (left != right)
        return is_logarithmic(left) || is_logarithmic(right) ? VALUES_LOGARITHMS : VALUES_PLAIN;
    return left == VALUES_LEVELS && is_op(stage, "sub absdiff") ? VALUES_PLAIN : left;
}

/* `earlier` is indexed by stage, with the plan's input at -1. */
static stage_meaning meaning_of(const pp_stage_info *stage, const stage_meaning *earlier) {
    if (is_kind(stage, "Param")) return (stage_meaning){.is_number = true};
    if (is_kind(stage, "Input")) return earlier[-1];
    stage_meaning found = earlier[stage->inputs[0]];
    const stage_meaning *other = stage->input_count == 2 ? &earlier[stage->inputs[1]] : NULL;
    const bool divides_sum = strcmp(stage->op, "per tap") == 0;
    if (other && !other->is_number && !divides_sum && !is_op(stage, "where min_count")) {
        found.values.kind = after_two_streams(stage, found.values.kind, other->values.kind);
        found.values.is_from_stft |= other->values.is_from_stft;
        found.is_summed |= other->is_summed;
        return found;
    }
    found.values.kind = after_one_stream(stage, found.values.kind);
    found.values.is_from_stft |= is_kind(stage, "Stft");
    if (is_op(stage, "sum")) found.is_summed = true;
    if (divides_sum || is_op(stage, "db") || (is_op(stage, "avg") && stage->axis > 0))
        found.is_summed = false;
    return found;
}

bool meaning_find(meaning *found, const stream_origin *origin, failure *why) {
    const pp_plan_info *info = pp_plan_describe(origin->plan);
    stage_meaning *memory =
        allocate((size_t)info->stage_count + 1, sizeof *memory, "the picture", why);
    if (!memory) return false;
    stage_meaning *stages = memory + 1;
    stages[-1].values.kind = VALUES_LEVELS;
    pp_port_info port;
    pp_plan_output(origin->plan, origin->output, &port);
    for (int index = 0; index <= port.stage; index++) {
        pp_stage_info stage;
        pp_plan_stage(origin->plan, index, &stage);
        stages[index] = meaning_of(&stage, stages);
    }
    *found = stages[port.stage].values;
    if (stages[port.stage].is_summed)
        found->kind = found->kind == VALUES_LEVELS ? VALUES_PLAIN : scaled(found->kind);
    if (info->has_indices && origin->output == 1) found->kind = VALUES_PLAIN;
    free(memory);
    return true;
}
