/* Pools as a plug-in's author would write them, with every size a constant. */
#include "core/support.h"
#include "core/whole_jobs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

typedef struct sizes {
    size_t channels, pulse, taps;
} sizes;

/* What each method keeps follows it in memory. */
typedef struct state {
    _Alignas(64) size_t position;
} state;

typedef size_t push_function(void *state, const void *in, void *out);

INLINE float greater(float a, float b) {
    return a > b ? a : b;
}

/* The block follows the frames before it in a buffer, and each result reads all its taps. */
INLINE void direct(state *self, const float *restrict in, float *restrict out, sizes n,
                   bool is_max) {
    float *restrict buffer = (float *)(self + 1);
    const size_t kept = (n.taps - 1) * n.channels, cells = n.pulse * n.channels;
    memcpy(buffer + kept, in, cells * sizeof(float));
    for (size_t i = 0; i < cells; i++) {
        float result = buffer[i];
#pragma GCC unroll 16
        for (size_t tap = 1; tap < n.taps; tap++) {
            const float x = buffer[i + tap * n.channels];
            result = is_max ? greater(result, x) : result + x;
        }
        out[i] = is_max ? result : result * (1.0f / (float)n.taps);
    }
    memmove(buffer, buffer + cells, kept * sizeof(float));
}

/* The sums are in f64, so that they drift slowly. */
INLINE void running_sum(state *self, const float *restrict in, float *restrict out, sizes n) {
    double *restrict sums = (double *)(self + 1);
    float *restrict ring = (float *)(sums + n.channels);
    size_t position = self->position;
    for (size_t t = 0; t < n.pulse; t++, in += n.channels, out += n.channels) {
        float *oldest = ring + position * n.channels;
        INDEPENDENT
        for (size_t c = 0; c < n.channels; c++) {
            sums[c] += (double)in[c] - oldest[c];
            oldest[c] = in[c];
            out[c] = (float)(sums[c] * (1.0 / (double)n.taps));
        }
        position = position + 1 == n.taps ? 0 : position + 1;
    }
    self->position = position;
}

/* A window is a suffix of the block before, and a prefix of this one. The ring has one more frame,
 * which stands for an empty suffix. */
INLINE void van_herk(state *self, const float *restrict in, float *restrict out, sizes n) {
    float *restrict prefix = (float *)(self + 1), *restrict ring = prefix + n.channels;
    size_t position = self->position;
    for (size_t t = 0; t < n.pulse; t++, in += n.channels, out += n.channels) {
        float *slot = ring + position * n.channels;
        INDEPENDENT
        for (size_t c = 0; c < n.channels; c++) {
            prefix[c] = greater(prefix[c], in[c]);
            out[c] = greater(prefix[c], slot[n.channels + c]);
            slot[c] = in[c];
        }
        if (++position < n.taps) continue;
        position = 0;
        for (size_t c = 0; c < n.channels; c++)
            prefix[c] = ring[n.taps * n.channels + c] = -INFINITY;
        for (size_t row = n.taps - 1; row--;) {
            float *suffix = ring + row * n.channels;
            for (size_t c = 0; c < n.channels; c++)
                suffix[c] = greater(suffix[c], suffix[n.channels + c]);
        }
    }
    self->position = position;
}

#define NAME(method, channels, pulse, taps) method##_##channels##_##pulse##_##taps
#define DEFINE(operation, channels, pulse, taps)                                                   \
    static size_t NAME(direct, channels, pulse, taps)(void *self, const void *in, void *out) {     \
        direct(self, in, out, (sizes){channels, pulse, taps}, PP_POOL_##operation == PP_POOL_MAX); \
        return pulse;                                                                              \
    }                                                                                              \
    static size_t NAME(sliding, channels, pulse, taps)(void *self, const void *in, void *out) {    \
        if (PP_POOL_##operation == PP_POOL_MAX)                                                    \
            van_herk(self, in, out, (sizes){channels, pulse, taps});                               \
        else                                                                                       \
            running_sum(self, in, out, (sizes){channels, pulse, taps});                            \
        return pulse;                                                                              \
    }
EACH_SMALL_PUSH(DEFINE)

#define ROW(operation, channels, pulse, taps)                                                      \
    {{channels, pulse, taps},                                                                      \
     {NAME(sliding, channels, pulse, taps), NAME(direct, channels, pulse, taps)}},

static const struct {
    sizes n;
    push_function *ways[2];
} loops[] = {EACH_SMALL_PUSH(ROW)};

static bool create(const job *j, int way, contender *made) {
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        const sizes n = loops[i].n;
        if (n.channels != job_channels(j) || n.pulse != job_pulse(j) || n.taps != j->axes[0].kernel)
            continue;
        const size_t bytes = (n.taps + n.pulse + 2) * n.channels * sizeof(float);
        *made = (contender){allocate(sizeof(state) + bytes), loops[i].ways[way], free, 1, ""};
        append(made->method, sizeof made->method, "%s",
               way                    ? "direct"
               : j->op == PP_POOL_MAX ? "van Herk"
                                      : "running sum");
        return true;
    }
    return false;
}

const peer constant_sizes_peer = {"C, constant sizes", 2, create};
