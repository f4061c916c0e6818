/* What a test program gives to the shared main. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdlib.h>

Suite *test_suite(void);

/* The share of its usual cases that a long test tries: PULSEPOOL_TEST_SCALE, or 1. */
static inline double test_scale(void) {
    const char *scale = getenv("PULSEPOOL_TEST_SCALE");
    return scale ? strtod(scale, NULL) : 1;
}

#endif
