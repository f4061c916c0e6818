/* Quantiles and spreads of a list of taps, for pool.c. */
#ifndef TESTS_ORACLE_STATISTICS_H
#define TESTS_ORACLE_STATISTICS_H

#include "oracle/oracle.h"

/* It reorders the taps. */
cell oracle_quantile(pp_dtype dtype, cell *taps, int64_t count, double q);

range oracle_spread(pp_dtype dtype, const cell *taps, int64_t count, int64_t ddof, bool takes_root);

/* A sum that keeps what each addition rounds off, so its error does not grow with its length. */
typedef struct careful_sum {
    double total, lost;
} careful_sum;

static inline void add_carefully(careful_sum *sum, double term) {
    double total = sum->total + term, taken = total - sum->total;
    sum->lost += (sum->total - (total - taken)) + (term - taken);
    sum->total = total;
}

#endif
