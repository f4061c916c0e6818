#include "core/workloads.h"

#include "core/support.h"

/* An axis is {size, kernel, stride, dilation, pad}. Time is first, and its size is the pulse. */
static const struct {
    const char *name;
    pp_dtype dtype;
    pp_pool_op op;
    size_t axes[JOB_AXES][5];
    const char *recording;
} workloads[WORKLOAD_COUNT] = {
    /* clang-format off */
    {"mel-avg",    PP_F32, PP_POOL_AVG, {{4, 8}, {80}},                                   "mel"},
    {"kws",        PP_F32, PP_POOL_MAX, {{2, 3, 2}, {40, 3, 2, 1, 1}, {32}},              "keywords"},
    {"peak-hold",  PP_F32, PP_POOL_MAX, {{64, 240}, {2}},                                 NULL},
    {"envelope",   PP_F32, PP_POOL_AVG, {{128, 1024}, {1}},                               NULL},
    {"meter",      PP_F32, PP_POOL_AVG, {{480, 19200, 4800}, {8}},                        NULL},
    {"overview",   PP_F32, PP_POOL_MAX, {{1024, 256, 256}, {2}},                          NULL},
    {"peaks",      PP_F32, PP_POOL_MAX, {{1, 21}, {1025, 21, 1, 1, 10}},                  "spectrum"},
    {"video-down", PP_U8,  PP_POOL_AVG, {{2, 2, 2}, {1080, 2, 2}, {1920, 2, 2}, {3}},     "rgb"},
    {"video-hold", PP_U8,  PP_POOL_MAX, {{1, 30}, {720}, {1280}},                         "luma"},
    {"video-cnn",  PP_F32, PP_POOL_MAX, {{1, 3}, {56, 3, 2, 1, 1}, {56, 3, 2, 1, 1}, {64}}, "features"},
    /* clang-format on */
};

job workload_job(size_t index) {
    job j = {.dtype = workloads[index].dtype,
             .op = workloads[index].op,
             .either_layout = true,
             .recording = workloads[index].recording,
             .target = 1.2};
    append(j.name, sizeof j.name, "%s", workloads[index].name);
    for (int a = 0; a < JOB_AXES; a++) {
        const size_t *axis = workloads[index].axes[a];
        j.axes[a] = (job_axis){axis[0], axis[1], axis[2], axis[3], axis[4]};
        if (axis[0]) j.rank = a;
    }
    return job_with_defaults(j);
}

job window_job(size_t index, size_t kernel) {
    static const size_t channels[] = {1, 2, 8}, pulses[] = {64, 1024};
    return job_with_defaults((job){.name = "windows",
                                   .dtype = PP_F32,
                                   .op = index / 6 ? PP_POOL_AVG : PP_POOL_MAX,
                                   .rank = 1,
                                   .axes = {{.size = pulses[index % 2], .kernel = kernel},
                                            {.size = channels[index / 2 % 3]}}});
}
