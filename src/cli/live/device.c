#include "live/device.h"

#include "base/signals.h"
#include "values.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Probing opens every device of every host API in turn. */
enum { PROBE_SECONDS = 20, CALL_SECONDS = 8, CLOSE_SECONDS = 2 };

static void expect_answer_within(unsigned seconds) {
    static const failure hung = {
        .kind = FAILURE_OTHER,
        .message = "the sound system hangs or is misconfigured; check the device's cable and "
                   "ALSA's configuration, restart the sound server, or try another --device"};
    signals_set_deadline(seconds, &hung);
}

static bool can_record(PaDeviceIndex index) {
    const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
    return info && info->maxInputChannels > 0;
}

static PaDeviceIndex default_device(void) {
    if (can_record(Pa_GetDefaultInputDevice())) return Pa_GetDefaultInputDevice();
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++)
        if (can_record(index)) return index;
    return paNoDevice;
}

static const char *describe_error(PaError error) {
    return error == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText
                                             : Pa_GetErrorText(error);
}

bool device_probe(device *card, failure *why) {
    silence_libraries();
    expect_answer_within(PROBE_SECONDS);
    PaError error = Pa_Initialize();
    signals_clear_deadline();
    card->initialized = error == paNoError;
    if (!card->initialized) return fail(why, "cannot start PortAudio: %s", describe_error(error));
    return default_device() != paNoDevice ||
           fail(why, "no sound device can record. Plug one in, close programs that hold it, or "
                     "start the sound server; or pipe sound from elsewhere into "
                     "`pulsepool run CHAIN -`");
}

void device_print_all(FILE *file) {
    fputs("   #  channels  rate (Hz)  latency (ms)  name\n", file);
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++) {
        if (!can_record(index)) continue;
        const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
        fprintf(file, "%c%3d  %8d  %9.0f  %12.1f  %s (%s)\n", index == default_device() ? '*' : ' ',
                index, info->maxInputChannels, info->defaultSampleRate,
                1000 * info->defaultHighInputLatency, info->name,
                Pa_GetHostApiInfo(info->hostApi)->name);
    }
}

static bool name_has(PaDeviceIndex index, const char *part) {
    if (!can_record(index)) return false;
    for (const char *rest = Pa_GetDeviceInfo(index)->name; *rest; rest++)
        if (strncasecmp(rest, part, strlen(part)) == 0) return true;
    return false;
}

static bool refuse_device(const char *wanted, bool ambiguous, failure *why) {
    failure_set(why, FAILURE_USAGE,
                "'--device %s' names %s; give the number or the name of one:", wanted,
                ambiguous ? "several devices" : "no device that can record");
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++)
        if (name_has(index, ambiguous ? wanted : ""))
            failure_append(why, "\n  %d  %s", index, Pa_GetDeviceInfo(index)->name);
    return false;
}

static bool find_device(const char *wanted, PaDeviceIndex *found, failure *why) {
    int64_t number;
    *found = default_device();
    if (!wanted) return true;
    if (parse_integer(wanted, 0, INT_MAX, &number)) {
        *found = (PaDeviceIndex)number;
        return can_record(*found) || refuse_device(wanted, false, why);
    }
    int matches = 0;
    for (PaDeviceIndex index = 0; index < Pa_GetDeviceCount(); index++) {
        if (!name_has(index, wanted)) continue;
        *found = index;
        matches++;
        /* Otherwise "default" could never be told from "sysdefault". */
        if (strcasecmp(Pa_GetDeviceInfo(index)->name, wanted) == 0) return true;
    }
    return matches == 1 || refuse_device(wanted, matches > 1, why);
}

static PaError try_format(const device *card, int channels, double rate) {
    PaStreamParameters parameters = card->parameters;
    parameters.channelCount = channels;
    expect_answer_within(CALL_SECONDS);
    PaError error = Pa_IsFormatSupported(&parameters, NULL, rate);
    signals_clear_deadline();
    return error;
}

