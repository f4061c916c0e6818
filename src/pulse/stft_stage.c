/** `stft`: a PulsePad, a Delay and a transform, fused. A spectrum's samples are read where they
 *  lie: in the Delay's ring, or still on offer. The padding is never stored. */
#include "pulse/stft_stage.h"

#include <math.h>
#include <string.h>

#include "core/copy.h"
#include "pulse/pulse_pad.h"
#include "spectral/spectrum.h"
#include "spectral/taper.h"

typedef struct stft_stage {
    pp_wire wire;
    pp_pulse_pad pad;
    pp_ring history; /* the newest n - 1 frames taken */
    size_t scratch;  /* its offset in the state */
    size_t channels;
    int64_t taper_start, taper_length; /* within the n frames */
    const float *taper;
    pp_spectrum spectrum;
} stft_stage;

/* The state starts with this. */
typedef struct progress {
    int64_t taken;
    int64_t awaited; /* the position of the next spectrum's last frame */
} progress;

/* Unlike a pool, and like librosa, it has a window even if there is only padding to fill it. */
static int64_t ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    const pp_window *window = &((const stft_stage *)wire)->pad.window;
    return pp_window_complete(window,
                              pp_min(arrived[0], PP_MAX_POSITION) + (ended ? window->after : 0));
}

static void reset(const pp_wire *wire, char *state) {
    const stft_stage *stft = (const stft_stage *)wire;
    *(progress *)state = (progress){0, pp_pulse_pad_wait(&stft->pad)};
    pp_ring_clear(&stft->history, state);
}

/* Unbroken frames of the input, from position `start` on. */
typedef struct stretch {
    const char *frames;
    int64_t start;
    size_t count;
} stretch;

/* The ring before and after it wraps, then the offer. */
enum { STRETCH_COUNT = 3 };

static void find_input(const stft_stage *stft, const char *state, pp_offer offer,
                       stretch input[STRETCH_COUNT]) {
    const int64_t taken = ((const progress *)state)->taken;
    const size_t held = pp_ring_held(&stft->history, state);
    size_t age = 0;
    for (int i = 0; i < 2; i++) {
        input[i] = (stretch){.start = taken - (int64_t)(held - age)};
        if (age < held) input[i].frames = pp_ring_at(&stft->history, state, age, &input[i].count);
        age += input[i].count;
    }
    input[2] = (stretch){offer.frames, taken, offer.count};
}

/* Writes one channel's n samples, tapered. A magnitude does not depend on where among them the
 * taper lies, so it goes first. It starts at input position `start`. */
static void gather(const stft_stage *stft, const stretch input[STRETCH_COUNT], int64_t start,
                   size_t channel, float *samples) {
    size_t filled = 0;
    for (const stretch *part = input; part < input + STRETCH_COUNT; part++) {
        const int64_t from = pp_max(start, part->start);
        const int64_t to = pp_min(start + stft->taper_length, part->start + (int64_t)part->count);
        if (from >= to) continue;
        const size_t tap = (size_t)(from - start);
        const size_t cell = (size_t)(from - part->start) * stft->channels + channel;
        memset(samples + filled, 0, (tap - filled) * sizeof(float));
        pp_taper_apply(samples + tap, (const float *)part->frames + cell, stft->channels,
                       stft->taper + tap, (size_t)(to - from));
        filled = (size_t)(to - start);
    }
    memset(samples + filled, 0, (stft->spectrum.n - filled) * sizeof(float));
}

static void write_next(const stft_stage *stft, char *state, pp_offer offer, char *out) {
    progress *now = (progress *)state;
    float *scratch = (float *)(state + stft->scratch);
    const int64_t start = now->awaited + 1 - stft->pad.window.span + stft->taper_start;
    stretch input[STRETCH_COUNT];
    find_input(stft, state, offer, input);
    for (size_t channel = 0; channel < stft->channels; channel++) {
        gather(stft, input, start, channel, scratch);
        pp_copy_rows(out + channel * sizeof(float), (ptrdiff_t)stft->history.frame_bytes,
                     pp_spectrum_run(&stft->spectrum, scratch), sizeof(float),
                     (size_t)stft->wire.facts.shape[0], sizeof(float));
    }
    now->awaited += stft->pad.window.stride;
}

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    const stft_stage *stft = (const stft_stage *)wire;
    progress *now = (progress *)state;
    size_t made = 0;
    (void)extras;
    while (now->awaited < now->taken + (int64_t)frames)
        write_next(stft, state, (pp_offer){in, frames}, out + made++ * wire->facts.frame_bytes);
    pp_ring_remember(&stft->history, state, in, frames);
    now->taken += (int64_t)frames;
    return made;
}

