/* The header lines of YUV4MPEG2 video. These functions touch memory only. */
#ifndef CLI_IO_Y4M_HEADER_H
#define CLI_IO_Y4M_HEADER_H

#include "base/failure.h"
#include "base/format.h"

#define Y4M_MAGIC "YUV4MPEG2"
#define Y4M_FRAME_LINE "FRAME\n"

enum { Y4M_MAX_LINE_BYTES = 1024 };

/* Parses a file's first bytes, and returns the size of its header line; 0 after a failure. Planes
 * of an accepted format are within PP_MAX_COUNT cells. `name` is for messages. */
size_t y4m_header_parse(const unsigned char *bytes, size_t count, const char *name,
                        stream_format *format, failure *why);

/* The size of the line that starts a frame, if a whole one starts `bytes`; otherwise 0. */
size_t y4m_frame_line_bytes(const unsigned char *bytes, size_t count);

/* The size of a chroma plane along an axis. */
int64_t y4m_chroma_size(int64_t luma_size, int step);

/* The header line for frames of `width` by `height`. */
short_text y4m_header_write(int64_t width, int64_t height, fraction rate,
                            const video_traits *video);

#endif
