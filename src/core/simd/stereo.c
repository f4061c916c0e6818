/** Two planes to interleaved frames and back, as loops for the compiler to vectorise. The build
 *  compiles this once for each instruction set, as PP_ISA. */
#include "core/simd/cells.h"
#include "core/transpose.h"

/* A caller's planes may lie at any address. */
#define MOVE(dst, to, src, from, bytes)                                                            \
    memcpy((dst) + (to) * (bytes), (src) + (from) * (bytes), bytes)

#define STEREO(bytes)                                                                              \
    static void zip_##bytes(char *restrict frames, char *restrict left, char *restrict right,      \
                            size_t cells) {                                                        \
        EACH_CELL(i, cells, bytes, MOVE(frames, 2 * i, left, i, bytes);                            \
                  MOVE(frames, 2 * i + 1, right, i, bytes))                                        \
    }                                                                                              \
    static void unzip_##bytes(char *restrict frames, char *restrict left, char *restrict right,    \
                              size_t cells) {                                                      \
        EACH_CELL(i, cells, bytes, MOVE(left, i, frames, 2 * i, bytes);                            \
                  MOVE(right, i, frames, 2 * i + 1, bytes))                                        \
    }
STEREO(1)
STEREO(2)
STEREO(4)
STEREO(8)

const pp_stereo_kernels PP_PASTE(pp_stereo_kernels, PP_ISA) = {
    {zip_1, zip_2, zip_4, zip_8}, {unzip_1, unzip_2, unzip_4, unzip_8}};
