/** Frames as hosts hold them. No buffer needs any alignment, or is touched past its frames. */
#ifndef PULSEPOOL_BUFFER_H
#define PULSEPOOL_BUFFER_H

#include "pulsepool/types.h"

typedef enum pp_layout {
    /** `data` is the first cell; frames follow each other, row-major. Interleaved audio. */
    PP_DENSE = 0,
    /** `data` is an array of pointers, as a `float **`: one per cell of the last frame axis (one in
     *  all for scalar frames). Each leads to that channel's cells, dense over the other axes. */
    PP_PLANAR,
    /** `data` is the first cell of the first frame, and `strides` lead to the others. In an
     *  input, a stride of 0 repeats cells; in an output it is refused, as they would overlap. */
    PP_STRIDED
} pp_layout;

typedef struct pp_in_buffer {
    pp_layout layout;
    const void *data;
    ptrdiff_t strides[PP_MAX_AXES]; /**< signed bytes per step, time first; 0 unless PP_STRIDED */
    uint64_t reserved[2];
} pp_in_buffer;

/** As pp_in_buffer, to be written. */
typedef struct pp_out_buffer {
    pp_layout layout;
    void *data;
    ptrdiff_t strides[PP_MAX_AXES];
    uint64_t reserved[2];
} pp_out_buffer;

#endif
