/** Runs the loop for one call whose arguments have been checked. The steps need dense, aligned
 *  frames, so buffers in any other layout are staged a block at a time. */
#ifndef PP_PULSE_DELIVER_H
#define PP_PULSE_DELIVER_H

#include "pulse/loop.h"
#include "pulse/transfer.h"

/** The buffers of one push or flush. */
typedef struct pp_host_call {
    pp_view in;
    pp_view out[PP_GRAPH_OUTPUTS];
    int output_count; /**< 1 if indices are not wanted */
    size_t frames, room;
    size_t written; /**< frames of output so far */
    bool in_place;
} pp_host_call;

/** Takes all the input. There must be room for what it brings out. */
void pp_deliver_push(pp_stream *stream, pp_host_call *call);

/** Ends the input if need be, and fills the room. That many frames must remain. */
void pp_deliver_flush(pp_stream *stream, pp_host_call *call);

#endif
