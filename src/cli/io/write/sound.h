/* What every writer of sound shares: frames of [channels] as samples. They are rounded and clipped
 * here, so that what was read from PCM goes back to the same bits, and so that clipping is counted.
 */
#ifndef CLI_IO_WRITE_SOUND_H
#define CLI_IO_WRITE_SOUND_H

#include "io/audio_encoding.h"
#include "io/write/writer.h"

enum { SOUND_CHUNK_SAMPLES = 8192 };

typedef struct sound {
    int channels, rate;
    uint32_t speakers; /* from named_speakers */
    const audio_encoding *encoding;
    bool is_lossy; /* so floats are clipped too */

    uint64_t over_count, nan_count;
    double peak;
    double reals[SOUND_CHUNK_SAMPLES];
    int32_t integers[SOUND_CHUNK_SAMPLES]; /* at the top of their 32 bits */
    unsigned char bytes[SOUND_CHUNK_SAMPLES * sizeof(double)];
} sound;

/* The layout that an output should name: 0 if it is unknown, or plain mono or stereo. */
uint32_t named_speakers(const stream_format *format);

/* Refuses a stream that is no sound. The encoding is the one `asked` for, if that is not NULL, and
 * otherwise the input's. */
bool sound_describe(sound *audio, const writer *out, const char *asked);

/* For FLAC and its like: falls back to pcm24 from a deeper encoding. False if that was `asked`. */
bool sound_limit_to_24_bits(sound *audio, const char *asked);

size_t sound_frame_bytes(const sound *audio);

/* Takes the next `count` samples: `reals` of a float encoding, and otherwise `integers`. */
typedef bool sample_store(writer *out, sound *audio, size_t count);

bool sound_write(writer *out, sound *audio, const frame_block *block, sample_store *store);

/* Writes them to the sink as WAV has them: little-endian, and unsigned at 8 bits. */
sample_store sound_store_packed;

/* Gives notice of a rounded rate, of clipping and of NaN. */
void sound_report_losses(const writer *out, const sound *audio);

/* Gives notice that format `name` holds the channels, but not which speaker each is for. */
void sound_report_unnamed_speakers(const writer *out, const sound *audio, const char *name);

/* As "FL+FR+LFE". */
short_text describe_speakers(uint32_t speakers);

#endif
