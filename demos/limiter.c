/* A look-ahead limiter from the default input to the default output. Wear headphones.
 * The plan is clocked, so a block of any size gives as many frames as it brings. */
#include <portaudio.h>
#include <pulsepool/pulsepool.h>
#include <stdio.h>
#include <string.h>

#include "limiter_chain.h"

enum { RATE = 48000, CHANNELS = 2 };

static int on_audio(const void *in, void *out, unsigned long frames,
                    const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                    void *place) {
    (void)time, (void)flags;
    pp_stream *stream = *(pp_stream **)place;
    /* In place, as one of a row of effects on `out`. Alone, it could read `in` directly. */
    memcpy(out, in, frames * CHANNELS * sizeof(float));
    size_t produced;
    const pp_status status = pp_stream_push(stream, out, frames, out, frames, &produced);
    return status == PP_OK ? paContinue : paAbort;
}

/* The plan takes the rate at which the device really runs, which may differ from the one asked. */
static PaError run_limiter(pp_plan **plan, pp_stream **stream) {
    PaStream *audio;
    PaError fault = Pa_OpenDefaultStream(&audio, CHANNELS, CHANNELS, paFloat32, RATE,
                                         paFramesPerBufferUnspecified, on_audio, stream);
    if (fault) return fault;
    const double rate = Pa_GetStreamInfo(audio)->sampleRate;
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {CHANNELS}, .rate = rate};
    const pp_options options = {.clocked = true};
    pp_error error;
    if (pp_plan_parse(limiter_chain, &input, &options, plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return paInvalidSampleRate;
    }
    if (pp_stream_create(*plan, stream) != PP_OK) return paInsufficientMemory;

    fault = Pa_StartStream(audio);
    if (fault) return fault;
    printf("The limiter adds %lld frames of delay. Press Enter to stop.\n",
           (long long)pp_plan_describe(*plan)->delay);
    getchar();
    return paNoError;
}

int main(void) {
    pp_plan *plan = NULL;
    pp_stream *stream = NULL;
    PaError fault = Pa_Initialize();
    if (!fault) {
        fault = run_limiter(&plan, &stream);
        Pa_Terminate(); /* first, so that no callback outlives the stream */
    }
    if (fault) fprintf(stderr, "Cannot record and play in stereo: %s\n", Pa_GetErrorText(fault));
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return fault != paNoError;
}
