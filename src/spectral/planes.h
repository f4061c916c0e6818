/** The spectral kernels work on one channel at a time. These part a stream's channels into planes
 *  of f32 cells, `step` cells apart, and put them together again. */
#ifndef PP_SPECTRAL_PLANES_H
#define PP_SPECTRAL_PLANES_H

#include "core/transpose.h"

typedef struct pp_channels {
    size_t count;
    pp_isa isa;
} pp_channels;

static inline pp_planes pp_planes_at(pp_channels channels, const float *first, size_t step,
                                     size_t cells) {
    return (pp_planes){.base = (char *)first,
                       .step = (ptrdiff_t)(step * sizeof(float)),
                       .channels = channels.count,
                       .cell_bytes = sizeof(float),
                       .cells = cells,
                       .isa = channels.isa};
}

/** `rows` lies in a stream's own memory, where a read of PP_TRANSPOSE_SLACK too much is safe. */
static inline void pp_part_channels(pp_channels channels, float *planes, size_t step,
                                    const char *rows, size_t cells) {
    if (channels.count == 1) {
        memcpy(planes, rows, cells * sizeof(float));
        return;
    }
    const pp_planes parted = pp_planes_at(channels, planes, step, cells);
    pp_deinterleave(&parted, rows);
}

/** `rows` may be a caller's buffer, so the last row goes by itself and takes the place of slack. */
static inline void pp_join_channels(pp_channels channels, float *rows, const float *planes,
                                    size_t cells) {
    const pp_planes parted = pp_planes_at(channels, planes, cells, cells - 1);
    pp_interleave((char *)rows, &parted);
    for (size_t channel = 0; channel < channels.count; channel++)
        rows[(cells - 1) * channels.count + channel] = planes[channel * cells + cells - 1];
}

#endif
