/* What follows the sound in a file. Metadata may; anything else could be sound that a header does
 * not own up to. */
#ifndef CLI_IO_READ_TRAILER_H
#define CLI_IO_READ_TRAILER_H

#include "io/read/source.h"

#define ASF_MAGIC "\x30\x26\xB2\x75\x8E\x66\xCF\x11"
#define FLV_MAGIC "FLV\1"
#define MATROSKA_MAGIC "\x1A\x45\xDF\xA3"

typedef enum chunk_style {
    CHUNKS_NONE = 0,
    CHUNKS_RIFF,
    CHUNKS_IFF,
    CHUNKS_CAF,
    CHUNKS_W64
} chunk_style;

typedef struct chunk_header {
    size_t bytes; /* of the header itself; 0 if there is none */
    uint64_t body_bytes;
} chunk_header;

chunk_header parse_chunk_header(const unsigned char *bytes, size_t count, chunk_style style);

typedef enum trailer_kind {
    TRAILER_METADATA,
    TRAILER_ANOTHER_FILE,
    TRAILER_UNEXPLAINED
} trailer_kind;

/* Reads chunks, tags and padding, up to the end or to the first thing that is none of them. */
trailer_kind trailer_read(source *bytes, chunk_style style);

/* Whether another file starts here. Nothing is consumed. */
bool trailer_starts_file(source *bytes);

/* Whether a trailer seems to start here. Nothing is consumed. */
bool trailer_starts(source *bytes, chunk_style style);

/* For samples of no stated length, which end where a well-known chunk or another file starts: how
 * many of the next `count` bytes, which have been peeked, are surely samples. `frame_bytes` tells
 * where a frame can end. 0 means that the samples end here. */
size_t trailer_distance(source *bytes, size_t count, size_t frame_bytes);

#endif
