/** The stages other than pools. Each reads `source` and returns its own output, as builder.h
 *  describes. Counts are in frames of `source`; pp_builder_frames converts a duration. */
#ifndef PULSEPOOL_STAGES_H
#define PULSEPOOL_STAGES_H

#include "pulsepool/builder.h"

/* Adding and dropping frames */

typedef enum pp_pad_mode { PP_PAD_CONSTANT = 0, PP_PAD_EDGE, PP_PAD_REFLECT } pp_pad_mode;

typedef struct pp_pad {
    int64_t before, after;
    pp_pad_mode mode;
    double value; /**< PP_PAD_CONSTANT: rounded and saturated to the stream's type */
    uint64_t reserved[4];
} pp_pad;

/** Adds frames in time, as numpy.pad does. */
PP_API const pp_wire *pp_add_pad(pp_builder *builder, const pp_wire *source, const pp_pad *pad);

/** Puts `frames` frames of zeros first. */
PP_API const pp_wire *pp_add_delay(pp_builder *builder, const pp_wire *source, int64_t frames);

/** Drops the first `frames` frames. */
PP_API const pp_wire *pp_add_skip(pp_builder *builder, const pp_wire *source, int64_t frames);

/** Gives each frame `times` times, which must divide the source's total stride; 0 means that whole
 *  stride, which leads back to the input's rate. */
PP_API const pp_wire *pp_add_repeat(pp_builder *builder, const pp_wire *source, int64_t times);

/* Maps. Only abs, clamp, cast and slice take integers. */

PP_API const pp_wire *pp_add_abs(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_square(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_sqrt(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_pow(pp_builder *builder, const pp_wire *source, double p);

/** ln(max(x, floor)). Chain text defaults to a floor of 1e-10. */
PP_API const pp_wire *pp_add_log(pp_builder *builder, const pp_wire *source, double floor);

/** 10 log10(max(x, floor)), of x squared if it is an `amplitude`. */
PP_API const pp_wire *pp_add_db(pp_builder *builder, const pp_wire *source, double floor,
                                bool amplitude);

/** Each bound is a number, a param, or NULL for none. NaN stays NaN. */
PP_API const pp_wire *pp_add_clamp(pp_builder *builder, const pp_wire *source, const pp_wire *min,
                                   const pp_wire *max);

/** Without scaling. To integers it rounds ties away from zero and saturates; NaN becomes 0. */
PP_API const pp_wire *pp_add_cast(pp_builder *builder, const pp_wire *source, pp_dtype to);

/** Cells `from` up to, not including, `to` (or PP_ALL) of the last frame axis. */
PP_API const pp_wire *pp_add_slice(pp_builder *builder, const pp_wire *source, int64_t from,
                                   int64_t to);

/* Joins pair frame j with frame j, and end with the shorter side. Both sides have one type, stride
 * and rank. The planner delays the earlier one. */

typedef enum pp_join_op {
    PP_JOIN_ADD = 1,
    PP_JOIN_SUB,
    PP_JOIN_ABSDIFF,
    PP_JOIN_MUL, /**< floats only */
    PP_JOIN_DIV, /**< floats only */
    PP_JOIN_EQ,  /**< the comparisons give 1 or 0 */
    PP_JOIN_GT,
    PP_JOIN_GE,
    PP_JOIN_LT,
    PP_JOIN_LE
} pp_join_op;

/** `source` op `operand`, which is a stream, a number or a param. Axes of size 1 are broadcast. */
PP_API const pp_wire *pp_add_join(pp_builder *builder, const pp_wire *source, pp_join_op op,
                                  const pp_wire *operand);

/** The frame of `operand` after that of `source`, along the last frame axis. */
PP_API const pp_wire *pp_add_concat(pp_builder *builder, const pp_wire *source,
                                    const pp_wire *operand);

/* Followers, per cell, on f32 and f64. Factors are from 0 to 1. */

/** y += c (x - y), from y = `init`; c is `up` where x > y, else `down`.
 *  For a time constant of T seconds, c = -expm1(-1 / (T rate)). */
PP_API const pp_wire *pp_add_smooth(pp_builder *builder, const pp_wire *source, double up,
                                    double down, double init);

/** y = max(x, by y), from the first x. */
PP_API const pp_wire *pp_add_decay(pp_builder *builder, const pp_wire *source, double by);

#endif
