/* A sound card's input, through PortAudio. Its ALSA back end can hang or abort in any call, so each
 * one here has a deadline, past which the program ends. */
#ifndef CLI_LIVE_DEVICE_H
#define CLI_LIVE_DEVICE_H

#include "live/capture.h"

#include <portaudio.h>

typedef struct device {
    bool initialized;
    const PaDeviceInfo *info;
    PaStreamParameters parameters;
    fraction rate;
    PaStream *stream;
    double latency_seconds; /* as the open stream reports it */
} device;

/* Starts PortAudio, and fails if nothing can record. Call device_close whether this succeeds or
 * not. */
bool device_probe(device *card, failure *why);

/* A table of the devices that can record. */
void device_print_all(FILE *file);

/* Picks the device, its rate and its channels as the options say, or says what would work. */
bool device_choose(device *card, const options *given, failure *why);

/* Opens it without starting it. Only now is its true rate known. */
bool device_open(device *card, capture *live, failure *why);

stream_format device_format(const device *card);

/* From here on, the callback feeds the capture that device_open was given. */
bool device_start(device *card, failure *why);

/* Call this after the outputs are closed: if the device hangs, the program reports `why` and exits
 * without returning. */
void device_close(device *card, const failure *why);

#endif
