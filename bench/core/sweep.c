#include "core/sweep.h"

#include "core/support.h"

/* A pulse of fewer cells times the call and not the pool. The upper limits keep a cell quick. */
enum { LEAST_PULSE_CELLS = 8, MOST_PULSE_CELLS = 1 << 17, MOST_WINDOW_CELLS = 1 << 21 };

/* SplitMix64, whose streams from neighbouring seeds are unrelated. */
static size_t below(uint64_t *state, size_t limit) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (size_t)((z ^ z >> 31) % limit);
}

#define PICK(state, ...)                                                                           \
    ((const size_t[]){__VA_ARGS__}[below(state, COUNT_OF(((const size_t[]){__VA_ARGS__})))])

static job_axis draw_time(uint64_t *random) {
    job_axis time = {.stride = 1, .dilation = 1};
    time.size = PICK(random, 1, 2, 3, 4, 8, 16, 32, 64, 100, 128, 256, 441, 480, 1024, 4096);
    time.kernel = PICK(random, 2, 3, 4, 5, 7, 8, 12, 16, 31, 64, 100, 255, 480, 1000, 2048, 4801,
                       19200, 100000);
    if (below(random, 5) < 2)
        time.stride = larger(1, PICK(random, 2, 3, 4, 7, 160, time.kernel, time.kernel,
                                     time.kernel / 2, time.kernel / 4));
    if (below(random, 6) == 0) time.dilation = PICK(random, 2, 3, 4, 16);
    if (below(random, 4) == 0) time.pad = axis_span(&time) / 2;
    return time;
}

static job_axis draw_pooled_axis(uint64_t *random, size_t size) {
    job_axis axis = {.size = size, .dilation = 1};
    axis.kernel = PICK(random, 2, 2, 3, 3, 5, 9);
    axis.stride = PICK(random, 1, 1, 2, axis.kernel);
    axis.pad = PICK(random, 0, axis.kernel / 2);
    return axis;
}

/* Mostly audio channels; otherwise spectra, and small images whose own axes may be pooled. */
static void draw_frame(uint64_t *random, job *j) {
    size_t kind = below(random, 10);
    j->rank = 1;
    if (kind < 7) {
        j->axes[1].size = kind < 2 ? 1 + kind : 1 + below(random, 17);
        j->planar = j->axes[1].size > 1 && below(random, 3) == 0;
    } else if (kind < 9) {
        j->axes[1].size = PICK(random, 23, 40, 65, 80, 129, 257, 513, 1025);
        if (kind == 8) j->axes[1] = draw_pooled_axis(random, j->axes[1].size);
    } else {
        j->rank = 3;
        j->axes[1] = draw_pooled_axis(random, PICK(random, 13, 28, 45));
        j->axes[2] = j->axes[1];
        j->axes[2].size = PICK(random, 17, 32, 75);
        j->axes[3].size = PICK(random, 1, 3, 4, 16);
    }
}

static job draw(uint64_t *random) {
    job j = {.target = 1};
    j.dtype = (pp_dtype)PICK(random, PP_F32, PP_F32, PP_F32, PP_F32, PP_F64, PP_U8, PP_U8, PP_I16,
                             PP_I16, PP_I8, PP_U16, PP_I32);
    j.op = below(random, 2) ? PP_POOL_MAX : PP_POOL_AVG;
    j.denormal = (j.dtype == PP_F32 || j.dtype == PP_F64) && below(random, 8) == 0;
    draw_frame(random, &j);
    return j;
}

static bool is_in_range(const job *j) {
    size_t cells = job_in_cells(j), pulse_cells = cells * job_pulse(j);
    return pulse_cells >= LEAST_PULSE_CELLS && pulse_cells <= MOST_PULSE_CELLS &&
           cells * larger(axis_span(j->axes), 16 * j->axes[0].stride) <= MOST_WINDOW_CELLS;
}

job sweep_job(unsigned seed, unsigned index) {
    uint64_t random = (uint64_t)seed << 32 | index;
    job j = job_with_defaults(draw(&random));
    do
        j.axes[0] = draw_time(&random);
    while (!is_in_range(&j));
    if (j.dtype == PP_I32 && below(&random, 2)) j.dtype = PP_U32;
    append(j.name, sizeof j.name, "cell%u", index);
    return j;
}
