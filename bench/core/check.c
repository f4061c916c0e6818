#include "core/check.h"

#include "core/clock.h"
#include "core/support.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Enough to see several outputs and, unless it is long, the whole window go by. A chain such as the
 * limiter acts only on loud passages, so it gets a second or two. */
static size_t compared_pulses(const job *j) {
    size_t frames = larger(smaller(axis_span(j->axes), 4096), 2 * j->axes[0].stride);
    if (j->chain || j->bands) frames = j->rank == 1 ? 65536 : 8;
    return larger(divide_up(frames, job_pulse(j)), 2);
}

size_t transcript_pulses(const job *j) {
    return job_warm_up_pulses(j) + compared_pulses(j);
}

transcript transcript_record(const job *j, signal_pulses *signal, const contender *fresh,
                             double patience_ns) {
    size_t out_bytes = job_out_bytes(j), warm_up = job_warm_up_pulses(j);
    transcript t = {.pulses = compared_pulses(j), .planes = fresh->planes};
    t.frames = allocate(t.pulses * sizeof *t.frames);
    t.cells = allocate(t.pulses * out_bytes);
    const char *in = signal_data(signal, j, fresh->planes);
    double start = now_ns();
    for (size_t p = 0; p < warm_up + t.pulses && !t.abandoned; p++, in += signal->pulse_bytes) {
        size_t slot = p < warm_up ? 0 : p - warm_up;
        t.frames[slot] = fresh->push(fresh->state, in, t.cells + slot * out_bytes);
        if (p >= 64 && p % 64) continue; /* the clock costs more than a short pulse */
        t.elapsed_ns = now_ns() - start;
        t.abandoned = t.elapsed_ns > patience_ns;
    }
    return t;
}

void transcript_destroy(transcript *t) {
    free(t->frames);
    free(t->cells);
}

/* A max is exact. A peer's integer mean may round another way, and its float mean may drift, as a
 * running sum does: by a thousandth of the largest result, or a few steps among denormals.
 * Decibels differ most in a spectrum's quietest bands, where an f32 FFT's error shows. */
static double tolerance(const job *j, const transcript *ours) {
    if (j->bands) return 0.1;
    if (j->op == PP_POOL_MAX) return 0;
    if (job_out_dtype(j) != PP_F32 && job_out_dtype(j) != PP_F64) return 1;
    double largest = 0;
    for (size_t i = 0; i < ours->pulses * job_room(j) * job_out_cells(j); i++)
        largest = fmax(largest, fabs(cell_value(job_out_dtype(j), ours->cells, i)));
    return largest / 1000 + 4 * (job_out_dtype(j) == PP_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

static size_t cell_index(size_t planes, size_t rows, size_t channels, size_t row, size_t channel) {
    size_t width = channels / planes;
    return (channel / width * rows + row) * width + channel % width;
}

void transcript_compare(const job *j, const transcript *ours, const transcript *theirs,
                        const char *who) {
    char label[JOB_TEXT];
    job_label(j, label);
    double allowed = tolerance(j, ours);
    size_t out_bytes = job_out_bytes(j),
           channels = j->out_cells ? 1 : axis_windows(&j->axes[j->rank]);
    size_t frame_rows = job_out_cells(j) / channels, room_rows = job_room(j) * frame_rows;
    for (size_t p = 0; p < ours->pulses; p++) {
        if (ours->frames[p] != theirs->frames[p])
            fail("%s %s: %s gives %zu frames where we give %zu", j->name, label, who,
                 theirs->frames[p], ours->frames[p]);
        const char *our_cells = ours->cells + p * out_bytes;
        const char *their_cells = theirs->cells + p * out_bytes;
        if (ours->planes == theirs->planes && !memcmp(our_cells, their_cells, out_bytes)) continue;
        for (size_t row = 0; row < ours->frames[p] * frame_rows; row++) {
            for (size_t channel = 0; channel < channels; channel++) {
                double our =
                    cell_value(job_out_dtype(j), our_cells,
                               cell_index(ours->planes, room_rows, channels, row, channel));
                double their =
                    cell_value(job_out_dtype(j), their_cells,
                               cell_index(theirs->planes, room_rows, channels, row, channel));
                if (!(fabs(our - their) <= allowed))
                    fail("%s %s: %s gives %.9g where we give %.9g, in cell %zu of pulse %zu",
                         j->name, label, who, their, our, row * channels + channel,
                         job_warm_up_pulses(j) + p);
            }
        }
    }
}
