/** What Kaldi does to a window's samples before it tapers them. */
#ifndef PP_SPECTRAL_EMPHASIS_H
#define PP_SPECTRAL_EMPHASIS_H

#include <stdbool.h>
#include <stddef.h>

#include "core/config.h"

typedef struct pp_emphasis {
    bool detrends; /**< first their mean is subtracted */
    float factor; /**< then this much of each is subtracted from the next, and the first from itself
                   */
} pp_emphasis;

/** `count` is not 0, and `out` does not overlap `samples`. */
typedef void pp_emphasis_kernel(float *out, const float *samples, size_t count,
                                const pp_emphasis *emphasis);

typedef struct pp_emphasis_kernels {
    pp_emphasis_kernel *emphasise;
} pp_emphasis_kernels;

PP_DECLARE_TABLES(pp_emphasis_kernels);

#endif
