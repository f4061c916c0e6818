/* One job, run by us and by every peer that can do it. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "core/contender.h"

enum { MOST_PEERS = 8 };

typedef struct rules {
    pp_isa isa;
    const char *signals; /* the folder of recordings, or NULL */
    const peer *const *peers;
    size_t peer_count;
    double seconds; /* for the interleaved laps; 0 only checks the outputs */
    bool in_full;   /* also time the floor and AVX2, and find our worst pulse */
    bool alone;     /* nothing else runs, not even ourselves on AVX2 */
    bool verbose;   /* print the time of every way that a peer tries */
} rules;

typedef struct score {
    const char *name;
    char method[96];
    double ns_per_pulse;
} score;

typedef struct outcome {
    job task;
    score ours, floor;
    score held;              /* us, held to AVX2; no name unless we ran on a wider set */
    score peers[MOST_PEERS]; /* those that can do the job, fastest first */
    size_t peer_count;
    double worst_over_median;
} outcome;

outcome contest_run(const job *j, const rules *r);

/* Our time on `longer` over our time on `shorter`, from laps that alternate. */
double contest_growth(const job *shorter, const job *longer, const rules *r);

/* The fastest peer's time over ours; 0 if there is no peer. */
double outcome_ratio(const outcome *o);

#endif
