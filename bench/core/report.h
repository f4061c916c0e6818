/* Results as text on standard output and, if `records` is not NULL, as a line of JSON each. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "core/contest.h"

#include <stdio.h>

/* The job alone, for the peers that are run from Python. */
void record_job(FILE *records, const char *part, const job *j);

void record_outcome(FILE *records, const char *part, const outcome *o);
void print_outcome(const outcome *o);

/* Prints the `shown` worst cells and a summary. Sorts `cells`. */
void print_sweep(outcome *cells, size_t count, size_t shown);

void report_growth(FILE *records, const job *longer, double growth);

#endif
