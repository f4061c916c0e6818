/** Squares of cells are turned in 16-byte vectors, which every x86-64 and AArch64 has. */
#include "core/transpose.h"

#include <string.h>

#include "core/compiler.h"
#include "core/config.h"

PP_INLINE char *plane_of(const pp_planes *planes, size_t channel, size_t cell_bytes) {
    if (!planes->pointers)
        return planes->base + (ptrdiff_t)channel * planes->step + planes->first * cell_bytes;
    return pp_plane_pointer(planes->pointers, channel) + planes->first * cell_bytes;
}

PP_INLINE void turn_cells(const pp_planes *planes, char *frames, size_t cell, bool interleaves) {
    const size_t step = planes->channels * cell;
    for (size_t channel = 0; channel < planes->channels; channel++, frames += cell) {
        char *plane = plane_of(planes, channel, cell);
        for (size_t i = 0; i < planes->cells; i++) {
            memcpy(interleaves ? frames + i * step : plane + i * cell,
                   interleaves ? plane + i * cell : frames + i * step, cell);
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
#define zip_cells(half, cell, a, b)                                                                \
    ((cell) == 1   ? zip(half, 8, a, b)                                                            \
     : (cell) == 2 ? zip(half, 16, a, b)                                                           \
     : (cell) == 4 ? zip(half, 32, a, b)                                                           \
                   : zip(half, 64, a, b))

/* A perfect shuffle of all the cells turns their index by one bit; `ways` has the bits to turn. */
PP_INLINE void shuffle(vector *v, size_t count, size_t cell, size_t ways) {
    PP_UNROLLED for (size_t round = 0; round < 4; round++) {
        if (ways >> round == 1) return;
        vector next[16];
        PP_UNROLLED for (size_t i = 0; i < count / 2; i++) {
            next[2 * i] = zip_cells(lo, cell, v[i], v[count / 2 + i]);
            next[2 * i + 1] = zip_cells(hi, cell, v[i], v[count / 2 + i]);
        }
        PP_UNROLLED for (size_t i = 0; i < count; i++) v[i] = next[i];
    }
}

/* `count` channels from `from` on. With fewer channels than a vector has cells, either `count` is
 * all of them and frames share a vector, or a frame's vector spills into the next frame. */
PP_INLINE void turn_group(const pp_planes *planes, char *frames, size_t from, size_t count,
                          size_t cell, bool interleaves) {
    const size_t side = sizeof(vector) / cell;
    const size_t frame_bytes = planes->channels * cell;
    const size_t step = count < side ? sizeof(vector) : frame_bytes;
    const size_t real = planes->channels - from;
    const size_t last = planes->cells - side;
    char *plane[16];
    PP_UNROLLED for (size_t i = 0; i < count; i++) plane[i] =
        plane_of(planes, from + (i < real ? i : 0), cell);
    for (size_t at = 0;; at = at + side < last ? at + side : last) {
        char *square = frames + at * frame_bytes + from * cell;
        vector v[16];
        PP_UNROLLED for (size_t i = 0; i < count; i++)
            memcpy(&v[i], interleaves ? plane[i] + at * cell : square + i * step, sizeof(vector));
        shuffle(v, count, cell, interleaves ? count : side);
        PP_UNROLLED for (size_t i = 0; i < count; i++) {
            if (interleaves) memcpy(square + i * step, &v[i], sizeof(vector));
            if (!interleaves && i < real) memcpy(plane[i] + at * cell, &v[i], sizeof(vector));
        }
        if (at == last) return;
    }
}
#endif

PP_INLINE void turn(const pp_planes *planes, char *frames, size_t cell, bool interleaves) {
#if HAS_VECTORS
    const size_t side = sizeof(vector) / cell;
    const size_t channels = planes->channels;
    if (planes->cells >= side) {
        if (channels == 4 && side > 4) {
            turn_group(planes, frames, 0, 4, cell, interleaves);
        } else {
            for (size_t from = 0; from < channels; from += side) {
                turn_group(planes, frames, from && from + side > channels ? channels - side : from,
                           side, cell, interleaves);
            }
        }
        return;
    }
#endif
    turn_cells(planes, frames, cell, interleaves);
}

PP_INLINE void turn_any(pp_planes planes, char *frames, bool interleaves) {
    switch (planes.cell_bytes) {
    case 1: turn(&planes, frames, 1, interleaves); break;
    case 2: turn(&planes, frames, 2, interleaves); break;
    case 4: turn(&planes, frames, 4, interleaves); break;
    default: turn(&planes, frames, 8, interleaves);
    }
}

static PP_NOINLINE void interleave_any(char *frames, const pp_planes *planes) {
    turn_any(*planes, frames, true);
}

static PP_NOINLINE void deinterleave_any(const pp_planes *planes, char *frames) {
    turn_any(*planes, frames, false);
}

/* Stereo is the usual case, and quick enough to gain from the widest vectors. */
PP_INLINE void turn_stereo(pp_stereo_kernel *const kernels[4], const pp_planes *planes,
                           char *frames) {
    const size_t cell = planes->cell_bytes;
    kernels[cell == 8 ? 3 : cell / 2](frames, plane_of(planes, 0, cell), plane_of(planes, 1, cell),
                                      planes->cells);
}

void pp_interleave(char *frames, const pp_planes *planes) {
    if (HAS_VECTORS && planes->channels == 2) {
        turn_stereo(PP_TABLE_FOR(pp_stereo_kernels, planes->isa)->interleave, planes, frames);
    } else {
        interleave_any(frames, planes);
    }
}

void pp_deinterleave(const pp_planes *planes, const char *frames) {
    if (HAS_VECTORS && planes->channels == 2) {
        turn_stereo(PP_TABLE_FOR(pp_stereo_kernels, planes->isa)->deinterleave, planes,
                    (char *)frames);
    } else {
        deinterleave_any(planes, (char *)frames);
    }
}
