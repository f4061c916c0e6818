#include "core/whole_jobs.h"

#include "core/support.h"

#ifdef WITH_FFTW
#define FFTW_PEER (&fftw_peer)
#else
#define FFTW_PEER NULL
#endif

#ifdef WITH_EBUR128
#define EBUR128_PEER (&ebur128_peer)
#else
#define EBUR128_PEER NULL
#endif

#ifdef WITH_LIBRARIES
#define VIDEO_PEER (&opencv_video_peer)
#else
#define VIDEO_PEER NULL
#endif

#define DIFFERENCE "p = pad before=1 mode=edge; absdiff p"
#define FRAME_MEAN " | cast to=f32 | avg k=1,all,all"

/* Each is on 8-bit luma. One that has no `out_cells` gives a mask of the frame's size. */
static const struct {
    const char *name;
    size_t rows, columns, out_cells;
    const char *recording;
    double target;
    const char *chain;
} video_jobs[] = {
    {"motion-energy", 1080, 1920, 1, "luma-1080", 1.1, DIFFERENCE FRAME_MEAN},
    {"motion-grid", 1080, 1920, 144, "luma-1080", 2,
     "background = cast to=f32 | smooth up=0.05 | cast to=u8;"
     " absdiff background | gt 25 | min k=1,3,3 pad=same | max k=1,3,3 pad=same"
     " | cast to=f32 | avg k=1,120,120 s=1,120,120"},
    {"changed-share", 720, 1280, 1, "luma", 1.1, DIFFERENCE " | gt 25" FRAME_MEAN},
    {"closed-share", 1440, 2560, 1, "luma-1440", 1.5,
     DIFFERENCE " | gt 25 | max k=1,5,5 pad=same | min k=1,5,5 pad=same" FRAME_MEAN},
    {"edge-mask", 768, 1366, 0, "luma-768", 1.1,
     "low = min k=1,3,3 pad=same;"
     " max k=1,3,3 pad=same | sub low | gt 25 | cast to=f32 | mul 255 | cast to=u8"},
};

static whole_job video_job(size_t index) {
    job j = {.dtype = PP_U8,
             .op = video_jobs[index].out_cells ? PP_POOL_AVG : PP_POOL_MAX,
             .rank = 2,
             .axes = {{.size = 1},
                      {.size = video_jobs[index].rows},
                      {.size = video_jobs[index].columns}},
             .chain = video_jobs[index].chain,
             .out_cells = video_jobs[index].out_cells,
             .recording = video_jobs[index].recording,
             .target = video_jobs[index].target};
    append(j.name, sizeof j.name, "%s", video_jobs[index].name);
    return (whole_job){job_with_defaults(j), VIDEO_PEER};
}

enum { BULK_HOPS = 128 };

typedef struct log_mel {
    size_t n, hop, bands, channels;
    double rate;
} log_mel;

static const log_mel speech = {400, 160, 80, 1, 16000}, music = {2048, 512, 128, 1, 44100};

static whole_job log_mel_job(const char *name, log_mel m, size_t hops, double target) {
    job j = {.dtype = PP_F32,
             .rank = 1,
             .axes = {{.size = hops * m.hop, .kernel = m.n, .stride = m.hop}, {.size = m.channels}},
             .bands = m.bands,
             .rate = m.rate,
             .target = target};
    append(j.name, sizeof j.name, "%s", name);
    return (whole_job){job_with_defaults(j), FFTW_PEER};
}

static whole_job limiter_job(void) {
    job j = {.name = "limiter",
             .dtype = PP_F32,
             .op = PP_POOL_AVG,
             .rank = 1,
             .axes = {{.size = 64, .kernel = 841 + 240}, {.size = 2}},
             .chain = "recipe:limiter",
             .target = 2.5};
    return (whole_job){job_with_defaults(j), &limiter_peer};
}

static whole_job loudness_meter_job(void) {
    job j = {.name = "loudness-meter",
             .dtype = PP_F32,
             .op = PP_POOL_AVG,
             .rank = 1,
             .axes = {{.size = 480, .kernel = 144000, .stride = 4800}, {.size = 2}},
             .chain = "recipe:loudness-meter",
             .out_cells = 2,
             .rate = 48000,
             .target = 3};
    return (whole_job){job_with_defaults(j), EBUR128_PEER};
}

