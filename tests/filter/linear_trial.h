/* Holds a linear stage to exact values, and to the same bits however it is planned and fed.
 * A test draws the chain and works the values out; a failure names its seed and chain. */
#ifndef TESTS_FILTER_LINEAR_TRIAL_H
#define TESTS_FILTER_LINEAR_TRIAL_H

#include "oracle/dice.h"
#include "oracle/printf_like.h"
#include "support/running.h"

typedef struct linear_case {
    int seed;
    struct dice dice;
    pp_input input; /* its length is the signal's */
    size_t frame_cells;
    void *signal;
    char chain[65536];
    bool is_banded; /* some run has worked in bands of rows */
} linear_case;

typedef struct exact_cell {
    long double value, tolerance;
} exact_cell;

/* One of f32 or f64, with scalar frames and no signal yet. `number` is as for seed_of_case. */
linear_case *case_create(int number);
void case_free(linear_case *c);

void case_add_axis(linear_case *c, int64_t cells);
void case_write(linear_case *c, const char *format, ...) PRINTF_LIKE(2, 3);

/* From -1 to 1, with all the bits of a double. */
double case_draw_number(linear_case *c);

/* Gives it `frames` frames of such numbers. */
void case_draw_signal(linear_case *c, int64_t frames);

long double case_cell(const linear_case *c, size_t index);
void case_set_cell(linear_case *c, size_t index, double value);

/* The bound on a sum of its type, relative to the sum of magnitudes. */
long double case_sum_bound(const linear_case *c);

/* Fails the test unless the result is the `count` cells of `exact`, on every instruction set. */
void case_try(linear_case *c, const exact_cell *exact, size_t count);

#endif
