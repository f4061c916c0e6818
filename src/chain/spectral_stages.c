/* The stages that work on frequencies. */
#include "chain/options.h"
#include "chain/stages.h"
#include "pulsepool/spectral.h"

static const pp_wire *build_stft(const pp_call *call) {
    static const char *const windows[] = {
        [PP_STFT_HANN] = "hann", [PP_STFT_HAMMING] = "hamming", [PP_STFT_RECT] = "rect"};
    const pp_argument *window = pp_call_find(call, "window");
    pp_stft stft = {.center = has(call, "center")};
    stft.n = count_or(call, "n", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    stft.hop = count_or(call, "hop", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    stft.win = count_or(call, "win", PP_COUNT_IN_TIME | PP_COUNT_POSITIVE, 0);
    if (window)
        stft.window = (pp_stft_window)pp_value_choice(call, window, windows, COUNT_OF(windows));
    stft.power = positive_or_unset(call, "power", "1 or 2");
    return pp_add_stft(call->builder, call->source, &stft);
}

static const pp_wire *build_mel(const pp_call *call) {
    static const char *const norms[] = {
        [PP_MEL_NORM_SLANEY] = "slaney", [PP_MEL_NORM_NONE] = "none"};
    const pp_argument *norm = pp_call_find(call, "norm");
    pp_mel mel = {.htk = has(call, "htk")};
    mel.bands = count_or(call, "bands", PP_COUNT_POSITIVE, 0);
    mel.fmin = number_or(call, "fmin", 0);
    mel.fmax = positive_or_unset(call, "fmax", "8000");
    if (norm) mel.norm = (pp_mel_norm)pp_value_choice(call, norm, norms, COUNT_OF(norms));
    return pp_add_mel(call->builder, call->source, &mel);
}

const pp_syntax pp_spectral_stages[] = {
    {"stft", .build = build_stft, .example = "n=512",
     .options = {"n", "hop", "win", "window", "power"}, .flags = {"center"}},
    {"mel", .build = build_mel, .options = {"bands", "fmin", "fmax", "norm"}, .flags = {"htk"}},
    {NULL},
};
