/** Stages that the planner adds on its own account. They are not checked or counted as a caller's
 *  are, and each passes a NULL source on. */
#ifndef PP_PULSE_LOWER_H
#define PP_PULSE_LOWER_H

#include "pulse/builder.h"

const pp_wire *pp_lower_skip(pp_builder *builder, const pp_wire *source, int64_t frames);

/** `source`, behind a Delay if it can run ahead of the clock. */
const pp_wire *pp_lower_clock(pp_builder *builder, const pp_wire *source);

/** `source` itself if it has the type already. */
const pp_wire *pp_lower_cast(pp_builder *builder, const pp_wire *source, pp_dtype to);

/** `source` in the type that maps and joins compute it in: f32 for f16. */
const pp_wire *pp_lower_widen(pp_builder *builder, const pp_wire *source);

/** `source` op `operand`, for a number or a param. `op` is below PP_OP_COUNT. */
const pp_wire *pp_lower_operand(pp_builder *builder, const pp_wire *source, int op,
                                const pp_operand *operand);

/** A step whose number is a param that is not in step with `source`, and so has to be joined. */
const pp_wire *pp_lower_param_join(pp_builder *builder, const pp_wire *source, pp_map step,
                                   int param, bool as_half);

/** `value`, rounded to f16 first if the stream is one. */
pp_number pp_number_for(double value, bool as_half);

const char *pp_op_name(int op);

#endif
