/** Runs the loop for one call whose arguments have been checked. The steps need dense, aligned
 *  frames, so buffers in any other layout are staged a block at a time. */
#ifndef PP_PULSE_DELIVER_H
#define PP_PULSE_DELIVER_H

#include "pulse/loop.h"
#include "pulse/transfer.h"

/** One input of a push. */
typedef struct pp_inlet {
    pp_view view;
    bool is_staged; /**< its layout asks for that, or an output shares its memory */
} pp_inlet;

/** One output of a push or a flush. */
typedef struct pp_outlet {
    pp_view view;
    size_t room;
    size_t written; /**< frames so far */
    bool is_skipped;
    bool is_direct; /**< the next cycle writes to the caller's buffer, and not to the staging */
} pp_outlet;

/** The buffers of one push or flush. A push has all the plan's inputs. */
typedef struct pp_host_call {
    pp_inlet *in;
    pp_outlet *out;
    int output_count; /**< the plan's others are skipped */
    size_t frames;
} pp_host_call;

/** A constant in builds in which a call always has just the main output. */
static inline int pp_outlets_in(const pp_host_call *call) {
    return PP_WITH_PORTS || PP_WITH_INDICES || PP_WITH_PASSES ? call->output_count : 1;
}

/** The outlet of an output; NULL if it is skipped. */
static inline pp_outlet *pp_outlet_of(const pp_host_call *call, int output) {
    const bool is_skipped =
        output >= pp_outlets_in(call) || (PP_WITH_PORTS && call->out[output].is_skipped);
    return is_skipped ? NULL : &call->out[output];
}

/** Takes all the input. There must be room for what it brings out. */
void pp_deliver_push(pp_stream *stream, const pp_host_call *call);

/** Ends the input if need be, and goes on until an output is full or all have ended. */
void pp_deliver_flush(pp_stream *stream, const pp_host_call *call);

/** Ends the input, and drains the steps to no output. */
void pp_deliver_nothing(pp_stream *stream);

#endif
