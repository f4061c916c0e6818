#include "io/mp3_start.h"

#include <string.h>

enum { ID3_HEADER_BYTES = 10, FRAME_HEADER_BYTES = 4, SEARCHED_BYTES = 32 << 10 };

void skip_id3_tags(source *bytes) {
    const unsigned char *head;
    while (source_peek(bytes, ID3_HEADER_BYTES, &head) >= ID3_HEADER_BYTES &&
           memcmp(head, "ID3", 3) == 0) {
        size_t size = 0, footer = head[5] & 0x10 ? ID3_HEADER_BYTES : 0;
        for (int i = 6; i < ID3_HEADER_BYTES; i++)
            size = size << 7 | (head[i] & 0x7F);
        source_read(bytes, NULL, ID3_HEADER_BYTES + size + footer);
    }
}

/* The size of the Layer III frame that starts with this header; 0 if it is none. */
static size_t mp3_frame_bytes(const unsigned char *header) {
    static const unsigned kilobits[2][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const unsigned rates[4] = {44100, 48000, 32000}, rate_divisors[4] = {4, 0, 2, 1};
    unsigned version = header[1] >> 3 & 3U, is_mpeg1 = version == 3;
    unsigned bits = 1000 * kilobits[is_mpeg1][header[2] >> 4], rate = rates[header[2] >> 2 & 3];
    if (header[0] != 0xFF || (header[1] & 0xE6) != 0xE2 || !bits || !rate ||
        !rate_divisors[version])
        return 0;
    return (is_mpeg1 ? 144 : 72) * bits / (rate / rate_divisors[version]) + (header[2] >> 1 & 1U);
}

bool skip_to_mp3_frame(source *bytes) {
    const unsigned char *head;
    size_t count = source_peek(bytes, SEARCHED_BYTES, &head);
    for (size_t start = 0; start + FRAME_HEADER_BYTES <= count; start++) {
        /* One header may be chance; three in step are not. */
        int frames = 0;
        for (size_t at = start;
             frames < 3 && at + FRAME_HEADER_BYTES <= count && mp3_frame_bytes(head + at); frames++)
            at += mp3_frame_bytes(head + at);
        if (frames == 3) return source_read(bytes, NULL, start) == start;
    }
    return false;
}
