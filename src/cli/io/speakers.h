/* Which speaker each channel is for. Frames have their channels in WAV's order, which is that of
 * the bits of its channel mask. */
#ifndef CLI_IO_SPEAKERS_H
#define CLI_IO_SPEAKERS_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_SPEAKERS = 18 };

/* The mask if it has a bit for each channel; otherwise 0. */
uint32_t speakers_checked(uint32_t mask, int channels);

/* What a number of channels means in Vorbis and Opus, and in FLAC; 0 for under 3 or over 8. */
uint32_t vorbis_speakers(int channels);
uint32_t flac_speakers(int channels);

/* Where Vorbis and Opus store each channel; NULL if that is in order. */
const unsigned char *vorbis_order(int channels);

/* Turns libsndfile's channel map into a mask, and into where each channel is stored. 0 if WAV
 * lacks one of its speakers. */
uint32_t speakers_of_map(const int map[], int channels, unsigned char order[MOST_SPEAKERS]);

/* Moves channel `order[i]` of each frame to i. */
void reorder_channels(float *samples, size_t frames, int channels, const unsigned char order[]);

#endif
