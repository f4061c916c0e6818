#include "spectral/stft_step.h"

#include "delay/windows.h"
#include "pulse/lower.h"
#include "spectral/planes.h"

typedef struct stft_step {
    pp_window_reader reader;
    pp_channels channels;
    size_t first_tap, taps; /* the samples of a window that lie under the taper */
    size_t plane_cells;     /* of a channel's staged samples */
    size_t windows_at_once; /* whose channels together fill a batch */
    size_t out_cells;       /* of a channel */
    bool reads_in_place;    /* a window needs no staging, if the ring does not wrap inside it */
    pp_emphasis emphasis;
    pp_emphasis_kernel *emphasise; /* NULL if it would change nothing */
    pp_spectrum spectrum;
    pp_mel_bank bank;                        /* with no kernels if there is no mel */
    size_t samples, emphasised, mel, planes; /* offsets in the scratch; `planes` are the output's */
} stft_step;

/* The first channel's samples. The others follow, `plane_cells` apart. */
static const float *samples_of(const stft_step *self, const pp_windows *windows, size_t window,
                               char *scratch) {
    const size_t first = window * (size_t)self->reader.window->stride + self->first_tap;
    const size_t taps = self->taps, zeros = self->spectrum.samples_read - taps;
    size_t unbroken;
    const char *frames = pp_windows_frame(windows, first, &unbroken);
    if (self->reads_in_place && unbroken >= taps) return (const float *)frames;

    float *planes = (float *)(scratch + self->samples);
    pp_part_channels(self->channels, planes, self->plane_cells, frames,
                     pp_min_size(unbroken, taps));
    if (unbroken < taps) {
        pp_part_channels(self->channels, planes + unbroken, self->plane_cells, windows->wrapped,
                         taps - unbroken);
    }
    for (size_t channel = 0; zeros && channel < self->channels.count; channel++)
        memset(planes + channel * self->plane_cells + taps, 0, zeros * sizeof(float));
    return planes;
}

static const float *emphasised(const stft_step *self, const float *samples, char *scratch) {
    float *plane = (float *)(scratch + self->emphasised);
    self->emphasise(plane, samples, self->taps, &self->emphasis);
    memset(plane + self->taps, 0, (self->spectrum.samples_read - self->taps) * sizeof(float));
    return plane;
}

static void finish_batch(const stft_step *self, float *planes, const pp_batch *batch,
                         char *scratch) {
    const float *levels = pp_spectrum_finish(&self->spectrum, scratch, batch);
    const pp_mel_bank *bank = &self->bank;
    float *between = (float *)(scratch + self->mel);
    if (!bank->kernels) {
        pp_spectrum_write(&self->spectrum, planes, levels, batch);
    } else if (batch->bin_places) {
        bank->kernels->mel_of_lanes((char *)between, levels, batch->bin_places, &bank->bands);
        bank->kernels->lanes_to_planes(planes, between, bank->band_places, self->out_cells,
                                       batch->spectra);
    } else {
        pp_spectrum_write(&self->spectrum, between, levels, batch);
        bank->kernels->mel(planes, between, &bank->groups);
    }
}

/* Writes a plane for each channel of `count` windows from `window` on. */
static void transform(const stft_step *self, float *planes, const pp_windows *windows,
                      size_t window, size_t count, char *scratch) {
    const size_t channels = self->channels.count;
    const float *samples = NULL;
    for (size_t left = count * channels, channel = 0; left;) {
        const pp_batch *batch = pp_spectrum_batch(&self->spectrum, left);
        for (size_t i = 0; i < batch->spectra; i++) {
            if (channel == 0) samples = samples_of(self, windows, window++, scratch);
            const float *plane = samples + channel * self->plane_cells;
            if (self->emphasise) plane = emphasised(self, plane, scratch);
            pp_spectrum_begin(&self->spectrum, scratch, i, plane);
            if (++channel == channels) channel = 0;
        }
        finish_batch(self, planes, batch, scratch);
        planes += batch->spectra * self->out_cells;
        left -= batch->spectra;
    }
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const stft_step *self = (const stft_step *)step;
    const pp_windows *windows = pp_windows_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    if (self->channels.count == 1) {
        out->frames = windows->count;
        transform(self, (float *)out->buffer, windows, 0, windows->count, scratch);
        return;
    }
    for (out->frames = 0; out->frames < windows->count;) {
        const size_t end = pp_min_size(out->frames + self->windows_at_once, windows->count);
        float *planes = (float *)(scratch + self->planes);
        transform(self, planes, windows, out->frames, end - out->frames, scratch);
        for (; out->frames < end; out->frames++, planes += step->frame_bytes / sizeof(float)) {
            pp_join_channels(self->channels, (float *)pp_output_end(step, pulses), planes,
                             self->out_cells);
        }
    }
}

static void reserve_scratch(stft_step *self) {
    pp_state_layout *scratch = &self->reader.step.scratch_layout;
    /* One spectrum's bins, or a vector for each band of a batch. */
    const size_t lanes = self->spectrum.batches->bin_places ? self->spectrum.fft.kernels->lanes : 0;
    const size_t mel_cells =
        pp_max_size(self->spectrum.layout.bins + PP_MEL_QUAD, lanes * self->out_cells);
    self->samples =
        pp_reserve(scratch, (int64_t)self->channels.count, self->plane_cells * sizeof(float));
    if (self->emphasise)
        self->emphasised = pp_reserve(scratch, (int64_t)self->plane_cells, sizeof(float));
    if (self->bank.kernels) self->mel = pp_reserve(scratch, (int64_t)mel_cells, sizeof(float));
    if (self->channels.count > 1)
        self->planes =
            pp_reserve(scratch, (int64_t)self->windows_at_once, self->reader.step.frame_bytes);
}

pp_step *pp_stft_step_create(pp_builder *builder, const pp_node *host, const pp_window *window,
                             const pp_spectrum_design *design, const pp_emphasis *emphasis,
                             const pp_mel_bank *bank) {
    stft_step *self = pp_step_create(builder, sizeof *self, host);
    const int64_t channels = host->facts->frame_cells / host->facts->shape[0];
    const size_t most = pp_at_most(SIZE_MAX, pp_times(pp_pulse_frames(builder, host), channels));
    if (!self || !pp_spectrum_plan(builder, &self->spectrum, design, most,
                                   &self->reader.step.scratch_layout))
        return NULL;
    pp_window_reader_plan(&self->reader, window);
    self->reader.step.process = process;
    self->channels = (pp_channels){(size_t)channels, builder->plan.info.isa};
    self->taps = design->taper.length;
    self->first_tap = ((size_t)window->span - self->taps) / 2;
    self->plane_cells =
        (size_t)pp_align((int64_t)(self->spectrum.samples_read * sizeof(float))) / sizeof(float);
    self->windows_at_once = pp_windows_to_fill(self->spectrum.batches->spectra, (size_t)channels);
    self->windows_at_once = pp_at_most(self->windows_at_once, pp_pulse_frames(builder, host));
    self->out_cells = (size_t)host->facts->shape[0];
    self->emphasis = *emphasis;
    if (emphasis->detrends || emphasis->factor != 0)
        self->emphasise = PP_TABLE_FOR(pp_emphasis_kernels, builder->plan.info.isa)->emphasise;
    self->reads_in_place =
        channels == 1 && (self->emphasise || self->spectrum.samples_read == self->taps);
    if (bank) self->bank = *bank;
    reserve_scratch(self);
    return &self->reader.step;
}
