/* Uncompressed samples that follow a header in one piece. Their end is decided here, since a header
 * may hold a placeholder, or claim more or less than there is. */
#ifndef CLI_IO_READ_PCM_READER_H
#define CLI_IO_READ_PCM_READER_H

#include "io/read/reader.h"
#include "io/read/trailer.h"
#include "io/speakers.h"

typedef struct pcm_layout {
    int rate, channels;
    int subtype; /* libsndfile's, with an audio_encoding */
    bool is_big_endian;
    bool has_24_bits_in_32; /* and does not say at which end */
    int64_t data_offset;
    uint64_t data_bytes; /* as declared */
    chunk_style chunks;
    uint32_t speakers;
    bool is_reordered;
    unsigned char order[MOST_SPEAKERS];
} pcm_layout;

bool pcm_reader_open(reader *in, const pcm_layout *layout);

/* Peeks at a WAV, RF64, BW64 or W64 header. False unless it is well formed and of such samples. */
bool wav_header_peek(source *bytes, pcm_layout *layout);

#endif
