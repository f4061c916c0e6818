#include "core/whole_jobs.h"

#include "core/support.h"

#ifdef WITH_FFTW
#define FFTW_PEER (&fftw_peer)
#else
#define FFTW_PEER NULL
#endif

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
             .chain = "param ceiling=0.5;"
                      " need = abs | max k=1,all | clamp min=ceiling | pow p=-1 | mul ceiling;"
                      " gain = need | min k=841 pad=600:240 | avg k=241 pad=causal;"
                      " in | mul gain",
             .target = 2.5};
    return (whole_job){job_with_defaults(j), &limiter_peer};
}

whole_job whole_job_at(size_t index) {
    switch (index) {
    case 0: return log_mel_job("mel-speech", speech, BULK_HOPS, 4);
    case 1: return log_mel_job("mel-music", music, BULK_HOPS, 3);
    case 2: return log_mel_job("mel-live", speech, 1, 1.5);
    default: return limiter_job();
    }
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
