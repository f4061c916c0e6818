/* Runs a planned chain, with one pp_stream for each plane. */
#ifndef CLI_ENGINE_H
#define CLI_ENGINE_H

#include "planning.h"

typedef struct engine {
    const chain_plan *plan;
    pp_stream *streams[MAX_PLANES];
    /* What the last push or flush gave on each output; nothing on one that has no file. */
    frame_block results[MAX_OUTPUTS];
    size_t rooms[MAX_OUTPUTS]; /* the frames that each of those can hold */
} engine;

/* Makes the streams, with the params that --set gives. `plan` must outlive them. Call engine_close
 * whether this succeeds or not. */
bool engine_start(engine *work, const chain_plan *plan, failure *why);

/* There is a block for each input, all of one length. */
bool engine_push(engine *work, const frame_block blocks[], failure *why);

/* For one input of one plane: makes room for any push of up to a pulse. Such a push, within the
 * input's length, is then real-time and cannot fail. */
bool engine_reserve(engine *work, failure *why);
void engine_push_reserved(engine *work, const void *cells, size_t frames);

/* Ends a pass other than the last. */
bool engine_rewind(engine *work, failure *why);

/* Gives the next piece of what remains; no results mean that all has come. */
bool engine_flush(engine *work, failure *why);

bool engine_has_results(const engine *work);

/* Also takes an engine that is all zeros. */
void engine_close(engine *work);

#endif
