/* What may lie before the first frame of an MP3, which libsndfile must be shown. */
#ifndef CLI_IO_MP3_START_H
#define CLI_IO_MP3_START_H

#include "io/source.h"

/* Tags can hold megabytes of cover art, and hide what kind of audio follows. */
void skip_id3_tags(source *bytes);

/* Passes over padding, or the rest of a frame that a recording of a stream began in. False, with
 * nothing consumed, if no frame starts soon. */
bool skip_to_mp3_frame(source *bytes);

#endif
