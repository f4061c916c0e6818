#include "io/speakers.h"

#include <sndfile.h>
#include <string.h>

enum { LEAST_SURROUND = 3, MOST_SURROUND = 8 };

uint32_t speakers_checked(uint32_t mask, int channels) {
    return mask >> MOST_SPEAKERS == 0 && __builtin_popcount(mask) == channels ? mask : 0;
}

uint32_t vorbis_speakers(int channels) {
    static const uint32_t masks[] = {[3] = 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    return channels <= MOST_SURROUND ? masks[channels] : 0;
}

uint32_t flac_speakers(int channels) {
    static const uint32_t masks[] = {[3] = 0x7, 0x33, 0x607, 0x60F, 0x70F, 0x63F};
    return channels <= MOST_SURROUND ? masks[channels] : 0;
}

const unsigned char *vorbis_order(int channels) {
    static const unsigned char orders[][MOST_SURROUND] = {
        [3] = {0, 2, 1},          [4] = {0, 1, 2, 3},          [5] = {0, 2, 1, 3, 4},
        [6] = {0, 2, 1, 5, 3, 4}, [7] = {0, 2, 1, 6, 5, 3, 4}, [8] = {0, 2, 1, 7, 5, 6, 3, 4},
    };
    return channels >= LEAST_SURROUND && channels <= MOST_SURROUND ? orders[channels] : NULL;
}

/* The place in the mask; -1 if it has none. */
static int bit_of_speaker(int speaker) {
    switch (speaker) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT: return 0;
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT: return 1;
    case SF_CHANNEL_MAP_CENTER:
    case SF_CHANNEL_MAP_FRONT_CENTER: return 2;
    case SF_CHANNEL_MAP_LFE: return 3;
    case SF_CHANNEL_MAP_REAR_LEFT: return 4;
    case SF_CHANNEL_MAP_REAR_RIGHT: return 5;
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER: return 6;
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER: return 7;
    case SF_CHANNEL_MAP_REAR_CENTER: return 8;
    case SF_CHANNEL_MAP_SIDE_LEFT: return 9;
    case SF_CHANNEL_MAP_SIDE_RIGHT: return 10;
    default: return -1;
    }
}

uint32_t speakers_of_map(const int map[], int channels, unsigned char order[MOST_SPEAKERS]) {
    uint32_t mask = 0;
    int count = 0;
    for (int bit = 0; bit < MOST_SPEAKERS; bit++) {
        for (int stored = 0; stored < channels; stored++) {
            if (bit_of_speaker(map[stored]) != bit) continue;
            order[count++] = (unsigned char)stored;
            mask |= 1U << bit;
            break;
        }
    }
    return speakers_checked(mask, channels);
}

void reorder_channels(float *samples, size_t frames, int channels, const unsigned char order[]) {
    float stored[MOST_SPEAKERS];
    for (size_t frame = 0; frame < frames; frame++, samples += channels) {
        memcpy(stored, samples, (size_t)channels * sizeof(float));
        for (int i = 0; i < channels; i++)
            samples[i] = stored[order[i]];
    }
}
