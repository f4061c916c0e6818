/* Holds the library to the oracle on one example. A trial is several runs, each with a plan made
 * another way and a stream driven another way, that must all give the same bits at the right time.
 */
#ifndef TESTS_ORACLE_TRIAL_H
#define TESTS_ORACLE_TRIAL_H

#include "oracle/dice.h"
#include "oracle/oracle.h"

struct verdict {
    int64_t cells;       /* in the result */
    int64_t bound_cells; /* those for which the oracle rules some values out */
    char fault[1024];    /* what went wrong */
    char run[256];       /* and in which run */
};

void force_planner(pp_builder *builder, struct forcing forcing);

/* A parallel-for that goes backwards, which shows if a stripe leans on the one before it. */
pp_parallel_for run_backwards;

/* At least one run on each instruction set that this machine has. */
bool trial_passes(const struct example *example, struct dice *dice, struct verdict *verdict);

/* Likewise, against a result that the caller has worked out. */
bool trial_matches(const struct example *example, const struct series *expected, struct dice *dice,
                   struct verdict *verdict);

#endif
