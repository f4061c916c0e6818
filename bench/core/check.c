#include "core/check.h"

#include "core/support.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough to see several outputs and, unless it is long, the whole window go by. */
static size_t compared_pulses(const job *j) {
    size_t frames = larger(smaller(axis_span(j->axes), 4096), 2 * j->axes[0].stride);
    return larger(divide_up(frames, job_pulse(j)), 2);
}

size_t transcript_pulses(const job *j) {
    return job_warm_up_pulses(j) + compared_pulses(j);
}

transcript transcript_record(const job *j, signal_pulses *signal, const contender *fresh) {
    size_t out_bytes = job_out_bytes(j);
    transcript t = {.pulses = compared_pulses(j), .planar = fresh->planar};
    t.frames = allocate(t.pulses * sizeof *t.frames);
    t.cells = allocate(t.pulses * out_bytes);
    const char *in = signal_data(signal, j, fresh->planar);
    for (size_t left = job_warm_up_pulses(j); left; left--, in += signal->pulse_bytes)
        fresh->push(fresh->state, in, t.cells);
    for (size_t p = 0; p < t.pulses; p++, in += signal->pulse_bytes)
        t.frames[p] = fresh->push(fresh->state, in, t.cells + p * out_bytes);
    return t;
}

void transcript_destroy(transcript *t) {
    free(t->frames);
    free(t->cells);
}

/* A max is exact. A peer's integer mean may round another way, and its float mean may drift, as a
 * running sum does: by a thousandth of the largest result, or a few steps among denormals. */
static double tolerance(const job *j, const transcript *ours) {
    if (j->op == PP_POOL_MAX) return 0;
    if (j->dtype != PP_F32 && j->dtype != PP_F64) return 1;
    double largest = 0;
    for (size_t i = 0; i < ours->pulses * job_room(j) * job_out_cells(j); i++)
        largest = fmax(largest, fabs(cell_value(j->dtype, ours->cells, i)));
    return largest / 1000 + 4 * (j->dtype == PP_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

void transcript_compare(const job *j, const transcript *ours, const transcript *theirs,
                        const char *who) {
    char label[JOB_TEXT];
    job_label(j, label);
    double allowed = tolerance(j, ours);
    size_t out_bytes = job_out_bytes(j), channels = axis_windows(&j->axes[j->rank]);
    size_t frame_rows = job_out_cells(j) / channels, room_rows = job_room(j) * frame_rows;
    for (size_t p = 0; p < ours->pulses; p++) {
        if (ours->frames[p] != theirs->frames[p])
            fail("%s %s: %s gives %zu frames where we give %zu", j->name, label, who,
                 theirs->frames[p], ours->frames[p]);
        const char *our_cells = ours->cells + p * out_bytes;
        const char *their_cells = theirs->cells + p * out_bytes;
        if (ours->planar == theirs->planar && !memcmp(our_cells, their_cells, out_bytes)) continue;
        for (size_t row = 0; row < ours->frames[p] * frame_rows; row++) {
            for (size_t channel = 0; channel < channels; channel++) {
                size_t dense = row * channels + channel, planar = channel * room_rows + row;
                double our = cell_value(j->dtype, our_cells, ours->planar ? planar : dense);
                double their = cell_value(j->dtype, their_cells, theirs->planar ? planar : dense);
                if (!(fabs(our - their) <= allowed))
                    fail("%s %s: %s gives %.9g where we give %.9g, in cell %zu of pulse %zu",
                         j->name, label, who, their, our, dense, job_warm_up_pulses(j) + p);
            }
        }
    }
}
