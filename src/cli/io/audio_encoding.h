/* The ways to store a sample in a fixed number of bytes. */
#ifndef CLI_IO_AUDIO_ENCODING_H
#define CLI_IO_AUDIO_ENCODING_H

#include <stdbool.h>

#define AUDIO_ENCODING_NAMES "pcm8 pcm16 pcm24 pcm32 f32 f64"

typedef struct audio_encoding {
    const char *name; /* NULL if it is read but not written */
    int subtype;      /* libsndfile's */
    int bytes;
    bool is_float;
} audio_encoding;

/* Each is NULL if there is none: compressed samples have no fixed size. */
const audio_encoding *audio_encoding_named(const char *name);
const audio_encoding *audio_encoding_of(int subtype);

#endif
