/* Seeded property tests: many random examples of one scope, each put on trial.
 *
 *   PULSEPOOL_TEST_SEED=N    the first example's seed; the next has N + 1. The default is 1.
 *   PULSEPOOL_TEST_CASES=N   examples in each test, in place of its own count
 *   PULSEPOOL_TEST_SCALE=X   or that count times X: 100 for a soak, 0.1 under an emulator */
#ifndef TESTS_SUPPORT_PROPERTY_H
#define TESTS_SUPPORT_PROPERTY_H

#include "oracle/generate.h"
#include "support/suite.h"

struct property {
    const char *name; /* if it ends "by METHOD", some of its plans must pool by that method */
    int cases;
    struct scope scope;
};

/* A Check case for each property, which CK_RUN_CASE picks by its name. Once per program. */
void add_properties(Suite *suite, const struct property *properties, size_t count);

#endif
