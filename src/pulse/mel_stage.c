/** `mel`: a filter bank over the bins of an earlier stft. It keeps no state. */
#include <math.h>

#include "pulse/stft_stage.h"
#include "spectral/mel_bank.h"

enum { DEFAULT_BANDS = 128 };

typedef struct mel_stage {
    pp_wire wire;
    size_t channels;
    pp_mel_bank bank;
} mel_stage;

static size_t flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                   const pp_flow_extras *extras) {
    const mel_stage *mel = (const mel_stage *)wire;
    (void)state, (void)extras;
    for (size_t i = 0; i < frames; i++) {
        pp_mel_bank_run(&mel->bank, (float *)(out + i * wire->facts.frame_bytes),
                        (const float *)(in + i * wire->inputs[0]->facts.frame_bytes),
                        mel->channels);
    }
    return frames;
}

static const pp_stage_ops mel_ops = {pp_ready_in_step, NULL, pp_run_in_step, NULL};

static bool has_same_bins(const pp_wire *a, const pp_wire *b) {
    return a && a->facts.rank == b->facts.rank && a->facts.shape[0] == b->facts.shape[0];
}

/* The stft whose bins are the first frame axis of `wire`, or NULL. */
static const pp_wire *find_stft(const pp_wire *wire) {
    while (!pp_stft_size(wire)) {
        const pp_wire *earlier = wire->inputs[has_same_bins(wire->inputs[0], wire) ? 0 : 1];
        if (wire->ops == &mel_ops || !has_same_bins(earlier, wire)) return NULL;
        wire = earlier;
    }
    return wire;
}

static bool check_mel(pp_builder *builder, const pp_mel *mel) {
    if (mel->bands < 1 || mel->bands > PP_MAX_SPECTRAL_SIZE) {
        return pp_builder_fail(builder, mel->bands < 1 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, "bands",
                               "bands must be from 1 to %d", PP_MAX_SPECTRAL_SIZE);
    }
    if ((unsigned)mel->norm > PP_MEL_NORM_NONE) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "norm",
                               "a mel's norm is slaney or none");
    }
    if (!(mel->fmax > 0 && isfinite(mel->fmax))) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "fmax",
                               "fmax must be finite and above 0, in hertz");
    }
    return (mel->fmin >= 0 && mel->fmin < mel->fmax) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "fmin",
                           "fmin must be at least 0 and below fmax, which is %g Hz", mel->fmax);
}

static bool design_bank(pp_builder *builder, const pp_wire *source, const pp_mel *mel,
                        pp_mel_design *design) {
    const pp_wire *stft = find_stft(source);
    if (!stft) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "mel needs all the bins of an stft before it, as in "
                               "'stft n=400 hop=160 | mel bands=80'");
    }
    const double rate = stft->inputs[0]->facts.rate;
    if (rate == 0) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "mel places its bands in hertz, so the input needs a rate");
    }
    *design =
        (pp_mel_design){*mel, (size_t)stft->facts.shape[0], rate / (double)pp_stft_size(stft)};
    if (mel->bands == 0) design->mel.bands = DEFAULT_BANDS;
    if (mel->fmax == 0) design->mel.fmax = rate / 2;
    return check_mel(builder, &design->mel);
}

const pp_wire *pp_add_mel(pp_builder *builder, const pp_wire *source, const pp_mel *mel) {
    pp_mel_design design = {0};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, mel) ||
        !design_bank(builder, source, mel, &design) ||
        !pp_builder_check_f32(builder, source, "mel")) {
        return NULL;
    }
    mel_stage *stage =
        pp_stage_open(builder, sizeof *stage, &mel_ops, source, "Mel", mel->htk ? "htk" : "slaney");
    if (!stage) return NULL;
    stage->wire.flow = flow;
    stage->channels = (size_t)(source->facts.frame_cells / source->facts.shape[0]);
    stage->wire.facts.shape[0] = design.mel.bands;
    const pp_wire *bands = pp_stage_close(builder, &stage->wire);
    void *tables = bands ? pp_builder_allocate(builder, pp_mel_bank_bytes(&design)) : NULL;
    if (!tables) return NULL;
    stage->bank = pp_mel_bank_plan(&design, tables);
    return bands;
}
