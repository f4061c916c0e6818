/** Plans from chain text, such as "abs | max k=5ms pad=causal".
 *  [any thread; not real-time] The text is borrowed until the call returns. */
#ifndef PULSEPOOL_CHAIN_H
#define PULSEPOOL_CHAIN_H

#include "pulsepool/builder.h"

/** Makes a plan on the heap; free it with pp_plan_destroy. */
PP_API pp_status pp_plan_parse(const char *chain, const pp_input *input, const pp_options *options,
                               pp_plan **plan, pp_error *error);

/** Adds a chain to a builder, with `source` as its `in`, and gives its last statement's wire. This
 *  is how text and typed calls mix, and how a parsed plan gets into the caller's memory.
 *  The text sees only its own names and params. The builder keeps a failure, as for any call. */
PP_API pp_status pp_builder_parse(pp_builder *builder, const pp_wire *source, const char *chain,
                                  const pp_wire **output, pp_error *error);

#endif
