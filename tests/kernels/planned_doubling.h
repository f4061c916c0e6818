/* The one place where the kernel checks use the library's planning code. */
#ifndef TESTS_KERNELS_PLANNED_DOUBLING_H
#define TESTS_KERNELS_PLANNED_DOUBLING_H

#include "pool/kernels.h"

struct planned_doubling {
    pp_level levels[64];
    pp_doubling doubling;
    char *state; /* one of the trial's uncompared buffers */
};

/* Plans a window of `taps` rows, and fills its history with `padding`, which has PP_ALIGNMENT
 * bytes. */
void plan_doubling(struct planned_doubling *planned, const pp_accumulator_kernels *kernels,
                   bool sums, const void *padding, size_t taps, size_t row_bytes);

#endif
