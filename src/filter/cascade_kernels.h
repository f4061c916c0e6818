/** The kernels of the recursive filters: biquads in series, with a cell in each lane.
 *
 *  They use direct form I, in which an output waits for the one before it through only a product
 *  and a difference. One biquad's last outputs are the next one's last inputs, so they are kept
 *  once. */
#ifndef PP_FILTER_CASCADE_KERNELS_H
#define PP_FILTER_CASCADE_KERNELS_H

#include <stddef.h>

#include "core/config.h"

enum { PP_MOST_BIQUADS = 3 };

/** Divided by a0. */
typedef struct pp_biquad {
    double b0, b1, b2, a1, a2;
} pp_biquad;

typedef struct pp_cascade_run {
    char *dst;
    const char *src; /**< it does not overlap `dst` */
    size_t frames, frame_cells;
    const pp_biquad *biquads;
    /** Planes of `frame_cells`: the last input and the one before, and then each biquad's last
     *  output and the one before. */
    double *state;
} pp_cascade_run;

/** Filters whole vectors of cells, from `cell` on, and returns the first cell that it left. */
typedef size_t pp_cascade_kernel(const pp_cascade_run *run, size_t cell);

typedef struct pp_cascade_kernels {
    size_t lanes;
    pp_cascade_kernel *f32[PP_MOST_BIQUADS], *f64[PP_MOST_BIQUADS]; /**< for one biquad, two... */
} pp_cascade_kernels;

PP_DECLARE_TABLES(pp_cascade_kernels);

#endif
