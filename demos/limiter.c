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
                    void *stream) {
    (void)time, (void)flags;
    /* In place, as one of a row of effects on `out`. Alone, it could read `in` directly. */
    memcpy(out, in, frames * CHANNELS * sizeof(float));
    size_t produced;
    const pp_status status = pp_stream_push(stream, out, frames, out, frames, &produced);
    return status == PP_OK ? paContinue : paAbort;
}

int main(void) {
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {CHANNELS}, .rate = RATE};
    const pp_options options = {.clocked = true};
    pp_plan *plan;
    pp_stream *stream;
    pp_error error;
    if (pp_plan_parse(limiter_chain, &input, &options, &plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    if (pp_stream_create(plan, &stream) != PP_OK) return 1;

    PaStream *audio = NULL;
    PaError fault = Pa_Initialize();
    if (!fault) {
        fault = Pa_OpenDefaultStream(&audio, CHANNELS, CHANNELS, paFloat32, RATE,
                                     paFramesPerBufferUnspecified, on_audio, stream);
    }
    if (!fault) fault = Pa_StartStream(audio);
    if (fault) {
        fprintf(stderr, "Cannot record and play in stereo: %s\n", Pa_GetErrorText(fault));
    } else {
        printf("The limiter adds %lld frames of delay. Press Enter to stop.\n",
               (long long)pp_plan_describe(plan)->delay);
        getchar();
    }

    Pa_Terminate(); /* first, so that no callback outlives the stream */
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return fault != paNoError;
}
