/* The stages that work on frequencies: filters and spectra. */
#include "chain/options.h"
#include "chain/stages.h"
#include "chain/window.h"
#include "pulsepool/filter.h"
#include "pulsepool/spectral.h"

/* Reads a list of up to `most` numbers, and returns how many it has: `most` + 1 if there are more.
 */
static int read_numbers(const pp_call *call, const pp_argument *argument, double *numbers,
                        int most) {
    pp_word rest = argument->value;
    int count = 0;
    for (bool more = true; more; count++) {
        if (count == most) return most + 1;
        pp_argument entry = *argument;
        more = pp_word_split(rest, ',', &entry.value, &rest);
        if (entry.value.bytes == 0) {
            PP_CALL_REFUSE(
                call, argument,
                "an entry is empty; commas go between numbers, and spaces between options");
        } else {
            entry.word = entry.value;
        }
        numbers[count] = pp_value_number(call, &entry);
    }
    return count;
}

static const pp_wire *build_fir(const pp_call *call) {
    double taps[PP_MAX_FIR_TAPS];
    pp_fir fir = {.taps = taps, .axis = (int)axis_or(call, 0)};
    fir.tap_count = read_numbers(call, pp_call_find(call, "taps"), taps, PP_MAX_FIR_TAPS);
    /* Only time takes durations, and all the frame's axes are read alike. */
    const int place = fir.axis != 0 && fir.axis != -1 - pp_wire_facts(call->source)->rank;
    pp_pool window = {0};
    pp_call_read_axis_window(call, place, &window);
    fir.stride = window.stride[place];
    fir.dilation = window.dilation[place];
    fir.padding = window.padding[place];
    fir.before = window.before[place];
    fir.after = window.after[place];
    return pp_add_fir(call->builder, call->source, &fir);
}

static void read_coefficients(const pp_call *call, const char *name, double coefficients[3]) {
    const pp_argument *argument = pp_call_find(call, name);
    if (!argument) {
        pp_report_word(call->report, PP_ERROR_CHAIN, name, call->word,
                       "this stage needs %s=, as in 'biquad %s'", name, call->syntax->example);
    } else if (read_numbers(call, argument, coefficients, 3) > 3) {
        PP_CALL_REFUSE(call, argument,
                       "a biquad takes up to 3 numbers here; for a higher order, put a biquad for "
                       "each second-order section in a row");
    }
}

static const pp_wire *build_biquad(const pp_call *call) {
    double b[3] = {0}, a[3] = {0};
    read_coefficients(call, "b", b);
    read_coefficients(call, "a", a);
    return pp_add_biquad(call->builder, call->source, b, a);
}

static const pp_wire *build_lowpass(const pp_call *call) {
    const double hertz = number_or(call, "f", 0);
    return pp_add_lowpass(call->builder, call->source, hertz,
                          positive_or_unset(call, "q", "0.707"));
}

static const pp_wire *build_highpass(const pp_call *call) {
    const double hertz = number_or(call, "f", 0);
    return pp_add_highpass(call->builder, call->source, hertz,
                           positive_or_unset(call, "q", "0.707"));
}

static const pp_wire *build_weight(const pp_call *call) {
    static const char *const curves[] = {"k", "a"};
    const int curve = pp_value_choice(call, pp_call_find(call, "curve"), curves, COUNT_OF(curves));
    return pp_add_weight(call->builder, call->source, curve ? PP_WEIGHT_A : PP_WEIGHT_K);
}

static const pp_wire *build_stft(const pp_call *call) {
    static const char *const windows[] = {[PP_STFT_HANN] = "hann",
                                          [PP_STFT_HAMMING] = "hamming",
                                          [PP_STFT_RECT] = "rect",
                                          [PP_STFT_POVEY] = "povey"};
    static const char *const aligns[] = {
        [PP_STFT_ALIGN_MIDDLE] = "middle", [PP_STFT_ALIGN_START] = "start"};
    const pp_argument *window = pp_call_find(call, "window"), *align = pp_call_find(call, "align");
    pp_stft stft = {.center = has(call, "center"), .detrend = has(call, "detrend")};
    stft.n = count_or(call, "n", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    stft.hop = count_or(call, "hop", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    stft.win = count_or(call, "win", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    if (window)
        stft.window = (pp_stft_window)pp_value_choice(call, window, windows, COUNT_OF(windows));
    stft.power = positive_or_unset(call, "power", "1 or 2");
    stft.preemph = number_or(call, "preemph", 0);
    if (align) stft.align = (pp_stft_align)pp_value_choice(call, align, aligns, COUNT_OF(aligns));
    return pp_add_stft(call->builder, call->source, &stft);
}

static const pp_wire *build_mel(const pp_call *call) {
    static const char *const norms[] = {
        [PP_MEL_NORM_SLANEY] = "slaney", [PP_MEL_NORM_NONE] = "none"};
    const pp_argument *norm = pp_call_find(call, "norm");
    pp_mel mel = {.htk = has(call, "htk"), .kaldi = has(call, "kaldi")};
    mel.bands = count_or(call, "bands", PP_COUNT_POSITIVE, 0);
    mel.fmin = number_or(call, "fmin", 0);
    mel.fmax = positive_or_unset(call, "fmax", "8000");
    if (norm) mel.norm = (pp_mel_norm)pp_value_choice(call, norm, norms, COUNT_OF(norms));
    if (norm && mel.kaldi && mel.norm == PP_MEL_NORM_SLANEY)
        PP_CALL_REFUSE(call, norm, "kaldi's triangles have a height of 1; remove one of the two");
    return pp_add_mel(call->builder, call->source, &mel);
}

static const pp_wire *build_dct(const pp_call *call) {
    const int64_t terms = count_or(call, "n", PP_COUNT_POSITIVE, 0);
    return pp_add_dct(call->builder, call->source, terms, number_or(call, "lifter", 0));
}

const pp_syntax pp_spectral_stages[] = {
    {"fir", .build = build_fir, .example = "taps=0.25,0.5,0.25",
     .options = {"taps", "axis", "stride", "dilation", "pad"}},
    {"biquad", .build = build_biquad, .example = "b=1,-1 a=1,-0.995", .options = {"b", "a"}},
    {"lowpass", .build = build_lowpass, .example = "f=1000", .options = {"f", "q"}},
    {"highpass", .build = build_highpass, .example = "f=80", .options = {"f", "q"}},
    {"weight", .build = build_weight, .example = "curve=k", .options = {"curve"}},
    {"stft", .build = build_stft, .example = "n=512",
     .options = {"n", "hop", "win", "window", "power", "align", "preemph"},
     .flags = {"center", "detrend"}},
    {"mel", .build = build_mel, .options = {"bands", "fmin", "fmax", "norm"},
     .flags = {"htk", "kaldi"}},
    {"dct", .build = build_dct, .options = {"n", "lifter"}},
    {.name = NULL},
};
