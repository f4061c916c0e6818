/** The stages other than pools. Each reads `source` and returns its own output, as builder.h
 *  describes. Counts are in frames of `source`; pp_builder_frames converts a duration.
 *  An `axis` is numbered as a pool's are: 0 is time, 1 the frame's first, and -1 its last. */
#ifndef PULSEPOOL_STAGES_H
#define PULSEPOOL_STAGES_H

#include "pulsepool/builder.h"

/* Adding and dropping frames */

typedef enum pp_pad_mode {
    PP_PAD_CONSTANT = 0,
    PP_PAD_EDGE,     /**< a a | a b c */
    PP_PAD_REFLECT,  /**< c b | a b c */
    PP_PAD_SYMMETRIC /**< b a | a b c */
} pp_pad_mode;

typedef struct pp_pad {
    int64_t before, after;
    pp_pad_mode mode;
    double value; /**< PP_PAD_CONSTANT: rounded and saturated to the stream's type */
    int64_t axis;
    uint64_t reserved[3];
} pp_pad;

/** Adds frames in time, or cells on a frame axis, as numpy.pad does. */
PP_API const pp_wire *pp_add_pad(pp_builder *builder, const pp_wire *source, const pp_pad *pad);

/** Puts `frames` frames of zeros first. */
PP_API const pp_wire *pp_add_delay(pp_builder *builder, const pp_wire *source, int64_t frames);

/** Drops the first `frames` frames. */
PP_API const pp_wire *pp_add_skip(pp_builder *builder, const pp_wire *source, int64_t frames);

/** Gives each frame `times` times, which must divide the source's total stride; 0 means that whole
 *  stride, which leads back to the input's rate. */
PP_API const pp_wire *pp_add_repeat(pp_builder *builder, const pp_wire *source, int64_t times);

/* Maps. Only abs, clamp, cast, slice and mono take integers. */

PP_API const pp_wire *pp_add_abs(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_square(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_sqrt(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_exp(pp_builder *builder, const pp_wire *source);
PP_API const pp_wire *pp_add_pow(pp_builder *builder, const pp_wire *source, double p);

/** Likewise, where `p` is a number or a param. */
PP_API const pp_wire *pp_add_pow_with(pp_builder *builder, const pp_wire *source, const pp_wire *p);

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

/** Likewise on any frame axis. */
PP_API const pp_wire *pp_add_slice_axis(pp_builder *builder, const pp_wire *source, int64_t axis,
                                        int64_t from, int64_t to);

/** A frame [C] becomes its mean, a scalar. A scalar frame passes. */
PP_API const pp_wire *pp_add_mono(pp_builder *builder, const pp_wire *source);

/* Joins pair frame j with frame j, and end with the shorter side. Both sides have one type, stride
 * and rank. The planner delays the earlier one. */

typedef enum pp_join_op {
    PP_JOIN_ADD = 1,
    PP_JOIN_SUB,
    PP_JOIN_ABSDIFF,
    PP_JOIN_MUL, /**< on integers, as in f64 and then rounded and saturated */
    PP_JOIN_DIV, /**< likewise */
    PP_JOIN_EQ,  /**< the comparisons give 1 or 0 */
    PP_JOIN_GT,
    PP_JOIN_GE,
    PP_JOIN_LT,
    PP_JOIN_LE,
    PP_JOIN_MAXIMUM, /**< NaN if either side is */
    PP_JOIN_MINIMUM  /**< likewise */
} pp_join_op;

/** `source` op `operand`, which is a stream, a number or a param. Axes of size 1 are broadcast. */
PP_API const pp_wire *pp_add_join(pp_builder *builder, const pp_wire *source, pp_join_op op,
                                  const pp_wire *operand);

/** The frame of `operand` after that of `source`, along the last frame axis. */
PP_API const pp_wire *pp_add_concat(pp_builder *builder, const pp_wire *source,
                                    const pp_wire *operand);

/** Likewise along any frame axis. */
PP_API const pp_wire *pp_add_concat_axis(pp_builder *builder, const pp_wire *source, int64_t axis,
                                         const pp_wire *operand);

/** `source` where `condition` is true, which is neither 0 nor NaN, and elsewhere `otherwise`.
 *  `condition` is an operand as for pp_add_join. `otherwise` is a number, a param, or NULL for NaN,
 *  which is 0 on integers. */
PP_API const pp_wire *pp_add_where(pp_builder *builder, const pp_wire *source,
                                   const pp_wire *condition, const pp_wire *otherwise);

/* Followers keep a level y for each cell, on f32 and f64. Factors are from 0 to 1. Where one is a
 * param, y carries on across a change, and a value out of range counts as the nearest in range. */

/** y += c (x - y), from y = `init`; c is `up` where x > y, else `down`.
 *  For a time constant of T seconds, c = -expm1(-1 / (T rate)). */
PP_API const pp_wire *pp_add_smooth(pp_builder *builder, const pp_wire *source, double up,
                                    double down, double init);

typedef struct pp_smooth {
    /** Each is a number, a param, or a duration param that holds T. A NULL `down` means `up`. */
    const pp_wire *up, *down;
    double init;
    bool starts_at_first; /**< y starts as the first finite x, and not as `init` */
    uint64_t reserved[4];
} pp_smooth;

/** pp_add_smooth, with all its options. */
PP_API const pp_wire *pp_add_smooth_with(pp_builder *builder, const pp_wire *source,
                                         const pp_smooth *smooth);

/** y = max(x, by y), from the first x. */
PP_API const pp_wire *pp_add_decay(pp_builder *builder, const pp_wire *source, double by);

/** Likewise, where `by` is a number or a param. */
PP_API const pp_wire *pp_add_decay_with(pp_builder *builder, const pp_wire *source,
                                        const pp_wire *by);

/* Timers count frames for each cell, on any type. `frames` is a whole number up to PP_MAX_COUNT, a
 * param, or a duration param. A param counts as the nearest such number. */

/** 1 while fewer than `frames` have passed since a true cell (0 have, at that frame), else 0. */
PP_API const pp_wire *pp_add_hold(pp_builder *builder, const pp_wire *source,
                                  const pp_wire *frames);

/** Lets a true cell through if more than `frames` have passed since the last that it let through.
 *  Gives 0 otherwise. */
PP_API const pp_wire *pp_add_debounce(pp_builder *builder, const pp_wire *source,
                                      const pp_wire *frames);

#endif
