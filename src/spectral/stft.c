/** `stft`: a spectrum of each window that its Delay shows it. It has no history of its own. */
#include "spectral/stft.h"

#include <math.h>
#include <string.h>

#include "core/copy.h"
#include "delay/windows.h"
#include "pulse/lower.h"
#include "spectral/spectrum.h"
#include "spectral/taper.h"

typedef struct stft_node {
    pp_node node;
    pp_window window;
    int64_t taper_length; /* the taper lies in the middle of the window */
    double power;
    pp_stft_window taper;
} stft_node;

typedef struct stft_step {
    pp_window_reader reader;
    const stft_node *stft;
    size_t channels;
    const float *taper;
    pp_spectrum spectrum;
} stft_step;

/* Writes one channel's n samples, tapered. A magnitude does not depend on where among them the
 * taper lies, so it goes first, and zeros follow it. */
static void gather(const stft_step *self, const pp_windows *windows, size_t window, size_t channel,
                   float *samples) {
    const size_t n = self->spectrum.n, length = (size_t)self->stft->taper_length;
    const size_t start = window * (size_t)self->stft->window.stride + (n - length) / 2;
    for (size_t tap = 0, frames; tap < length; tap += frames) {
        const float *cells = (const float *)pp_windows_frame(windows, start + tap, &frames);
        frames = pp_min_size(frames, length - tap);
        pp_taper_apply(samples + tap, cells + channel, self->channels, self->taper + tap, frames);
    }
    memset(samples + length, 0, (n - length) * sizeof(float));
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const stft_step *self = (const stft_step *)step;
    const pp_windows *windows = pp_windows_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    for (out->frames = 0; out->frames < windows->count; out->frames++) {
        for (size_t channel = 0; channel < self->channels; channel++) {
            gather(self, windows, out->frames, channel, (float *)scratch);
            pp_copy_rows(pp_output_end(step, pulses) + channel * sizeof(float),
                         (ptrdiff_t)windows->frame_bytes,
                         pp_spectrum_run(&self->spectrum, (float *)scratch), sizeof(float),
                         self->spectrum.n / 2 + 1, sizeof(float));
        }
    }
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    const stft_node *stft = (const stft_node *)node;
    const size_t n = (size_t)stft->window.span, length = (size_t)stft->taper_length;
    stft_step *self = pp_step_create(builder, sizeof *self, node);
    float *taper = self ? pp_builder_allocate(builder, length * sizeof(float)) : NULL;
    void *tables = taper ? pp_builder_allocate(builder, pp_spectrum_table_bytes(n)) : NULL;
    if (!tables) return NULL;
    pp_window_reader_plan(&self->reader, &stft->window);
    self->reader.step.process = process;
    self->stft = stft;
    self->channels = (size_t)node->inputs[0]->facts->frame_cells;
    pp_taper_fill(taper, length, stft->taper);
    self->taper = taper;
    self->spectrum = pp_spectrum_plan(n, stft->power, tables);
    pp_reserve(&self->reader.step.scratch_layout, (int64_t)pp_spectrum_scratch_cells(n),
               sizeof(float));
    return &self->reader.step;
}

static bool reads_window(const pp_node *node, pp_window_request *request) {
    *request = (pp_window_request){.window = &((const stft_node *)node)->window,
                                   .pads_empty_stream = true};
    return true;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    info->kernel = ((const stft_node *)node)->window.kernel;
    info->stride = ((const stft_node *)node)->window.stride;
}

static const pp_operation operation = {
    .kind = "Stft", .reads_window = reads_window, .lower = lower, .describe = describe};

int64_t pp_stft_size(const pp_node *node) {
    return node->operation == &operation ? ((const stft_node *)node)->window.span : 0;
}

/* Checks */

static bool check_size(pp_builder *builder, int64_t n) {
    if (n < 1 || n > PP_MAX_SPECTRAL_SIZE) {
        return pp_builder_fail(builder, n < 1 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, "n",
                               "an stft's n must be from 1 to %d", PP_MAX_SPECTRAL_SIZE);
    }
    const long long below = pp_spectrum_good_size(n, -1), above = pp_spectrum_good_size(n, 1);
    return above == n ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "n",
                           "an FFT of %lld cannot run in real time, as it has a prime factor over "
                           "5; the nearest that can are n=%lld and n=%lld, and 'n=%lld win=%lld' "
                           "keeps the window's length",
                           (long long)n, below, above, above, (long long)n);
}

static bool check_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    if (source->facts->rank > 1) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "stft reads samples: scalar frames, or frames with one axis of "
                               "channels; these have %d axes",
                               source->facts->rank);
    }
    if (!check_size(builder, stft->n)) return false;
    if (stft->win < 0 || stft->win > stft->n) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "win",
                               "win must be from 1 to n, which is %lld", (long long)stft->n);
    }
    if (stft->hop < 0 || stft->hop > PP_MAX_COUNT) {
        return pp_builder_fail(builder, stft->hop < 0 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, "hop",
                               "hop must be from 1 to %d", PP_MAX_COUNT);
    }
    if ((unsigned)stft->window > PP_STFT_RECT) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "window",
                               "an stft's window is hann, hamming or rect");
    }
    return (stft->power >= 0 && isfinite(stft->power)) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "power",
                           "power must be finite and above 0, such as 1 or 2");
}

/* Adding */

static void set_facts(pp_node *node, const pp_node *source, const pp_window *window) {
    pp_facts *facts = node->facts;
    facts->rank++;
    facts->shape[1] = source->facts->shape[0];
    facts->frame_strides[1] = source->facts->frame_strides[0];
    facts->shape[0] = window->span / 2 + 1;
    facts->frame_strides[0] = 1;
    pp_node_slide(node, window);
    /* Unlike a pool, and like librosa, it has a window even if there is only padding to fill it. */
    const int64_t of_padding = pp_window_complete(window, window->after);
    facts->length = pp_max(facts->length, of_padding);
    if (node->timing.only_at_end) node->timing.early = pp_max(node->timing.early, of_padding);
}

const pp_wire *pp_add_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    static const char *const tapers[] = {"hann", "hamming", "rect"};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, stft) ||
        !pp_builder_check_f32(builder, source, "stft") || !check_stft(builder, source, stft)) {
        return NULL;
    }
    stft_node *node = pp_node_open(builder, sizeof *node, &operation, source, tapers[stft->window]);
    if (!node) return NULL;
    node->taper = stft->window;
    node->taper_length = stft->win ? stft->win : stft->n;
    node->power = stft->power == 0 ? 2 : stft->power;
    pp_window *window = &node->window;
    window->kernel = window->span = stft->n;
    window->stride = stft->hop ? stft->hop : pp_max(node->taper_length / 4, 1);
    window->dilation = 1;
    window->before = window->after = stft->center ? stft->n / 2 : 0;
    set_facts(&node->node, source, window);
    return pp_node_close(builder, &node->node);
}
