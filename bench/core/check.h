/* Holds a peer's output against ours, before either is timed. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "core/contender.h"
#include "core/signal.h"

/* What a contender gives once it is warm, pulse by pulse. */
typedef struct transcript {
    size_t pulses;
    size_t *frames;
    char *cells; /* job_out_bytes for each pulse */
    size_t planes;
    double elapsed_ns;
    bool abandoned;
} transcript;

/* Pulses of signal that a transcript takes, the warm-up included. */
size_t transcript_pulses(const job *j);

/* `fresh` has had no push yet. It is abandoned if it takes longer than `patience_ns`. */
transcript transcript_record(const job *j, signal_pulses *signal, const contender *fresh,
                             double patience_ns);
void transcript_destroy(transcript *t);

/* Ends the program, naming `who` and the first cell, if the two differ. */
void transcript_compare(const job *j, const transcript *ours, const transcript *theirs,
                        const char *who);

#endif
