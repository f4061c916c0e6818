#include "base/block.h"

#include "base/allocate.h"

#include <stdlib.h>

/* A pulse this size stays in the cache, and makes the cost of a push or a read negligible. */
enum { PULSE_BYTES = 64 << 10, MOST_PULSE_FRAMES = 8192 };

size_t usual_pulse(const stream_format *format) {
    size_t frames = PULSE_BYTES / frame_bytes(format);
    return frames < 1 ? 1 : frames > MOST_PULSE_FRAMES ? MOST_PULSE_FRAMES : frames;
}

bool block_allocate(frame_block *block, const stream_format *format, size_t frames, failure *why) {
    for (int plane = 0; plane < format->plane_count; plane++) {
        block->planes[plane] = allocate(frames, plane_bytes(format, plane), "frames", why);
        if (!block->planes[plane]) return false;
    }
    return true;
}

void block_free(frame_block *block) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        free(block->planes[plane]);
    *block = (frame_block){0};
}
