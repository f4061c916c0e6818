/* Whether a container ends where its header says. ffmpeg passes over a missing end in silence, and
 * over what follows the end too. */
#ifndef CLI_IO_READ_EXTENT_H
#define CLI_IO_READ_EXTENT_H

#include "io/read/source.h"

typedef enum ending {
    ENDS_WELL = 0, /* or nothing says where it should */
    ENDS_EARLY,
    ENDS_BEFORE_ANOTHER_FILE,
    ENDS_BEFORE_MORE_SOUND
} ending;

/* What programs put in a header that they cannot come back to: about the most that fits. */
bool is_placeholder_size(uint64_t bytes);

/* Whether it is a WAV or CAF that states no size for its sound. Nothing is consumed. */
bool extent_is_open_ended(source *bytes);

/* Reads from the first byte to the end, or to the start of another file, and copies what a decoder
 * needs to `descriptor` unless that is negative. */
ending extent_follow(source *bytes, int descriptor);

#endif
