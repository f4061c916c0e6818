/** Two planes to interleaved frames and back, as loops for the compiler to vectorise. The build
 *  compiles this once for each instruction set, as PP_ISA. */
#include "core/simd/cells.h"
#include "core/transpose.h"

/* By memcpy, since a caller's planes need not be aligned. */
#define MOVE(dst, to, src, from, bytes)                                                            \
    memcpy((dst) + (to) * (bytes), (src) + (from) * (bytes), bytes)

#define STEREO(bytes)                                                                              \
    static void interleave_##bytes(char *restrict frames, char *restrict left,                     \
                                   char *restrict right, size_t cells) {                           \
        EACH_CELL(i, cells, bytes, MOVE(frames, 2 * i, left, i, bytes);                            \
                  MOVE(frames, 2 * i + 1, right, i, bytes))                                        \
    }                                                                                              \
    static void deinterleave_##bytes(char *restrict frames, char *restrict left,                   \
                                     char *restrict right, size_t cells) {                         \
        EACH_CELL(i, cells, bytes, MOVE(left, i, frames, 2 * i, bytes);                            \
                  MOVE(right, i, frames, 2 * i + 1, bytes))                                        \
    }
STEREO(1)
STEREO(2)
STEREO(4)
STEREO(8)

const pp_stereo_kernels PP_PASTE(pp_stereo_kernels, PP_ISA) = {
    .interleave = {interleave_1, interleave_2, interleave_4, interleave_8},
    .deinterleave = {deinterleave_1, deinterleave_2, deinterleave_4, deinterleave_8}};
