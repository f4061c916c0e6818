/** The builder makes a plan from typed calls; pool.h and stages.h have a call per kind of stage.
 *
 *      pp_builder_create(&input, NULL, &builder, &error);
 *      const pp_wire *level = pp_add_abs(builder, pp_builder_input(builder));
 *      level = pp_add_pool(builder, level, &(pp_pool){.op = PP_POOL_MAX, .kernel = {240}});
 *      pp_builder_finish(builder, level, &plan, &error);
 *
 *  A call that fails returns NULL, and so does every call after it. pp_builder_finish reports the
 *  first failure, so one check at the end is enough.
 *
 *  [one thread per builder; not real-time] Arguments are copied. Wires live until the builder is
 *  finished or destroyed. */
#ifndef PULSEPOOL_BUILDER_H
#define PULSEPOOL_BUILDER_H

#include "pulsepool/plan.h"

typedef struct pp_builder pp_builder;

/** The output of a stage, which any number of later stages may read; or a number, as an operand. */
typedef struct pp_wire pp_wire;

/** Starts a chain, on the heap. */
PP_API pp_status pp_builder_create(const pp_input *input, const pp_options *options,
                                   pp_builder **builder, pp_error *error);

/** Starts a chain in `memory`, which needs no alignment. The plan is made there too, so the memory
 *  must stay where it is for as long as the plan is used. */
PP_API pp_status pp_builder_init(void *memory, size_t bytes, const pp_input *input,
                                 const pp_options *options, pp_builder **builder, pp_error *error);

/** Makes the plan whose result is `output`, leaving out stages that do not lead to it.
 *  The builder is gone afterwards, whether this succeeds or not. */
PP_API pp_status pp_builder_finish(pp_builder *builder, const pp_wire *output, pp_plan **plan,
                                   pp_error *error);

/** Abandons a builder that was not finished. NULL is ignored. */
PP_API void pp_builder_destroy(pp_builder *builder);

/** The first failure so far, or PP_OK. */
PP_API pp_status pp_builder_status(const pp_builder *builder, pp_error *error);

/** The chain's input: `in`, in chain text. */
PP_API const pp_wire *pp_builder_input(pp_builder *builder);

/** What is known of a wire's frames; NULL for NULL, a number or a param. */
PP_API const pp_facts *pp_wire_facts(const pp_wire *wire);

/** The frames of `wire` in numerator/denominator seconds: the nearest count, computed exactly,
 *  halves up. Fails the builder and returns -1 if there is no rate or the count is past 2^62.
 *  The count can be 0, which a struct such as pp_pool would take for its default. */
PP_API int64_t pp_builder_frames(pp_builder *builder, const pp_wire *wire, int64_t numerator,
                                 int64_t denominator);

/** A number, for a join's operand or a bound of clamp. */
PP_API const pp_wire *pp_add_number(pp_builder *builder, double value);

/** Likewise, for a 64-bit integer that a double cannot hold. */
PP_API const pp_wire *pp_add_integer(pp_builder *builder, bool negative, uint64_t magnitude);

/** A number that pp_stream_set can change while a stream runs. Params are indexed from 0, in the
 *  order of these calls. Frame j uses the value in force when input j * stride arrived. */
PP_API const pp_wire *pp_add_param(pp_builder *builder, const char *name, double value);

/** A param that holds seconds. It stands only where a follower takes a duration. */
PP_API const pp_wire *pp_add_duration_param(pp_builder *builder, const char *name, double seconds);

#endif
