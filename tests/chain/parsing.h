/* What the tests of chain text share. */
#ifndef TESTS_CHAIN_PARSING_H
#define TESTS_CHAIN_PARSING_H

#include "pulsepool/pulsepool.h"
#include "support/suite.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { MOST_CELLS = 16 };

/* A chain, and the cells that it makes of 3, -1, 4, 1, -5, 9 as f64 scalars at 1 kHz. */
typedef struct worked_chain {
    const char *chain;
    size_t cell_count;
    double cells[MOST_CELLS];
} worked_chain;

/* Stereo f32 at 48 kHz. */
extern const pp_input stereo;

/* Each fails the test if the chain is not accepted, or not refused. */
pp_plan *accepted(const char *chain, const pp_input *input);
pp_error refused(const char *chain, const pp_input *input);

/* The facts of the chain's output. */
pp_facts output_of(const char *chain, const pp_input *input);

/* Pushes and flushes a signal. `out` has room for MOST_CELLS; returns the cells written. */
size_t run_chain(const char *chain, const pp_input *input, const void *in, size_t frames,
                 void *out);

void check_worked_chain(const worked_chain *worked);

/* The number that `param x=TEXT` declares. */
double number_of(const char *text);

/* `head`, `count` copies of `middle`, and `tail`, on the heap. */
char *repeated(const char *head, const char *middle, size_t count, const char *tail);

#endif
