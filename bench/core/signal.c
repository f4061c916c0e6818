#include "core/signal.h"

#include "core/support.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TIMED_BYTES = 256 * 1024, LEAST_TIMED_PULSES = 4, MADE_UP_SAMPLES = 400009 };

/* Each cell of a frame plays the sound from its own place. */
enum { CHANNEL_LAG = 37813 };

static void *read_recording(const char *folder, const char *name, size_t *bytes) {
    char path[4096] = "";
    append(path, sizeof path, "%s/%s.raw", folder, name);
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status)) fail("%s: %s", path, strerror(errno));
    *bytes = (size_t)status.st_size;
    void *data = allocate(*bytes);
    if (*bytes < sizeof(float) || fread(data, 1, *bytes, file) != *bytes)
        fail("%s holds no signal", path);
    fclose(file);
    return data;
}

/* A gliding tone and noise, which swell and fade like syllables. */
static float *make_up_sound(void) {
    float *samples = allocate(MADE_UP_SAMPLES * sizeof *samples);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < MADE_UP_SAMPLES; i++) {
        double t = (double)i, phase = t / 50 + 30 * sin(t / 9000);
        double voice = 0.55 * sin(phase) + 0.3 * sin(5 * phase) + 0.3 * (erand48(seed) - 0.5);
        samples[i] = (float)(voice * sin(t / 3100) * (0.7 + 0.3 * sin(t / 41000)));
    }
    return samples;
}

/* Integers use half of their range, so that no textbook sum of 100,000 of them overflows. */
static void set_cell(const job *j, void *cells, size_t index, double sample) {
    switch (j->dtype) {
    case PP_F32: ((float *)cells)[index] = (float)(j->denormal ? sample * FLT_MIN : sample); break;
    case PP_F64: ((double *)cells)[index] = j->denormal ? sample * DBL_MIN : sample; break;
    case PP_I8: ((int8_t *)cells)[index] = (int8_t)(sample * 0x1p6); break;
    case PP_U8: ((uint8_t *)cells)[index] = (uint8_t)((sample + 1) * 0x1p6); break;
    case PP_I16: ((int16_t *)cells)[index] = (int16_t)(sample * 0x1p14); break;
    case PP_U16: ((uint16_t *)cells)[index] = (uint16_t)((sample + 1) * 0x1p13); break;
    case PP_I32: ((int32_t *)cells)[index] = (int32_t)(sample * 0x1p30); break;
    case PP_U32: ((uint32_t *)cells)[index] = (uint32_t)((sample + 1) * 0x1p30); break;
    default: fail("no job has the type %s", pp_dtype_name(j->dtype));
    }
}

double cell_value(pp_dtype dtype, const void *cells, size_t index) {
    switch (dtype) {
    case PP_F32: return ((const float *)cells)[index];
    case PP_F64: return ((const double *)cells)[index];
    case PP_I8: return ((const int8_t *)cells)[index];
    case PP_U8: return ((const uint8_t *)cells)[index];
    case PP_I16: return ((const int16_t *)cells)[index];
    case PP_U16: return ((const uint16_t *)cells)[index];
    case PP_I32: return ((const int32_t *)cells)[index];
    case PP_U32: return ((const uint32_t *)cells)[index];
    default: fail("no job has the type %s", pp_dtype_name(dtype));
    }
}

static void fill_with_sound(const job *j, const char *folder, const signal_pulses *s) {
    static float *samples; /* one run has one folder, so the sound is kept */
    static size_t bytes = MADE_UP_SAMPLES * sizeof *samples;
    if (!samples) samples = folder ? read_recording(folder, "audio", &bytes) : make_up_sound();
    size_t length = bytes / sizeof *samples, cells = job_in_cells(j), lag = CHANNEL_LAG % length;
    for (size_t frame = 0; frame < s->count * job_pulse(j); frame++) {
        size_t at = frame % length;
        for (size_t cell = 0; cell < cells; cell++) {
            set_cell(j, s->copies[1], frame * cells + cell, samples[at]);
            at = at + lag < length ? at + lag : at + lag - length;
        }
    }
}

static void fill_with_frames(const job *j, const char *folder, const signal_pulses *s) {
    size_t bytes, total = s->count * s->pulse_bytes;
    char *frames = read_recording(folder, j->recording, &bytes);
    if (bytes % (s->pulse_bytes / job_pulse(j)))
        fail("%s/%s.raw does not hold whole frames of %s", folder, j->recording, j->name);
    for (size_t at = 0; at < total; at += bytes)
        memcpy(s->copies[1] + at, frames, smaller(bytes, total - at));
    free(frames);
}

signal_pulses signal_create(const job *j, const char *folder, size_t least_pulses) {
    signal_pulses s = {.pulse_bytes = job_in_bytes(j)};
    s.timed_count = larger(TIMED_BYTES / s.pulse_bytes, LEAST_TIMED_PULSES);
    s.count = larger(s.timed_count, least_pulses);
    s.copies[1] = allocate(s.count * s.pulse_bytes);
    if (folder && j->recording)
        fill_with_frames(j, folder, &s);
    else
        fill_with_sound(j, folder, &s);
    return s;
}

void signal_destroy(signal_pulses *s) {
    for (size_t planes = 1; planes <= MOST_PLANES; planes++)
        free(s->copies[planes]);
}

const char *signal_data(signal_pulses *s, const job *j, size_t planes) {
    if (s->copies[planes]) return s->copies[planes];
    size_t row_bytes = job_channels(j) * pp_dtype_bytes(j->dtype), piece = row_bytes / planes;
    char *to = s->copies[planes] = allocate(s->count * s->pulse_bytes);
    for (size_t pulse = 0; pulse < s->count; pulse++) {
        const char *from = s->copies[1] + pulse * s->pulse_bytes;
        for (size_t plane = 0; plane < planes; plane++)
            for (size_t at = plane * piece; at < s->pulse_bytes; at += row_bytes, to += piece)
                memcpy(to, from + at, piece);
    }
    return s->copies[planes];
}
