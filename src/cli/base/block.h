/* Memory for frames. */
#ifndef CLI_BASE_BLOCK_H
#define CLI_BASE_BLOCK_H

#include "base/failure.h"
#include "base/format.h"

/* The frames to move at once, unless the user says otherwise. */
size_t usual_pulse(const stream_format *format);

/* Room for `frames` frames of each plane. Call block_free whether this succeeds or not. */
bool block_allocate(frame_block *block, const stream_format *format, size_t frames, failure *why);
void block_free(frame_block *block);

#endif
