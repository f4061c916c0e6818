/** `mel`: a filter bank over the bins of an earlier stft. It has no history. */
#include "spectral/mel.h"

#include <math.h>

#include "pulse/lower.h"
#include "spectral/planes.h"
#include "spectral/stft.h"

enum { DEFAULT_BANDS = 128 };

typedef struct mel_node {
    pp_node node;
    pp_mel_design design;
} mel_node;

/* For spectra that have been through other stages. Straight after an stft, that one's step does
 * the work. */
typedef struct mel_step {
    pp_step step;
    pp_channels channels;
    pp_mel_bank bank;
    size_t bin_count;
    size_t bins, bands; /* offsets in the scratch of one frame's planes */
} mel_step;

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const mel_step *mel = (const mel_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t channels = mel->channels.count, bin_count = mel->bin_count;
    const size_t band_count = mel->bank.bands.count;
    float *bins = (float *)(scratch + mel->bins), *bands = (float *)(scratch + mel->bands);
    (void)history;
    for (out->frames = 0; out->frames < in->frames; out->frames++) {
        float *frame = (float *)pp_output_end(step, pulses);
        pp_part_channels(mel->channels, bins, bin_count,
                         in->data + out->frames * channels * bin_count * sizeof(float), bin_count);
        for (size_t channel = 0; channel < channels; channel++) {
            mel->bank.kernels->mel(channels == 1 ? frame : bands + channel * band_count,
                                   bins + channel * bin_count, &mel->bank.groups);
        }
        if (channels > 1) pp_join_channels(mel->channels, frame, bands, band_count);
    }
}

static bool absorbs(const pp_builder *builder, const pp_node *host, const pp_node *source) {
    (void)builder;
    return source == host->inputs[0] && pp_stft_size(source);
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    pp_mel_bank bank = {0};
    if (!pp_mel_bank_plan(builder, &bank, pp_mel_design_of(node))) return NULL;
    if (node->inputs[0]->host == node) {
        node->method = node->inputs[0]->method = "fused";
        return pp_stft_lower(builder, node, &bank);
    }

    mel_step *mel = pp_step_create(builder, sizeof *mel, node);
    if (!mel) return NULL;
    const int64_t cells = node->facts->frame_cells, bin_cells = node->inputs[0]->facts->frame_cells;
    mel->step.process = process;
    mel->channels = (pp_channels){(size_t)(cells / node->facts->shape[0]), builder->plan.info.isa};
    mel->bank = bank;
    mel->bin_count = (size_t)node->inputs[0]->facts->shape[0];
    mel->bins = pp_reserve(&mel->step.scratch_layout, bin_cells + PP_MEL_QUAD, sizeof(float));
    mel->bands = pp_reserve(&mel->step.scratch_layout, cells, sizeof(float));
    return &mel->step;
}

const pp_mel_design *pp_mel_design_of(const pp_node *mel) {
    return &((const mel_node *)mel)->design;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    info->empty_bands = (int64_t)pp_mel_empty_bands(pp_mel_design_of(node));
}

static const pp_operation operation = {
    .kind = "Mel", .absorbs = absorbs, .lower = lower, .describe = describe};

static bool has_same_bins(const pp_node *a, const pp_node *b) {
    return a && a->facts->rank == b->facts->rank && a->facts->shape[0] == b->facts->shape[0];
}

/* The stft whose bins are the first frame axis of `node`, or NULL. */
static const pp_node *find_stft(const pp_node *node) {
    while (!pp_stft_size(node)) {
        const pp_node *earlier = node->inputs[has_same_bins(node->inputs[0], node) ? 0 : 1];
        if (node->operation == &operation || !has_same_bins(earlier, node)) return NULL;
        node = earlier;
    }
    return node;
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
    if (mel->kaldi && mel->htk) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "htk",
                               "kaldi and htk are two kinds of bank; keep one of them");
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
    const double rate = stft->inputs[0]->facts->rate;
    if (rate == 0) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "mel places its bands in hertz, so the input needs a rate");
    }
    design->mel.bands = mel->bands ? mel->bands : DEFAULT_BANDS;
    design->mel.fmin = mel->fmin;
    design->mel.fmax = mel->fmax == 0 ? rate / 2 : mel->fmax;
    design->mel.norm = mel->norm;
    design->mel.htk = mel->htk;
    design->mel.kaldi = mel->kaldi;
    design->bins = (size_t)stft->facts->shape[0];
    design->bin_hertz = rate / (double)pp_stft_size(stft);
    return check_mel(builder, &design->mel);
}

const pp_wire *pp_add_mel(pp_builder *builder, const pp_wire *source, const pp_mel *mel) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, mel)) return NULL;
    const char *scale = mel->kaldi ? "kaldi" : mel->htk ? "htk" : "slaney";
    mel_node *node = pp_node_open(builder, sizeof *node, &operation, source, scale);
    if (!node || !design_bank(builder, source, mel, &node->design) ||
        !pp_builder_check_f32(builder, source, "mel")) {
        return NULL;
    }
    node->node.facts->shape[0] = node->design.mel.bands;
    if (source->facts->rank == 1) node->node.facts->labels = NULL;
    return pp_node_close(builder, &node->node);
}
