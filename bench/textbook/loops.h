/* The loops that a programmer writes from a textbook. Like us, they learn their sizes at run time.
 * Unlike us, they may lose a NaN, and their running sums drift. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "core/history.h"

/* Each method comes in the loop orders that a tuner would try. */
typedef enum time_loop {
    DIRECT_BY_PULSE, /* a tap at a time over the whole pulse; stride 1 */
    DIRECT_BY_FRAME, /* a tap at a time over one frame */
    DIRECT_BY_RING,  /* likewise, from a ring of frames */
    DIRECT_BY_CELL,  /* a window at a time, in a register */
    RUNNING_BY_FRAME,
    RUNNING_BY_CELL, /* the sum in a register; no dilation */
    DEQUE_BY_CELL,
    TIME_LOOP_COUNT
} time_loop;

typedef struct time_pass {
    size_t cells, pulse, kernel, stride, dilation;
    double scale;     /* of a mean */
    bool keep_totals; /* integer sums go on to the frame axes, and are not divided here */
    history recent;
    size_t wait;       /* frames until the next output */
    size_t at, length; /* the ring's place and size, in frames; a deque's size, a power of 2 */
    size_t phase;      /* which of the `dilation` interleaved streams the next frame is in */
    uint32_t now;      /* frames so far */
    void *ring, *totals;
    uint32_t *ends; /* the head and the tail of each deque */
} time_pass;

/* One operation on one type. */
typedef struct loops {
    size_t total_bytes;
    size_t (*time[TIME_LOOP_COUNT])(void *pass, const void *in, void *out); /* NULL if unfit */
    /* Pools totals along the middle axis of [outer][axis][inner]. */
    void (*frame_axis)(const job_axis *axis, size_t outer, size_t inner, const void *in, void *out);
    void (*finish)(const void *totals, size_t count, double scale, void *out);
} loops;

const loops *loops_for(pp_dtype dtype, pp_pool_op op);

#endif
