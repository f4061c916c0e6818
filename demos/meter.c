/* A level meter for the default microphone. The chain runs in the audio callback, and hands its
 * newest result to the main thread through atomics. Ctrl-C ends it. */
#include <portaudio.h>
#include <pulsepool/pulsepool.h>
#include <stdatomic.h>
#include <stdio.h>

enum { RATE = 48000, BLOCK = 256, BAR = 40 };

static const char chain[] = "peak = abs | max k=20ms s=20ms | max k=1s pad=causal\n"
                            "rms k=300ms s=20ms pad=causal | concat peak | db amplitude";

static _Atomic float rms_db = -100, peak_db = -100;

static int on_audio(const void *in, void *out, unsigned long frames,
                    const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                    void *place) {
    (void)out, (void)time, (void)flags;
    pp_stream *stream = *(pp_stream **)place;
    float levels[2]; /* a block is shorter than the stride, so it completes one frame at most */
    size_t produced;
    if (pp_stream_push(stream, in, frames, levels, 1, &produced) != PP_OK) return paAbort;
    if (produced) {
        rms_db = levels[0];
        peak_db = levels[1];
    }
    return paContinue;
}

static void draw(float rms, float peak) {
    printf("\rrms %6.1f dB  peak %6.1f dB  ", rms, peak);
    for (int i = 0; i < BAR; i++) {
        const float mark = 1.5F * (float)(i - BAR);
        putchar(mark < rms ? '#' : mark < peak ? '-' : ' ');
    }
    fflush(stdout);
}

/* The plan takes the rate at which the device really runs, which may differ from the one asked. */
static PaError run_meter(pp_plan **plan, pp_stream **stream) {
    PaStream *audio;
    PaError fault = Pa_OpenDefaultStream(&audio, 1, 0, paFloat32, RATE, BLOCK, on_audio, stream);
    if (fault) return fault;
    const double rate = Pa_GetStreamInfo(audio)->sampleRate;
    const pp_input input = {.dtype = PP_F32, .rate = rate, .pulse = BLOCK};
    pp_error error;
    if (pp_plan_parse(chain, &input, NULL, plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return paInvalidSampleRate;
    }
    if (pp_stream_create(*plan, stream) != PP_OK) return paInsufficientMemory;

    fault = Pa_StartStream(audio);
    while (!fault && !ferror(stdout)) {
        draw(rms_db, peak_db);
        Pa_Sleep(50);
        if (Pa_IsStreamActive(audio) != 1) fault = paDeviceUnavailable;
    }
    return fault;
}

int main(void) {
    pp_plan *plan = NULL;
    pp_stream *stream = NULL;
    PaError fault = Pa_Initialize();
    if (!fault) {
        fault = run_meter(&plan, &stream);
        Pa_Terminate(); /* first, so that no callback outlives the stream */
    }
    if (fault) fprintf(stderr, "Cannot record: %s\n", Pa_GetErrorText(fault));
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return fault != paNoError;
}
