/* Checks and times each kernel by itself, in the manner of dav1d's checkasm.
 *
 * A trial is a function that draws some sizes, asks for buffers, and calls one kernel. The harness
 * runs it on plain C and then on each other instruction set, with the same dice, and compares the
 * buffers that the runs leave. So what a trial draws must not depend on the instruction set. */
#ifndef TESTS_KERNELS_HARNESS_H
#define TESTS_KERNELS_HARNESS_H

#include "core/config.h"
#include "core/dtype.h"
#include "oracle/dice.h"
#include "oracle/printf_like.h"

/* Returns false if `isa` has no such kernel, or none for the sizes that were drawn. */
typedef bool kernel_trial(pp_isa isa, const void *subject);

/* Holds every other instruction set against plain C. The rest of the arguments make the name. */
void check_against_c(kernel_trial *trial, const void *subject, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Holds every instruction set against the trial's own code, which it runs when given REFERENCE. */
void check_against_reference(kernel_trial *trial, const void *subject, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define REFERENCE PP_ISA_BEST

/* ---- Inside a trial ---- */

/* Goes around the call of the kernel. A check makes it once, and a benchmark many times. */
#define CALL(call)                                                                                 \
    for (start_calls(); wants_call();)                                                             \
    call
void start_calls(void);
bool wants_call(void);

struct dice *trial_dice(void);
bool is_benchmark(void);

/* From `low` to `high`, favouring small sizes and powers of two. A benchmark gets `usual`. */
size_t draw(size_t low, size_t high, size_t usual);

/* A length from 1 to `high`. A benchmark gets its --cells. */
size_t draw_cells(size_t high);

/* True in so many trials of 100, and never in a benchmark. */
bool sometimes(int percent);

/* Buffers last until the trial returns. Each lies against a page that faults, or between guard
 * bytes, and is aligned only to its cells. Inputs and outputs are both compared afterwards: an
 * input starts as random cells, and an output as a fixed pattern. */
void *input(pp_dtype dtype, size_t cells);
void *output(pp_dtype dtype, size_t cells);

/* A guarded buffer that is not compared, for state whose layout depends on the instruction set. */
void *uncompared(size_t bytes, size_t alignment);

/* Any NaN equals any other. After this call, -0 also equals +0, as max and min may give either. */
void allow_either_zero(void);

/* ---- For main ---- */

struct options {
    uint64_t seed;
    int trials;          /* of each kernel on each instruction set */
    const char *pattern; /* a glob that picks kernels by name */
    bool benchmarks;
    size_t benchmark_cells;
};

void start_checks(const struct options *chosen);

/* Prints the totals. True if some kernels ran, and none failed. */
bool finish_checks(void);

/* The families, one to a file. */
void check_argmax(void);
void check_fused(void);
void check_logarithms(void);
void check_pixels(void);
void check_pointwise(void);
void check_pool(void);
void check_powers(void);
void check_selection(void);
void check_shuffle(void);
void check_statistics(void);
void check_stereo(void);
void check_widening(void);

#endif
