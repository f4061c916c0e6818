/** Transposes squares of cells in 16-byte vectors, which every x86-64 and AArch64 has. */
#include "core/transpose.h"

#include <string.h>

#include "core/compiler.h"
#include "core/config.h"

PP_INLINE char *plane_of(const pp_planes *planes, size_t channel, size_t cell_bytes) {
    if (!planes->pointers)
        return planes->base + (ptrdiff_t)channel * planes->step + planes->first * cell_bytes;
    return pp_plane_pointer(planes->pointers, channel) + planes->first * cell_bytes;
}

PP_INLINE void transpose_cells(const pp_planes *planes, char *frames, size_t cell_bytes,
                               bool interleaves) {
    const size_t step = planes->channels * cell_bytes;
    for (size_t channel = 0; channel < planes->channels; channel++, frames += cell_bytes) {
        char *plane = plane_of(planes, channel, cell_bytes);
        for (size_t i = 0; i < planes->cells; i++) {
            memcpy(interleaves ? frames + i * step : plane + i * cell_bytes,
                   interleaves ? plane + i * cell_bytes : frames + i * step, cell_bytes);
        }
    }
}

#if PP_WITH_X86 && defined(__SSE2__)
#include <emmintrin.h>
#define HAS_VECTORS 1
typedef __m128i vector;
#define zip(half, bits, a, b) _mm_unpack##half##_epi##bits(a, b)
#elif PP_WITH_NEON
#include <arm_neon.h>
#define HAS_VECTORS 1
typedef uint8x16_t vector;
#define zip_lo(bits) vzip1q_u##bits
#define zip_hi(bits) vzip2q_u##bits
#define zip(half, bits, a, b) (vector) zip_##half(bits)((lanes_##bits)(a), (lanes_##bits)(b))
typedef uint8x16_t lanes_8;
typedef uint16x8_t lanes_16;
typedef uint32x4_t lanes_32;
typedef uint64x2_t lanes_64;
#else
#define HAS_VECTORS 0
#endif

#if HAS_VECTORS
/* The most cells along the side of a square: a vector of bytes. */
enum { MOST_SIDE = sizeof(vector) };

#define zip_cells(half, cell_bytes, a, b)                                                          \
    ((cell_bytes) == 1   ? zip(half, 8, a, b)                                                      \
     : (cell_bytes) == 2 ? zip(half, 16, a, b)                                                     \
     : (cell_bytes) == 4 ? zip(half, 32, a, b)                                                     \
                         : zip(half, 64, a, b))

/* Number the cells across all `count` vectors. One round of zips is a perfect shuffle, which
 * rotates each cell's number left by a bit. So log2(`ways`) rounds interleave `ways` equal runs of
 * cells. */
PP_INLINE void zip_rounds(vector *v, size_t count, size_t cell_bytes, size_t ways) {
    PP_UNROLLED for (size_t round = 0; round < 4; round++) {
        if (ways >> round == 1) return;
        vector next[MOST_SIDE];
        PP_UNROLLED for (size_t i = 0; i < count / 2; i++) {
            next[2 * i] = zip_cells(lo, cell_bytes, v[i], v[count / 2 + i]);
            next[2 * i + 1] = zip_cells(hi, cell_bytes, v[i], v[count / 2 + i]);
        }
        PP_UNROLLED for (size_t i = 0; i < count; i++) v[i] = next[i];
    }
}

/* Transposes `count` channels from `from` on, `side` frames at a time. If there are fewer channels
 * than `side`, either `count` is all of them and several frames share a vector, or each frame's
 * vector runs over into the next frame. The last frame's then runs into PP_TRANSPOSE_SLACK. */
PP_INLINE void transpose_channels(const pp_planes *planes, char *frames, size_t from, size_t count,
                                  size_t cell_bytes, bool interleaves) {
    const size_t side = sizeof(vector) / cell_bytes;
    const size_t frame_bytes = planes->channels * cell_bytes;
    const size_t step = count < side ? sizeof(vector) : frame_bytes;
    const size_t channels_left = planes->channels - from;
    const size_t last = planes->cells - side;
    char *plane[MOST_SIDE];
    PP_UNROLLED for (size_t i = 0; i < count; i++) plane[i] =
        plane_of(planes, from + (i < channels_left ? i : 0), cell_bytes);
    for (size_t at = 0;; at = at + side < last ? at + side : last) {
        char *square = frames + at * frame_bytes + from * cell_bytes;
        vector v[MOST_SIDE];
        PP_UNROLLED for (size_t i = 0; i < count; i++) memcpy(
            &v[i], interleaves ? plane[i] + at * cell_bytes : square + i * step, sizeof(vector));
        zip_rounds(v, count, cell_bytes, interleaves ? count : side);
        PP_UNROLLED for (size_t i = 0; i < count; i++) {
            if (interleaves) memcpy(square + i * step, &v[i], sizeof(vector));
            if (!interleaves && i < channels_left)
                memcpy(plane[i] + at * cell_bytes, &v[i], sizeof(vector));
        }
        if (at == last) return;
    }
}
#endif

PP_INLINE void transpose(const pp_planes *planes, char *frames, size_t cell_bytes,
                         bool interleaves) {
#if HAS_VECTORS
    const size_t side = sizeof(vector) / cell_bytes;
    const size_t channels = planes->channels;
    if (planes->cells >= side) {
        if (channels == 4 && side > 4) {
            transpose_channels(planes, frames, 0, 4, cell_bytes, interleaves);
        } else {
            for (size_t from = 0; from < channels; from += side) {
                transpose_channels(planes, frames,
                                   from && from + side > channels ? channels - side : from, side,
                                   cell_bytes, interleaves);
            }
        }
        return;
    }
#endif
    transpose_cells(planes, frames, cell_bytes, interleaves);
}

PP_INLINE void transpose_any(pp_planes planes, char *frames, bool interleaves) {
    switch (planes.cell_bytes) {
    case 1: transpose(&planes, frames, 1, interleaves); break;
    case 2: transpose(&planes, frames, 2, interleaves); break;
    case 4: transpose(&planes, frames, 4, interleaves); break;
    default: transpose(&planes, frames, 8, interleaves);
    }
}

static PP_NOINLINE void interleave_any(char *frames, const pp_planes *planes) {
    transpose_any(*planes, frames, true);
}

static PP_NOINLINE void deinterleave_any(const pp_planes *planes, char *frames) {
    transpose_any(*planes, frames, false);
}

/* Stereo is the usual case, so it has kernels in the widest vectors of each instruction set. */
PP_INLINE void transpose_stereo(pp_stereo_kernel *const kernels[4], const pp_planes *planes,
                                char *frames) {
    const size_t cell_bytes = planes->cell_bytes;
    kernels[cell_bytes == 8 ? 3 : cell_bytes / 2](frames, plane_of(planes, 0, cell_bytes),
                                                  plane_of(planes, 1, cell_bytes), planes->cells);
}

void pp_interleave(char *frames, const pp_planes *planes) {
    if (HAS_VECTORS && planes->channels == 2) {
        transpose_stereo(PP_TABLE_FOR(pp_stereo_kernels, planes->isa)->interleave, planes, frames);
    } else {
        interleave_any(frames, planes);
    }
}

void pp_deinterleave(const pp_planes *planes, const char *frames) {
    if (HAS_VECTORS && planes->channels == 2) {
        transpose_stereo(PP_TABLE_FOR(pp_stereo_kernels, planes->isa)->deinterleave, planes,
                         (char *)frames);
    } else {
        deinterleave_any(planes, (char *)frames);
    }
}
