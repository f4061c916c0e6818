/* A job: one pool or chain, the frames that it runs on, and the size of a push. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "pulsepool/pulsepool.h"

enum { JOB_AXES = 4, JOB_TEXT = 320 };

typedef struct job_axis {
    size_t size; /* on the time axis, the frames in a pulse */
    size_t kernel, stride, dilation;
    size_t pad; /* before and after alike */
} job_axis;

typedef struct job {
    char name[24];
    pp_dtype dtype;
    pp_pool_op op; /* max or avg; min and sum run on the same kernels */
    int rank;      /* of a frame; `axes` has time first */
    job_axis axes[JOB_AXES];
    bool planar;           /* we are handed a buffer per channel */
    bool either_layout;    /* a peer may take whichever layout suits it */
    bool denormal;         /* the signal is scaled below the least normal float */
    const char *chain;     /* or recipe:NAME; replaces the pool, whose time axis is its memory */
    size_t out_cells;      /* of a chain whose frames come out as so many f32 cells; else 0 */
    size_t bands;          /* of a log-mel chain, whose time axis is the stft's window */
    double rate;           /* 0 if the chain needs none */
    const char *recording; /* the file of frames to run on; NULL for audio */
    double target;         /* the least ratio over the fastest peer that we aim for */
} job;

/* Turns each kernel, stride and dilation of 0 into 1. */
job job_with_defaults(job j);

size_t axis_span(const job_axis *axis);
size_t axis_windows(const job_axis *axis); /* of a frame axis */
bool axis_is_pooled(const job_axis *axis);
bool job_pools_frames(const job *j);

size_t job_pulse(const job *j);
size_t job_channels(const job *j); /* the last frame axis */
size_t job_planes(const job *j);   /* as we are handed it */
size_t job_in_cells(const job *j); /* in a frame */
size_t job_out_cells(const job *j);
pp_dtype job_out_dtype(const job *j);
size_t job_room(const job *j);     /* the most frames that a pulse gives */
size_t job_in_bytes(const job *j); /* in a pulse */
size_t job_out_bytes(const job *j);
size_t job_taps(const job *j);

/* A stream gives an output after this many frames, and then after every stride. */
size_t job_first_wait(const job *j);

/* Pulses after which every window is full of signal, however a contender treats the start. */
size_t job_warm_up_pulses(const job *j);

void job_chain(const job *j, char text[JOB_TEXT]);

/* As "f32 [2] planar pulse=64 max k=240". */
void job_label(const job *j, char text[JOB_TEXT]);

#endif
