/** Ports: several inputs and outputs, such as a side-chain and a meter.
 *
 *  Input 0 is the main one, "in", and output 0 is the main one, "out". The others follow in the
 *  order in which they were added. If the main output has indices, they are output 1, "indices".
 *  All inputs have one rate and length, and advance together. Each output has its own stride,
 *  count and delay. */
#ifndef PULSEPOOL_PORTS_H
#define PULSEPOOL_PORTS_H

#include "pulsepool/builder.h"
#include "pulsepool/stream.h"

/** Of inputs, and of outputs. The main one counts, and its indices do not. */
enum { PP_MAX_PORTS = 8 };

/* Building. These behave as the calls in builder.h do. */

/** A further input. Its rate and length are the main input's. */
typedef struct pp_side_input {
    const char *name;
    pp_dtype dtype;
    int rank;
    int64_t shape[PP_MAX_RANK];
    uint64_t reserved[4];
} pp_side_input;

/** Adds an input and returns its wire. In chain text, `input NAME` then means this one. If none of
 *  that name was added, the text adds one with the main input's type and shape, unless it leaves
 *  one that was added undeclared: that is taken for a typo. */
PP_API const pp_wire *pp_add_input(pp_builder *builder, const pp_side_input *input);

/** Makes `source` come out too, as `output NAME = ...` does. Returns `source`. */
PP_API const pp_wire *pp_add_output(pp_builder *builder, const char *name, const pp_wire *source);

/** Of the further outputs so far, keeps only the `count` that are named, so that the others cost
 *  nothing. A name that no output has fails the builder. */
PP_API pp_status pp_builder_keep_outputs(pp_builder *builder, const char *const *names, int count);

/** The name in the chain's `index`th `input` statement, from 0, as `*bytes` bytes of `chain`
 *  itself; NULL if it has no more. For hosts that must open their inputs before they can plan.
 *  [any thread; not real-time] */
PP_API const char *pp_chain_input_name(const char *chain, int index, size_t *bytes);

/* What a plan has. These are real-time, and may be called from any thread. */

/** What does not apply to an input is 0. */
typedef struct pp_port_info {
    const char *name;   /**< it lives as long as the plan */
    pp_facts facts;     /**< in a clocked plan, an output's length includes its delay */
    int64_t delay;      /**< its own frames of zeros first, if clocked; as in pp_plan_info */
    int64_t flush_room; /**< frames that are enough for a whole flush at any point */
    int64_t stage;      /**< the one whose frames it gives, for pp_plan_stage */
    /** It never gives more frames than a push brings, so it may overwrite an input. Every output of
     *  a clocked plan is so. */
    bool allows_in_place;
    uint64_t reserved[4];
} pp_port_info;

/** The index of the port of that name; -1 if there is none. */
PP_API int pp_plan_find_input(const pp_plan *plan, const char *name);
PP_API int pp_plan_find_output(const pp_plan *plan, const char *name);

/** Describes a port. `index` is below the plan's `input_count`, or its `output_count`. */
PP_API pp_status pp_plan_input(const pp_plan *plan, int index, pp_port_info *port);
PP_API pp_status pp_plan_output(const pp_plan *plan, int index, pp_port_info *port);

/** Room on one output, in its frames, that is enough for any push of up to `frames` frames. */
PP_API int64_t pp_plan_output_room(const pp_plan *plan, int output, size_t frames);

/* Running. These behave as the calls in stream.h do, and are real-time. */

/** One output of a call. With `buffer.data` at NULL it is skipped: its frames in this call are
 *  dropped, and a later call may want it again. */
typedef struct pp_out_port {
    pp_out_buffer buffer;
    size_t room;     /**< the frames that `buffer` can take */
    size_t produced; /**< the call sets this to the frames that it wrote */
    uint64_t reserved[2];
} pp_out_port;

/** Feeds `frames` frames to every input, and writes every output frame that they complete. Both
 *  arrays are in the plan's order. Every input must be there; outputs from `output_count` on are
 *  skipped. If any output has too little room, nothing is consumed.
 *
 *  In place: an output that `allows_in_place` may share memory with any of the inputs, if its frame
 *  j of this call lies on no input frame after j. So any of its planes may be any input's plane,
 *  unless its cells are wider. Outputs must not overlap each other. */
PP_API pp_status pp_stream_push_ports(pp_stream *stream, const pp_in_buffer *inputs,
                                      int input_count, size_t frames, pp_out_port *outputs,
                                      int output_count);

/** Ends the inputs, and writes the frames that remain. One call does it all if each output has room
 *  for its count. Otherwise it stops when an output is full: call it again until no output
 *  produces any. No room on an output that is wanted, while it has frames left, is an error. */
PP_API pp_status pp_stream_flush_ports(pp_stream *stream, pp_out_port *outputs, int output_count);

/** pp_stream_push_count and pp_stream_flush_count, for any output. */
PP_API int64_t pp_stream_output_push_count(pp_stream *stream, int output, size_t frames);
PP_API int64_t pp_stream_output_flush_count(pp_stream *stream, int output);

#endif
