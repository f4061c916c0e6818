/* The frames of one decoded packet, which a reader hands out in pieces of any size. */
#ifndef CLI_IO_READ_PACKET_FRAMES_H
#define CLI_IO_READ_PACKET_FRAMES_H

#include <string.h>

typedef struct packet_frames {
    float *samples;
    size_t first, end; /* of the frames that are left */
} packet_frames;

static inline size_t take_packet_frames(packet_frames *packet, size_t channels, void *to,
                                        size_t room) {
    const size_t left = packet->end - packet->first, frames = left < room ? left : room;
    memcpy(to, packet->samples + packet->first * channels, frames * channels * sizeof(float));
    packet->first += frames;
    return frames;
}

#endif
