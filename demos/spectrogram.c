/* A pooled mel spectrogram of the default microphone: a line of text each 50 ms, with low pitches
 * on the left. It makes its plan from typed calls, not from text. Ctrl-C ends it. */
#include <math.h>
#include <portaudio.h>
#include <pulsepool/pulsepool.h>
#include <stdio.h>

enum { RATE = 48000, BLOCK = 480, COLUMNS = 64 };

/* stft n=2048 hop=480 | mel bands=128 fmax=8000 | db | max k=5,2 s=5,2 */
static pp_status make_plan(double rate, pp_plan **plan, pp_error *error) {
    const pp_input input = {.dtype = PP_F32, .rate = rate, .pulse = BLOCK};
    const pp_pool pool = {.op = PP_POOL_MAX, .kernel = {5, 2}, .stride = {5, 2}};
    pp_builder *builder;
    const pp_status status = pp_builder_create(&input, NULL, &builder, error);
    if (status != PP_OK) return status;
    const pp_wire *wire = pp_builder_input(builder);
    wire = pp_add_stft(builder, wire, &(pp_stft){.n = 2048, .hop = BLOCK});
    wire = pp_add_mel(builder, wire, &(pp_mel){.bands = 128, .fmax = 8000});
    wire = pp_add_db(builder, wire, 1e-10, false);
    return pp_builder_finish(builder, pp_add_pool(builder, wire, &pool), plan, error);
}

static void draw(const float decibels[COLUMNS]) {
    static const char shades[] = " .:-=+*#%@"; /* from -50 dB, in steps of 8 */
    for (int i = 0; i < COLUMNS; i++)
        putchar(shades[(int)fminf(fmaxf((decibels[i] + 50) / 8, 0), 9)]);
    putchar('\n');
    fflush(stdout);
}

/* The plan takes the rate at which the device really runs, which may differ from the one asked. */
static PaError run_spectrogram(pp_plan **plan, pp_stream **stream) {
    /* Nothing is played, so blocking reads will do: PortAudio's buffer is the queue. */
    PaStream *audio;
    PaError fault = Pa_OpenDefaultStream(&audio, 1, 0, paFloat32, RATE, BLOCK, NULL, NULL);
    if (fault) return fault;
    pp_error error;
    if (make_plan(Pa_GetStreamInfo(audio)->sampleRate, plan, &error) != PP_OK) {
        fprintf(stderr, "%s\n", error.message);
        return paInvalidSampleRate;
    }
    if (pp_stream_create(*plan, stream) != PP_OK) return paInsufficientMemory;

    fault = Pa_StartStream(audio);
    while (!fault && !ferror(stdout)) {
        float samples[BLOCK], line[COLUMNS];
        size_t produced = 0;
        fault = Pa_ReadStream(audio, samples, BLOCK);
        if (fault == paInputOverflowed) {
            fputs("(some input was lost)\n", stderr);
            fault = paNoError;
        }
        if (!fault) pp_stream_push(*stream, samples, BLOCK, line, 1, &produced);
        if (produced) draw(line);
    }
    return fault;
}

int main(void) {
    pp_plan *plan = NULL;
    pp_stream *stream = NULL;
    PaError fault = Pa_Initialize();
    if (!fault) {
        fault = run_spectrogram(&plan, &stream);
        Pa_Terminate();
    }
    if (fault) fprintf(stderr, "Cannot record: %s\n", Pa_GetErrorText(fault));
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return fault != paNoError;
}
