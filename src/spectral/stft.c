/** `stft`: a spectrum of each window that its Delay shows it. It has no history of its own. */
#include "spectral/stft.h"

#include <math.h>

#include "spectral/stft_step.h"

typedef struct stft_node {
    pp_node node;
    pp_window window;
    pp_spectrum_design design;
    pp_emphasis emphasis;
} stft_node;

pp_step *pp_stft_lower(pp_builder *builder, pp_node *host, const pp_mel_bank *bank) {
    const stft_node *stft = (const stft_node *)pp_first_absorbed(host);
    return pp_stft_step_create(builder, host, &stft->window, &stft->design, &stft->emphasis, bank);
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    return pp_stft_lower(builder, node, NULL);
}

static bool reads_window(const pp_node *node, pp_window_request *request) {
    *request = (pp_window_request){.window = &((const stft_node *)node)->window,
                                   .pads_empty_stream = true};
    return true;
}

static int64_t batch_frames(const pp_builder *builder, const pp_node *node) {
    const size_t batch =
        pp_spectrum_best_batch(((const stft_node *)node)->design.n, builder->plan.info.isa);
    return (int64_t)pp_windows_to_fill(batch,
                                       (size_t)(node->facts->frame_cells / node->facts->shape[0]));
}

static void describe(const pp_node *node, pp_stage_info *info) {
    info->kernel = (int64_t)((const stft_node *)node)->design.n;
    info->stride = ((const stft_node *)node)->window.stride;
}

static const pp_operation operation = {.kind = "Stft",
                                       .reads_window = reads_window,
                                       .batch_frames = batch_frames,
                                       .lower = lower,
                                       .describe = describe};

int64_t pp_stft_size(const pp_node *node) {
    return node->operation == &operation ? (int64_t)((const stft_node *)node)->design.n : 0;
}

/* Checks */

static bool check_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    if (source->facts->rank > 1) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "stft reads samples: scalar frames, or frames with one axis of "
                               "channels; these have %d axes",
                               source->facts->rank);
    }
    if (stft->n < 1 || stft->n > PP_MAX_SPECTRAL_SIZE) {
        return pp_builder_fail(builder, stft->n < 1 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, "n",
                               "an stft's n must be from 1 to %d", PP_MAX_SPECTRAL_SIZE);
    }
    if (stft->win < 0 || stft->win > stft->n) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "win",
                               "win must be from 1 to n, which is %lld", (long long)stft->n);
    }
    if (stft->hop < 0 || stft->hop > PP_MAX_COUNT) {
        return pp_builder_fail(builder, stft->hop < 0 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, "hop",
                               "hop must be from 1 to %d", PP_MAX_COUNT);
    }
    if ((unsigned)stft->window > PP_STFT_POVEY) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "window",
                               "an stft's window is hann, hamming, rect or povey");
    }
    return (stft->power >= 0 && isfinite(stft->power)) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "power",
                           "power must be finite and above 0, such as 1 or 2");
}

static bool check_framing(pp_builder *builder, const pp_stft *stft) {
    if ((unsigned)stft->align > PP_STFT_ALIGN_START) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "align",
                               "an stft's align is middle or start");
    }
    if (stft->align == PP_STFT_ALIGN_START && stft->center) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "center",
                               "center does not go with align=start; remove one of the two, or put "
                               "a pad stage first");
    }
    return fabs(stft->preemph) <= 1 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, "preemph",
                           "preemph must be from -1 to 1, such as 0.97");
}

/* Adding */

static void set_facts(pp_node *node, const pp_node *source, const pp_window *window) {
    pp_facts *facts = node->facts;
    facts->rank++;
    facts->shape[1] = source->facts->shape[0];
    facts->frame_strides[1] = source->facts->frame_strides[0];
    facts->shape[0] = pp_stft_size(node) / 2 + 1;
    facts->frame_strides[0] = 1;
    pp_node_slide(node, window);
    /* Unlike a pool, and like librosa, it has a window even if there is only padding to fill it. */
    const int64_t of_padding = pp_window_complete(window, window->after);
    facts->length = pp_max(facts->length, of_padding);
    if (node->timing.only_at_end) node->timing.early = pp_max(node->timing.early, of_padding);
}

const pp_wire *pp_add_stft(pp_builder *builder, const pp_wire *source, const pp_stft *stft) {
    static const char *const tapers[] = {"hann", "hamming", "rect", "povey"};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, stft) ||
        !pp_builder_check_f32(builder, source, "stft") || !check_stft(builder, source, stft) ||
        !check_framing(builder, stft)) {
        return NULL;
    }
    stft_node *node = pp_node_open(builder, sizeof *node, &operation, source, tapers[stft->window]);
    if (!node) return NULL;
    const int64_t taper_length = stft->win ? stft->win : stft->n;
    node->design.n = (size_t)stft->n;
    node->design.taper.window = stft->window;
    node->design.taper.length = (size_t)taper_length;
    node->design.power = stft->power == 0 ? 2 : stft->power;
    node->emphasis.detrends = stft->detrend;
    node->emphasis.factor = (float)stft->preemph;
    pp_window *window = &node->window;
    window->kernel = window->span = stft->align == PP_STFT_ALIGN_START ? taper_length : stft->n;
    window->stride = stft->hop ? stft->hop : pp_max(taper_length / 4, 1);
    window->dilation = 1;
    window->before = window->after = stft->center ? stft->n / 2 : 0;
    set_facts(&node->node, source, window);
    return pp_node_close(builder, &node->node);
}
