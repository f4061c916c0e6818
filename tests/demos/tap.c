/* Listens on both sides of a stereo demo's callback, which the real PortAudio still drives. From
 * outside, the demo's delay cannot be told apart from the sound card's.
 * The file `tap.f32` gets four floats a frame: the two that came in, and the two that went out. */
#include <portaudio.h>
#include <stdio.h>

typedef PaError opener(PaStream **stream, int inputs, int outputs, PaSampleFormat format,
                       double rate, unsigned long block, PaStreamCallback *callback, void *data);
opener __real_Pa_OpenDefaultStream, __wrap_Pa_OpenDefaultStream;

static PaStreamCallback *demo_callback;
static FILE *tap;

static int tapped_callback(const void *in, void *out, unsigned long frames,
                           const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags,
                           void *data) {
    const int result = demo_callback(in, out, frames, time, flags, data);
    for (unsigned long t = 0; t < frames; t++) {
        fwrite((const float *)in + 2 * t, sizeof(float), 2, tap);
        fwrite((const float *)out + 2 * t, sizeof(float), 2, tap);
    }
    return result;
}

PaError __wrap_Pa_OpenDefaultStream(PaStream **stream, int inputs, int outputs,
                                    PaSampleFormat format, double rate, unsigned long block,
                                    PaStreamCallback *callback, void *data) {
    demo_callback = callback;
    tap = fopen("tap.f32", "wb");
    if (!tap) return paInternalError;
    return __real_Pa_OpenDefaultStream(stream, inputs, outputs, format, rate, block,
                                       tapped_callback, data);
}
