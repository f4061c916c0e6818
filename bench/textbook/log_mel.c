/* Log-mel as a loop over FFTW: a window, a real FFT, sparse filters, and decibels. */
#include "core/contender.h"
#include "core/support.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A batch has a frame in each lane of the filters' sums. */
enum { BATCH = 16 };

typedef enum method { VECTOR_SUMS, SCALAR_SUMS, BATCHES, METHODS } method;

typedef struct band {
    size_t first_bin, bins;
} band;

typedef struct log_mel {
    method method;
    size_t n, hop, bins, band_count, channels, pulse, room;
    size_t held, capacity; /* samples of each channel */
    float *samples, *window, *frames, *power, *weights, *sums;
    band *bands;
    fftwf_complex *spectra;
    fftwf_plan plan;
} log_mel;

static void apply_window(const log_mel *self, float *restrict frame,
                         const float *restrict samples) {
    for (size_t i = 0; i < self->n; i++)
        frame[i] = samples[i] * self->window[i];
}

static void square(float *restrict power, size_t step, const float *restrict parts, size_t bins) {
    for (size_t k = 0; k < bins; k++)
        power[k * step] = parts[2 * k] * parts[2 * k] + parts[2 * k + 1] * parts[2 * k + 1];
}

static inline void weigh(const log_mel *self, float *restrict out, bool is_scalar) {
    const float *weights = self->weights;
    for (size_t b = 0; b < self->band_count; weights += self->bands[b++].bins) {
        const float *power = self->power + self->bands[b].first_bin;
        float sum = 0;
        for (size_t k = 0; k < self->bands[b].bins; k++) {
            sum += power[k] * weights[k];
            /* Narrow bands are quicker without the vector loop's set-up, which this rules out. */
            if (is_scalar) __asm__("");
        }
        out[b] = sum;
    }
}

static void one_frame(const log_mel *self, const float *samples, float *out) {
    apply_window(self, self->frames, samples);
    fftwf_execute(self->plan);
    square(self->power, 1, (const float *)self->spectra, self->bins);
    if (self->method == SCALAR_SUMS)
        weigh(self, out, true);
    else
        weigh(self, out, false);
}

static void one_batch(const log_mel *self, const float *samples, size_t count, float *out) {
    typedef float lanes __attribute__((vector_size(BATCH * sizeof(float))));
    for (size_t i = 0; i < count; i++) {
        apply_window(self, self->frames, samples + i * self->hop);
        fftwf_execute(self->plan);
        square(self->power + i, BATCH, (const float *)self->spectra, self->bins);
    }
    const float *weights = self->weights;
    for (size_t b = 0; b < self->band_count; weights += self->bands[b++].bins) {
        const lanes *power = (const lanes *)self->power + self->bands[b].first_bin;
        lanes sum = {0};
        for (size_t k = 0; k < self->bands[b].bins; k++)
            sum += power[k] * weights[k];
        ((lanes *)self->sums)[b] = sum;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t b = 0; b < self->band_count; b++)
            out[i * self->band_count + b] = self->sums[b * BATCH + i];
}

static void to_decibels(float *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        cells[i] = (float)(10 / M_LN10) * logf(fmaxf(cells[i], 1e-10f));
}

static size_t push(void *state, const void *in, void *out) {
    log_mel *self = state;
    const size_t length = self->held + self->pulse;
    const size_t count = length < self->n ? 0 : (length - self->n) / self->hop + 1;
    for (size_t c = 0; c < self->channels; c++) {
        float *samples = self->samples + c * self->capacity;
        float *bands = (float *)out + c * self->room * self->band_count;
        memcpy(samples + self->held, (const float *)in + c * self->pulse,
               self->pulse * sizeof(float));
        for (size_t i = 0; i < count; i += self->method == BATCHES ? BATCH : 1) {
            if (self->method == BATCHES)
                one_batch(self, samples + i * self->hop, smaller(count - i, BATCH),
                          bands + i * self->band_count);
            else
                one_frame(self, samples + i * self->hop, bands + i * self->band_count);
        }
        to_decibels(bands, count * self->band_count);
        memmove(samples, samples + count * self->hop, (length - count * self->hop) * sizeof(float));
    }
    self->held = length - count * self->hop;
    return count;
}

/* Slaney's scale, as librosa has it. */
static double hertz_of(double mels) {
    return mels < 15 ? mels * 200 / 3 : 1000 * pow(6.4, (mels - 15) / 27);
}

static void design_filters(log_mel *self, double rate) {
    const double step = (15 + 27 * log(rate / 2000) / log(6.4)) / (double)(self->band_count + 1);
    float *weight = self->weights;
    for (size_t b = 0; b < self->band_count; b++) {
        const double low = hertz_of(step * (double)b), peak = hertz_of(step * (double)(b + 1));
        const double high = hertz_of(step * (double)(b + 2));
        for (size_t k = 0; k < self->bins; k++) {
            const double hertz = rate * (double)k / (double)self->n;
            const double height =
                fmin((hertz - low) / (peak - low), (high - hertz) / (high - peak));
            if (height <= 0) continue;
            if (!self->bands[b].bins++) self->bands[b].first_bin = k;
            *weight++ = (float)(height * 2 / (high - low));
        }
    }
}

static void destroy(void *state) {
    log_mel *self = state;
    void *parts[] = {self->samples, self->window, self->frames, self->power,
                     self->weights, self->sums,   self->bands,  self->spectra};
    fftwf_destroy_plan(self->plan);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    free(self);
}

static bool create(const job *j, int way, contender *made) {
    static const char *const names[METHODS] = {"vector sums", "scalar sums", "sums over 16 frames"};
    if (way == BATCHES && job_room(j) < BATCH) return false;
    const size_t n = j->axes[0].kernel, bins = n / 2 + 1, capacity = n + job_pulse(j);
    log_mel *self = allocate(sizeof *self);
    *self = (log_mel){.method = (method)way,
                      .n = n,
                      .hop = j->axes[0].stride,
                      .bins = bins,
                      .band_count = j->bands,
                      .channels = job_channels(j),
                      .pulse = job_pulse(j),
                      .room = job_room(j),
                      .capacity = capacity,
                      .samples = allocate(job_channels(j) * capacity * sizeof(float)),
                      .window = allocate(n * sizeof(float)),
                      .frames = allocate(n * sizeof(float)),
                      .power = allocate(BATCH * bins * sizeof(float)),
                      .weights = allocate(2 * bins * sizeof(float)),
                      .sums = allocate(BATCH * j->bands * sizeof(float)),
                      .bands = allocate(j->bands * sizeof(band)),
                      .spectra = allocate(bins * sizeof(fftwf_complex))};
    self->plan = fftwf_plan_dft_r2c_1d((int)n, self->frames, self->spectra,
                                       FFTW_PATIENT | FFTW_DESTROY_INPUT);
    for (size_t i = 0; i < n; i++)
        self->window[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)n));
    design_filters(self, j->rate);
    *made = (contender){self, push, destroy, self->channels, ""};
    append(made->method, sizeof made->method, "%s", names[way]);
    return true;
}

const peer fftw_peer = {"C over FFTW", METHODS, create};
