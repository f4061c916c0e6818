/* What a test program gives to the shared main. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

Suite *test_suite(void);

/* The share of its usual cases that a long test tries: PULSEPOOL_TEST_SCALE, or 1. */
static inline double test_scale(void) {
    const char *scale = getenv("PULSEPOOL_TEST_SCALE");
    return scale ? strtod(scale, NULL) : 1;
}

static inline int scaled_cases(int usual) {
    return (int)ceil(usual * test_scale());
}

/* Of a property test's case `number`, from 0. The first has PULSEPOOL_TEST_SEED, or 1. */
static inline uint64_t seed_of_case(int64_t number) {
    const char *seed = getenv("PULSEPOOL_TEST_SEED");
    return (seed ? strtoull(seed, NULL, 10) : 1) + (uint64_t)number;
}

#endif