static bool refuse_rate(const device *card, double rate, failure *why) {
    static const double usual[] = {8000, 16000, 22050, 32000, 44100, 48000, 88200, 96000, 192000};
    failure_set(why, FAILURE_USAGE, "'%s' refuses '--rate %.10g'; its own is %.0f Hz, and it takes",
                card->info->name, rate, card->info->defaultSampleRate);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (try_format(card, card->parameters.channelCount, usual[i]) == paFormatIsSupported)
            failure_append(why, " %.0f", usual[i]);
    return false;
}

static bool fail_recording(const device *card, PaError error, failure *why) {
    return fail(why,
                "cannot record from '%s': %s. Close programs that hold it, or pick another from "
                "`pulsepool devices`",
                card->info->name, describe_error(error));
}

static bool check_format(const device *card, failure *why) {
    int channels = card->parameters.channelCount;
    PaError error = try_format(card, channels, fraction_to_double(card->rate));
    if (error == paInvalidChannelCount)
        return refuse(why, "'%s' refuses '--channels %d'; it has %d, and `slice` picks among them",
                      card->info->name, channels, card->info->maxInputChannels);
    if (error == paInvalidSampleRate) return refuse_rate(card, fraction_to_double(card->rate), why);
    return error == paFormatIsSupported || fail_recording(card, error, why);
}

bool device_choose(device *card, const options *given, failure *why) {
    PaDeviceIndex index;
    if (!find_device(given->device, &index, why)) return false;
    card->info = Pa_GetDeviceInfo(index);
    card->rate = given->reading.rate;
    if (card->rate.numerator == 0)
        card->rate = (fraction){(int64_t)card->info->defaultSampleRate, 1};
    card->parameters = (PaStreamParameters){
        .device = index,
        .channelCount = given->channels ? (int)given->channels : 1,
        .sampleFormat = paFloat32,
        .suggestedLatency = given->latency.numerator ? fraction_to_double(given->latency)
                                                     : card->info->defaultHighInputLatency,
    };
    return check_format(card, why);
}

stream_format device_format(const device *card) {
    stream_format format = format_of_frames(PP_F32, 1, &(int64_t){card->parameters.channelCount});
    format.input_rate = card->rate;
    format.comes_once = true;
    return format;
}

static int on_audio(const void *input, void *output, unsigned long frames,
                    const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags,
                    void *live) {
    (void)output, (void)times;
    capture_feed(live, input, input ? frames : 0, flags & (paInputOverflow | paInputUnderflow));
    return paContinue;
}

/* A device may run a little off the rate that it agreed to. Durations, filters and the outputs'
 * headers then follow the true one. A difference that is less than a crystal's error is ignored. */
static void adopt_true_rate(device *card, double true_rate) {
    const double asked = fraction_to_double(card->rate), tolerance = 1e-5;
    if (!(true_rate >= 1) || fabs(true_rate - asked) <= tolerance * asked) return;
    fraction_multiply((fraction){llround(1000 * true_rate), 1}, (fraction){1, 1000}, INT64_MAX,
                      &card->rate);
    notify("'%s' runs at %.10g Hz, and not at the %.10g Hz asked of it", card->info->name,
           fraction_to_double(card->rate), asked);
}

bool device_open(device *card, capture *live, failure *why) {
    expect_answer_within(CALL_SECONDS);
    /* A fixed block size would make PortAudio add a buffer, and its latency. */
    PaError error =
        Pa_OpenStream(&card->stream, &card->parameters, NULL, fraction_to_double(card->rate),
                      paFramesPerBufferUnspecified, paNoFlag, on_audio, live);
    signals_clear_deadline();
    if (error != paNoError) return fail_recording(card, error, why);
    const PaStreamInfo *opened = Pa_GetStreamInfo(card->stream);
    card->latency_seconds = opened->inputLatency;
    adopt_true_rate(card, opened->sampleRate);
    return true;
}

bool device_start(device *card, failure *why) {
    expect_answer_within(CALL_SECONDS);
    PaError error = Pa_StartStream(card->stream);
    signals_clear_deadline();
    return error == paNoError || fail_recording(card, error, why);
}

void device_close(device *card, const failure *why) {
    if (!card->initialized) return;
    signals_set_deadline(CLOSE_SECONDS, why);
    Pa_Terminate(); /* which closes the stream too */
    signals_clear_deadline();
}