/* A push is a minute at 44.1 kHz, in whole hops. Its peer is in bench/suite/hpss_peer.py. */
static whole_job harmonic_mask_job(void) {
    const size_t hop = 512;
    job j = {.name = "harmonic-mask",
             .dtype = PP_F32,
             .op = PP_POOL_MAX,
             .rank = 1,
             .axes = {{.size = 5168 * hop, .kernel = 2048 + 30 * hop, .stride = hop}, {.size = 1}},
             .chain = "recipe:harmonic-mask",
             .out_cells = 1025,
             .target = 30};
    return (whole_job){job_with_defaults(j), NULL};
}

/* Their peers are in bench/suite/statistic_peers.py. */
static whole_job statistic_job(size_t index) {
    static const job jobs[] = {{.name = "median-bins",
                                .dtype = PP_F32,
                                .rank = 1,
                                .axes = {{.size = 16, .kernel = 31}, {.size = 1025}},
                                .chain = "median k=31",
                                .recording = "spectrum",
                                .target = 8},
                               {.name = "median-mono",
                                .dtype = PP_F32,
                                .rank = 1,
                                .axes = {{.size = 1024, .kernel = 101}, {.size = 1}},
                                .chain = "median k=101",
                                .target = 2.5},
                               {.name = "median-video",
                                .dtype = PP_U8,
                                .rank = 2,
                                .axes = {{.size = 1, .kernel = 5}, {.size = 720}, {.size = 1280}},
                                .chain = "median k=5",
                                .recording = "luma",
                                .target = 30},
                               {.name = "std-bins",
                                .dtype = PP_F32,
                                .rank = 1,
                                .axes = {{.size = 128, .kernel = 150}, {.size = 80}},
                                .chain = "std k=150",
                                .recording = "mel",
                                .target = 2}};
    job j = jobs[index];
    j.op = PP_POOL_MAX;
    return (whole_job){job_with_defaults(j), NULL};
}

whole_job whole_job_at(size_t index) {
    switch (index) {
    case 0: return log_mel_job("mel-speech", speech, BULK_HOPS, 4);
    case 1: return log_mel_job("mel-music", music, BULK_HOPS, 3);
    case 2: return log_mel_job("mel-live", speech, 1, 1.5);
    case 3: return limiter_job();
    case 4: return loudness_meter_job();
    case 5: return harmonic_mask_job();
    default: index -= 6;
    }
    return index < COUNT_OF(video_jobs) ? video_job(index)
                                        : statistic_job(index - COUNT_OF(video_jobs));
}

whole_job spectra_job_at(size_t index) {
    static const log_mel sizes[SPECTRA_JOB_COUNT / 2] = {
        {256, 80, 40, 1, 8000},    {320, 160, 64, 1, 16000},    {480, 160, 80, 1, 16000},
        {512, 160, 80, 1, 16000},  {640, 320, 80, 1, 16000},    {960, 480, 80, 1, 48000},
        {1024, 256, 80, 1, 22050}, {4096, 1024, 128, 1, 44100}, {882, 441, 80, 1, 44100},
        {1103, 441, 80, 1, 44100}, {400, 160, 80, 8, 16000}};
    const bool is_live = index % 2;
    char name[sizeof(job){0}.name] = "";
    append(name, sizeof name, "%s-%zu", is_live ? "live" : "bulk", sizes[index / 2].n);
    return log_mel_job(name, sizes[index / 2], is_live ? 1 : BULK_HOPS, is_live ? 1.5 : 3);
}

whole_job small_push_job_at(size_t index) {
#define JOB(operation, channels, pulse, taps)                                                      \
    {.op = PP_POOL_##operation,                                                                    \
     .axes = {{.size = (pulse), .kernel = (taps)}, {.size = (channels)}}},
    static const job shapes[] = {EACH_SMALL_PUSH(JOB)};
#undef JOB
    _Static_assert(COUNT_OF(shapes) == SMALL_PUSH_JOB_COUNT, "the count is that of the list");
    job j = shapes[index];
    j.dtype = PP_F32;
    j.rank = 1;
    j.target = 1.2;
    append(j.name, sizeof j.name, "small%zu", index);
    return (whole_job){job_with_defaults(j), &constant_sizes_peer};
}
