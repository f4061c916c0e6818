/* The chain in the audio callback, and the way by which its results reach the writing thread. */
#ifndef CLI_LIVE_CAPTURE_H
#define CLI_LIVE_CAPTURE_H

#include "engine.h"
#include "live/load.h"
#include "live/queue.h"

typedef struct capture {
    engine *work; /* its stream and blocks are the callback's until capture_stop */
    /* For each output that has a file. An item is a frame's number, then its cells. */
    queue queues[MAX_OUTPUTS];
    atomic_int gate;

    /* The callback writes these, and any thread may read them. */
    _Atomic int64_t frames_in, frames_dropped, overflows;
    _Atomic double lag_seconds; /* how far input is behind the clock; 0 if within jitter */

    /* The callback's, until capture_stop. */
    int64_t frames_out[MAX_OUTPUTS];
    double first_seconds; /* when the first block came */
    load_meter load;

    /* What capture_take gave on each output, and the number of its first frame. */
    frame_block taken[MAX_OUTPUTS];
    int64_t first_taken[MAX_OUTPUTS];
} capture;

/* `work` must have been started. If its input has a length, capture stops after that many frames.
 * `buffer_seconds` is the device's. Call capture_close whether this succeeds or not. */
bool capture_open(capture *live, engine *work, double buffer_seconds, failure *why);
void capture_close(capture *live);

/* Pushes a block of any size. [the audio callback: no allocation, lock, file or terminal] */
void capture_feed(capture *live, const float *samples, size_t frames, bool overflowed);

bool capture_is_complete(const capture *live);

/* Takes, on each output, results that follow each other with no gap. False if none is waiting. */
bool capture_take(capture *live);

/* Waits for a capture_feed that is under way, and makes later ones do nothing. This needs no help
 * from the device, which may be hanging. */
void capture_stop(capture *live);

#endif
