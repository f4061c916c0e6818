/** Between planes, one for each channel, and interleaved frames. */
#ifndef PP_CORE_TRANSPOSE_H
#define PP_CORE_TRANSPOSE_H

#include <string.h>

#include "core/config.h"
#include "pulsepool/types.h"

/** Bytes past the interleaved frames that must be there to be read or overwritten. */
enum { PP_TRANSPOSE_SLACK = 16 };

typedef struct pp_planes {
    const void *pointers; /**< an array of `channels` pointers, of the caller's own type; or NULL */
    char *base;           /**< then the first plane, which the others follow `step` bytes apart */
    ptrdiff_t step;
    size_t channels, cell_bytes;
    size_t first, cells; /**< which cells of each plane */
    pp_isa isa;
} pp_planes;

/** The caller's array holds pointers of its own type, so it is not read as one of ours. */
static inline char *pp_plane_pointer(const void *pointers, size_t channel) {
    char *plane;
    memcpy(&plane, (const char *)pointers + channel * sizeof plane, sizeof plane);
    return plane;
}

/** Turns `cells` of each of two planes, in one direction or the other. */
typedef void pp_stereo_kernel(char *frames, char *left, char *right, size_t cells);

/** For cells of 1, 2, 4 and 8 bytes. */
typedef struct pp_stereo_kernels {
    pp_stereo_kernel *interleave[4], *deinterleave[4];
} pp_stereo_kernels;

PP_DECLARE_TABLES(pp_stereo_kernels);

void pp_interleave(char *frames, const pp_planes *planes);
void pp_deinterleave(const pp_planes *planes, const char *frames);

#endif
