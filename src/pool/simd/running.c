/** The running sums of integers, as loops for the compiler to vectorise. The build compiles
 *  this once for each instruction set, with PP_ISA naming it. */
#include "core/compiler.h"
#include "pool/kernels.h"

#define RUNNING(name, lane, cell)                                                                  \
    PP_INLINE void name##_loop(lane *restrict dst, const cell *restrict src, lane *restrict sums,  \
                               cell *restrict ring, size_t cells) {                                \
        for (size_t i = 0; i < cells; i++) {                                                       \
            sums[i] = (lane)(sums[i] - ring[i] + src[i]);                                          \
            ring[i] = src[i];                                                                      \
            if (dst) dst[i] = sums[i];                                                             \
        }                                                                                          \
    }                                                                                              \
    static void name(void *dst, const void *src, void *sums, void *ring, size_t cells) {           \
        name##_loop(dst, src, sums, ring, cells);                                                  \
    }

// NOLINTBEGIN(bugprone-signed-char-misuse)
#if PP_WITH_U8
RUNNING(running_i16_u8, int16_t, uint8_t)
RUNNING(running_i32_u8, int32_t, uint8_t)
#endif
#if PP_WITH_I8
RUNNING(running_i16_i8, int16_t, int8_t)
RUNNING(running_i32_i8, int32_t, int8_t)
#endif
#if PP_WITH_U16
RUNNING(running_i32_u16, int32_t, uint16_t)
#endif
#if PP_WITH_I16
RUNNING(running_i32_i16, int32_t, int16_t)
#endif
// NOLINTEND(bugprone-signed-char-misuse)

// clang-format off
const pp_running_kernels PP_PASTE(pp_running_kernels, PP_ISA) = {
    .i16[0] = NULL,
#if PP_WITH_U8
    .i16[PP_U8] = running_i16_u8,  .i32[PP_U8] = running_i32_u8,
#endif
#if PP_WITH_I8
    .i16[PP_I8] = running_i16_i8,  .i32[PP_I8] = running_i32_i8,
#endif
#if PP_WITH_U16
    .i32[PP_U16] = running_i32_u16,
#endif
#if PP_WITH_I16
    .i32[PP_I16] = running_i32_i16,
#endif
};
// clang-format on
