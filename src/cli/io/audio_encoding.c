#include "io/audio_encoding.h"

#include "base/failure.h"

#include <sndfile.h>
#include <strings.h>

static const audio_encoding encodings[] = {
    {.name = "pcm8", .subtype = SF_FORMAT_PCM_U8, .bytes = 1},
    {.name = "pcm8", .subtype = SF_FORMAT_PCM_S8, .bytes = 1},
    {.name = "pcm16", .subtype = SF_FORMAT_PCM_16, .bytes = 2},
    {.name = "pcm24", .subtype = SF_FORMAT_PCM_24, .bytes = 3},
    {.name = "pcm32", .subtype = SF_FORMAT_PCM_32, .bytes = 4},
    {.name = "f32", .subtype = SF_FORMAT_FLOAT, .bytes = 4, .is_float = true},
    {.name = "f64", .subtype = SF_FORMAT_DOUBLE, .bytes = 8, .is_float = true},
    {.subtype = SF_FORMAT_ULAW, .bytes = 1},
    {.subtype = SF_FORMAT_ALAW, .bytes = 1},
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
