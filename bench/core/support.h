/* The benchmark stops at its first failure, so no caller has an error to handle. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

/* Zeroed, aligned to a cache line, and with a line to spare, as XNNPACK reads past its input. */
__attribute__((returns_nonnull)) void *allocate(size_t bytes);

/* Adds to the string in `text`, which holds `size` bytes. */
__attribute__((format(printf, 3, 4))) void append(char *text, size_t size, const char *format, ...);

/* Sorts `values`. */
double median(double *values, size_t count);

size_t common_divisor(size_t a, size_t b);

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b) {
    return (a + b - 1) / b;
}

#endif
