#include "io/audio_encoding.h"

#include "base/failure.h"

#include <sndfile.h>
#include <strings.h>

static const audio_encoding encodings[] = {
    {"pcm8", SF_FORMAT_PCM_U8, 1, false},  {"pcm8", SF_FORMAT_PCM_S8, 1, false},
    {"pcm16", SF_FORMAT_PCM_16, 2, false}, {"pcm24", SF_FORMAT_PCM_24, 3, false},
    {"pcm32", SF_FORMAT_PCM_32, 4, false}, {"f32", SF_FORMAT_FLOAT, 4, true},
    {"f64", SF_FORMAT_DOUBLE, 8, true},    {NULL, SF_FORMAT_ULAW, 1, false},
    {NULL, SF_FORMAT_ALAW, 1, false},
};

const audio_encoding *audio_encoding_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (encodings[i].name && strcasecmp(name, encodings[i].name) == 0) return &encodings[i];
    return NULL;
}

const audio_encoding *audio_encoding_of(int subtype) {
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (encodings[i].subtype == subtype) return &encodings[i];
    return NULL;
}
