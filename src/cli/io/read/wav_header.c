/* libsndfile's own parsers lack BW64, lose step after an odd chunk in RF64, take W64's floats for
 * integers, and hide the sizes that tell a wrong header from a right one. */
#include "io/read/pcm_reader.h"

#include <sndfile.h>
#include <string.h>

enum { TAG_PCM = 1, TAG_FLOAT = 3, TAG_ALAW = 6, TAG_ULAW = 7, TAG_EXTENSIBLE = 0xFFFE };

static int subtype_of(uint64_t tag, uint64_t bytes) {
    static const int integers[] = {0, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24,
                                   SF_FORMAT_PCM_32};
    switch (tag) {
    case TAG_PCM: return bytes < COUNT_OF(integers) ? integers[bytes] : 0;
    case TAG_FLOAT: return bytes == 4 ? SF_FORMAT_FLOAT : bytes == 8 ? SF_FORMAT_DOUBLE : 0;
    case TAG_ALAW: return bytes == 1 ? SF_FORMAT_ALAW : 0;
    case TAG_ULAW: return bytes == 1 ? SF_FORMAT_ULAW : 0;
    default: return 0;
    }
}

static bool parse_format(const unsigned char *body, uint64_t size, pcm_layout *layout) {
    if (size < 16) return false;
    uint64_t tag = little_endian(body, 2);
    const uint64_t channels = little_endian(body + 2, 2), rate = little_endian(body + 4, 4);
    const uint64_t frame = little_endian(body + 12, 2), bits = little_endian(body + 14, 2);
    if (channels == 0 || rate == 0 || rate > INT32_MAX) return false;
    layout->channels = (int)channels;
    layout->rate = (int)rate;
    if (tag == TAG_EXTENSIBLE && size >= 40) {
        layout->speakers = speakers_checked((uint32_t)little_endian(body + 20, 4), (int)channels);
        tag = little_endian(body + 24, 4);
    }
    layout->has_24_bits_in_32 = tag == TAG_PCM && bits == 24 && frame == 4 * channels;
    layout->subtype = subtype_of(tag, layout->has_24_bits_in_32 ? 4 : (bits + 7) / 8);
    /* The size of a frame is wrong in files whose bits are right, so only the above rests on it. */
    return layout->subtype != 0;
}

bool wav_header_peek(source *bytes, pcm_layout *layout) {
    const bool is_w64 = source_holds(bytes, 0, "riff");
    const bool is_rf64 = source_holds(bytes, 0, "RF64") || source_holds(bytes, 0, "BW64");
    if (!is_w64 && !is_rf64 && !source_holds(bytes, 0, "RIFF")) return false;
    if (!(is_w64 ? source_holds(bytes, 24, "wave") : source_holds(bytes, 8, "WAVE"))) return false;
    *layout = (pcm_layout){.chunks = is_w64 ? CHUNKS_W64 : CHUNKS_RIFF};
    const size_t header_bytes = is_w64 ? 24 : 8, alignment = is_w64 ? 8 : 2;
    uint64_t long_size = 0;
    const unsigned char *head;
    for (size_t at = is_w64 ? 40 : 12;
         source_peek(bytes, at + header_bytes, &head) >= at + header_bytes;) {
        const chunk_header chunk = parse_chunk_header(head + at, header_bytes, layout->chunks);
        const size_t body = at + header_bytes;
        if (memcmp(head + at, "data", 4) == 0) {
            layout->data_offset = (int64_t)body;
            layout->data_bytes = is_rf64 && (long_size || chunk.body_bytes == UINT32_MAX)
                                     ? long_size
                                     : chunk.body_bytes;
            return layout->subtype != 0;
        }
        if (!chunk.bytes || chunk.body_bytes > MOST_HEAD_BYTES || at > MOST_HEAD_BYTES)
            return false;
        const size_t size = (size_t)chunk.body_bytes;
        if (source_peek(bytes, body + size, &head) < body + size) return false;
        if (memcmp(head + at, "fmt ", 4) == 0 && !parse_format(head + body, size, layout))
            return false;
        if (memcmp(head + at, "ds64", 4) == 0 && size >= 16)
            long_size = little_endian(head + body + 8, 8);
        at = body + (size + alignment - 1) / alignment * alignment;
    }
    return false;
}
