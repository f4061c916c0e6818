/* Runs a chain on the program's input, with one pp_plan and one pp_stream for each plane. */
#ifndef CLI_ENGINE_H
#define CLI_ENGINE_H

#include "options.h"

#include <pulsepool/pulsepool.h>

typedef struct engine {
    const options *given;
    stream_format input, output;
    int64_t pulse;
    pp_plan *plans[MAX_PLANES];
    pp_stream *streams[MAX_PLANES];
    frame_block values, indices; /* what the last push or flush gave; no indices unless asked for */
    size_t room;                 /* the frames that `values` and `indices` can each hold */
    bool wants_length;           /* planning failed, and might not with the input's length */
    bool stores_input;           /* that is because the chain waits for all of it anyway */
} engine;

/* Plans `chain`, which is the operand as typed. Call engine_close whether this succeeds or not. */
bool engine_plan(engine *work, const char *chain, const stream_format *input, const options *given,
                 failure *why);

/* Likewise, for a reader's format. If the chain needs the input's length, this has the reader
 * measure it, and plans again. */
bool engine_plan_for_reader(engine *work, const char *chain, reader *in, const options *given,
                            failure *why);

/* Makes the streams, with the params that --set gives. */
bool engine_start(engine *work, failure *why);

bool engine_push(engine *work, const frame_block *block, failure *why);

/* For a stream of one plane: makes room for any push of up to a pulse. Such a push, within the
 * input's length, is then real-time and cannot fail. */
bool engine_reserve(engine *work, failure *why);
void engine_push_reserved(engine *work, const void *cells, size_t frames);

/* Gives the next piece of what remains; no frames means that all has come. */
bool engine_flush(engine *work, failure *why);

/* Also takes an engine that is all zeros. */
void engine_close(engine *work);

/* Of all planes together. */
size_t engine_state_bytes(const engine *work);
size_t engine_history_bytes(const engine *work);

/* The number that a param starts with, after --set. */
double engine_param_value(const engine *work, int param);

/* Room for `frames` frames of each plane. Call block_free whether this succeeds or not. */
bool block_allocate(frame_block *block, const stream_format *format, size_t frames, failure *why);
void block_free(frame_block *block);

/* The output's format, with an i64 for each cell. */
stream_format engine_indices_format(const engine *work);

#endif
