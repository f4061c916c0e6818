/* --resample, --size and --fps. ffmpeg does the work, on the frames that another reader gives. */
#ifndef CLI_IO_CONVERTER_H
#define CLI_IO_CONVERTER_H

#include "io/reader.h"

enum { MOST_RESAMPLED_RATE = 10000000, MOST_PICTURE_SIZE = 16384 };

/* Whether those options can apply to such frames. */
bool can_resample(const stream_format *format);
bool can_resize(const stream_format *format);

/* Makes an open reader give what its options ask for, as far as they apply. A video must have been
 * opened with all its planes if it is to be converted. */
bool converter_open(reader *in);

/* For ffmpeg's -vf. */
short_text describe_video_filters(const reader_options *options, bool is_full_range);

/* Gives a notice if the reader's frame rate is above the one that was stored. */
void notify_of_repeats(const reader *in, double stored_rate);

#endif
