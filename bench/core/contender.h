/* What the benchmark asks of an engine, ours or a peer. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "core/job.h"

/* A stream that is set up for one job. */
typedef struct contender {
    void *state;
    /* Takes one pulse, writes the frames that it completes and returns their count. What it gives
     * during the job's warm-up is its own affair. */
    size_t (*push)(void *state, const void *in, void *out);
    void (*destroy)(void *state);
    /* The last frame axis is split evenly over this many planes, each with its pulse or its room,
     * one after another: 1 is dense, and one for each channel is planar. */
    size_t planes;
    char method[96];
} contender;

/* A peer may know several ways to do a job. All are tried, and its fastest is the one that runs. */
typedef struct peer {
    const char *name;
    int ways;
    /* Returns false if that way does not apply to the job. */
    bool (*create)(const job *j, int way, contender *made);
} peer;

extern const peer direct_loop_peer, running_sum_peer, deque_peer, limiter_peer, constant_sizes_peer;
extern const peer ebur128_peer, fftw_peer, onednn_peer, onnxruntime_peer, opencv_peer,
    opencv_video_peer, xnnpack_peer;

contender ours_create(const job *j, pp_isa isa);
void ours_reset(const contender *made);

/* A memcpy that reads and writes as many bytes in all as the job's input and output hold. */
contender floor_create(const job *j);

/* One of a peer's ways on planar audio, as a mono stream per channel. */
bool per_channel_create(const peer *mono, const job *j, int way, contender *made);

#endif
