/** Converts between planes, one for each channel, and interleaved frames. */
#ifndef PP_CORE_TRANSPOSE_H
#define PP_CORE_TRANSPOSE_H

#include <string.h>

#include "core/config.h"
#include "pulsepool/types.h"

/** The buffer of frames needs this many spare bytes at its end, which may be read or
 *  overwritten. */
enum { PP_TRANSPOSE_SLACK = 16 };

typedef struct pp_planes {
    const void *pointers; /**< an array of `channels` pointers, of the caller's own type; or NULL */
    char *base; /**< if that is NULL, the first plane; the others are `step` bytes apart */
    ptrdiff_t step;
    size_t channels, cell_bytes;
    size_t first, cells; /**< the range of cells to convert, in each plane */
    pp_isa isa;
} pp_planes;

/** By memcpy, since the caller's array may be of `float *` or any other pointer type. */
static inline char *pp_plane_pointer(const void *pointers, size_t channel) {
    char *plane;
    memcpy(&plane, (const char *)pointers + channel * sizeof plane, sizeof plane);
    return plane;
}

/** Interleaves `cells` of each of two planes into `frames`, or does the reverse. */
typedef void pp_stereo_kernel(char *frames, char *left, char *right, size_t cells);

/** For cells of 1, 2, 4 and 8 bytes. */
typedef struct pp_stereo_kernels {
    pp_stereo_kernel *interleave[4], *deinterleave[4];
} pp_stereo_kernels;

PP_DECLARE_TABLES(pp_stereo_kernels);

void pp_interleave(char *frames, const pp_planes *planes);
void pp_deinterleave(const pp_planes *planes, const char *frames);

#endif