static size_t run(const pp_wire *wire, char *state, pp_turn *turn) {
    const stft_stage *stft = (const stft_stage *)wire;
    const progress *now = (const progress *)state;
    pp_offer *in = &turn->in[0];
    const int64_t within_room =
        pp_plus(now->awaited - now->taken, pp_times((int64_t)turn->room, stft->pad.window.stride));
    const size_t count = pp_at_most(in->count, within_room);
    size_t made = flow(wire, state, turn->out, in->frames, count, NULL);
    pp_offer_take(in, count, stft->history.frame_bytes);

    /* The runner leaves no more room than the padding behind will fill. */
    while (now->taken == turn->input_total && made < turn->room)
        write_next(stft, state, (pp_offer){0}, turn->out + made++ * wire->facts.frame_bytes);
    return made;
}

static void describe(const pp_wire *wire, int part, pp_stage_info *info) {
    const stft_stage *stft = (const stft_stage *)wire;
    const pp_window *window = &stft->pad.window;
    if (part + 1 == wire->parts) {
        info->kernel = window->kernel;
        info->stride = window->stride;
        info->state_bytes -= pp_ring_bytes(&stft->history);
        return;
    }
    const bool is_delay = part + 2 == wire->parts;
    info->kind = is_delay ? "Delay" : "PulsePad";
    info->op = "";
    info->before = info->after = is_delay ? 0 : window->before;
    info->overlap = is_delay ? window->span - 1 : 0;
    info->state_bytes = is_delay ? pp_ring_bytes(&stft->history) : 0;
    info->output = wire->inputs[0]->facts;
}

static const pp_stage_ops stft_ops = {ready, reset, run, describe};

int64_t pp_stft_size(const pp_wire *wire) {
    return wire->ops == &stft_ops ? ((const stft_stage *)wire)->pad.window.span : 0;
}

/* Checks */

bool pp_builder_check_f32(pp_builder *builder, const pp_wire *source, const char *stage) {
    return source->facts.dtype == PP_F32 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32, and the stream is %s; put 'cast to=f32' before it", stage,
                           pp_dtype_name(source->facts.dtype));
}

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
    if (source->facts.rank > 1) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "stft reads samples: scalar frames, or frames with one axis of "
                               "channels; these have %d axes",
                               source->facts.rank);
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

/* Planning */

static void plan_frames(stft_stage *stft, const pp_wire *source, const pp_window *window) {
    pp_wire *wire = &stft->wire;
    wire->facts.rank++;
    wire->facts.shape[1] = source->facts.shape[0];
    wire->facts.frame_strides[1] = source->facts.frame_strides[0];
    wire->facts.shape[0] = window->span / 2 + 1;
    wire->facts.frame_strides[0] = 1;
    wire->parts = (window->before > 0) + (window->span > 1) + 1;
    stft->pad = pp_pulse_pad_plan(window, true);
    stft->channels = (size_t)source->facts.frame_cells;
    wire->timing = pp_timing_after_window(source->timing, window);
    if (source->timing.only_at_end)
        wire->timing.early = ready(wire, (int64_t[2]){source->timing.early}, true);
    wire->flow = flow;
    pp_reserve(&wire->layout, 1, sizeof(progress));
    stft->history = pp_ring_plan(&wire->layout, window->span - 1, source->facts.frame_bytes);
    stft->scratch = pp_reserve(
        &wire->layout, (int64_t)pp_spectrum_scratch_cells((size_t)window->span), sizeof(float));
}

static bool plan_tables(pp_builder *builder, stft_stage *stft, const pp_stft *spec) {
    const size_t n = (size_t)spec->n, length = (size_t)stft->taper_length;
    float *taper = pp_builder_allocate(builder, length * sizeof(float));
    void *tables = taper ? pp_builder_allocate(builder, pp_spectrum_table_bytes(n)) : NULL;
    if (!tables) return false;
    pp_taper_fill(taper, length, spec->window);
    stft->taper = taper;
    stft->spectrum = pp_spectrum_plan(n, spec->power == 0 ? 2 : spec->power, tables);
    return true;
}

const pp_wire *pp_add_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    static const char *const windows[] = {"hann", "hamming", "rect"};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, stft) ||
        !pp_builder_check_f32(builder, source, "stft") || !check_stft(builder, source, stft)) {
        return NULL;
    }
    stft_stage *stage =
        pp_stage_open(builder, sizeof *stage, &stft_ops, source, "Stft", windows[stft->window]);
    if (!stage) return NULL;
    stage->taper_length = stft->win ? stft->win : stft->n;
    stage->taper_start = (stft->n - stage->taper_length) / 2;
    const int64_t padding = stft->center ? stft->n / 2 : 0;
    const pp_window window = {.kernel = stft->n,
                              .stride = stft->hop ? stft->hop : pp_max(stage->taper_length / 4, 1),
                              .dilation = 1,
                              .span = stft->n,
                              .before = padding,
                              .after = padding};
    plan_frames(stage, source, &window);
    const pp_wire *spectra = pp_stage_close(builder, &stage->wire);
    return spectra && plan_tables(builder, stage, stft) ? spectra : NULL;
}
