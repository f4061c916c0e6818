/* Frames from an input, whatever its format. */
#ifndef CLI_IO_READ_READER_H
#define CLI_IO_READ_READER_H

#include "base/format.h"
#include "io/read/extent.h"

#include <pulsepool/require.h>

enum { MOST_RESAMPLED_RATE = 10000000, MOST_PICTURE_SIZE = 16384 };

/* What the user says about the input. */
typedef struct reader_options {
    pp_dtype dtype; /* if set, the input is raw frames of this type and shape */
    int rank;
    int64_t shape[PP_MAX_RANK];
    fraction rate;
    const char *rate_text;
    int axis;                        /* of time, in a .npy */
    char plane;                      /* of video, to read alone; or 0 */
    pp_track track;                  /* to read, of a file that has both */
    int64_t resample, width, height; /* to convert to; or 0 */
    fraction fps;
    /* One of these is the chain's wish, or all of this was said of another input. Then what does
     * not apply to this one is passed over, and not refused. */
    bool plane_is_wish, track_is_wish, resample_is_wish, is_for_another;
} reader_options;

typedef struct reader reader;

struct reader {
    source source;
    reader_options options;
    bool is_pipe; /* its bytes come only once */
    stream_format format;
    int64_t frames_read;
    bool has_time_axis;      /* the format lets the user say which axis is time */
    int64_t promised_frames; /* by the header; or UNKNOWN_LENGTH */
    double expected_seconds; /* a guess, for showing progress; or 0 */
    double stored_rate;      /* before any conversion; or 0 */
    bool is_converted;       /* the format has applied --resample, --size and --fps by itself */
    bool has_both_tracks;
    bool is_worth_waiting_for; /* as a pipe, it is most likely a file, and will end */
    ending ending;             /* of a container that ffmpeg decodes */
    bool is_reread;            /* so its notices have been given */
    FILE *spool;               /* has all the frames, after reader_spool; otherwise NULL */

    /* Each format's open function sets `format` and these. `state` is freed for it. A reader
     * may move between calls, so `state` must not count on its address. */
    void *state;
    size_t (*read)(reader *in, unsigned char *const planes[], size_t room);
    void (*close)(reader *in); /* may be NULL */
};

/* Knows the format by the first bytes. Later failures go to `why` too. Call reader_close whether
 * this succeeds or not. */
bool reader_open(reader *in, const char *path, const reader_options *options, failure *why);
void reader_close(reader *in);

/* Reads up to `room` frames, but from a pipe waits only for the first. No frames means the end.
 * A damaged input gives its good frames, and sets the failure. */
void reader_read(reader *in, frame_block *block, size_t room);

/* Finds `format.length` by a pass over a source that can restart. A damaged input still succeeds.
 */
bool reader_count(reader *in);

/* Finds `format.length` of any input, by copying its frames to a scratch file that is then read in
 * its place. It stops at `most` frames. A damaged input still succeeds. */
bool reader_spool(reader *in, int64_t most, failure *why);

/* Goes back to the first frame of a file, or of a pipe that was spooled. Its failure so far is
 * forgotten, unless it was spooled. */
bool reader_rewind(reader *in);

/* For a caller that has no memory for a frame: passes over the first, and fails if the input is
 * truncated within it. Nothing can be read afterwards. */
bool reader_check_first_frame(reader *in);

/* For formats: the input has stopped after `frames` frames, short of the `promised` ones or, if
 * that is UNKNOWN_LENGTH, in the middle of something. */
void reader_fail_truncated(reader *in, int64_t frames, int64_t promised);

/* For formats: after all the frames that its header declares, there is more than metadata. */
void reader_fail_overlong(reader *in, bool is_another_file);

void reader_close_format(reader *in);

/* Chooses among the formats below. */
bool open_decoder(reader *in, const reader_options *options);

bool raw_reader_open(reader *in, const reader_options *options);
bool npy_reader_open(reader *in, const reader_options *options);
bool y4m_reader_open(reader *in, const reader_options *options);
bool flac_reader_open(reader *in);
bool ffmpeg_reader_open(reader *in);

/* These two decline what is not theirs: they return false with no failure, and consume no pipe. */
bool ogg_reader_open(reader *in);
bool sndfile_reader_open(reader *in);

/* For frames that are known beforehand, and have nothing before or between them. */
void raw_reader_open_as(reader *in, const stream_format *format);
bool y4m_reader_open_bare(reader *in, const stream_format *format);

/* Copies an Ogg stream of any codec, and fails if it is truncated or damaged. */
void ogg_feed_pages(reader *in, int descriptor);

/* Whether --resample, or --size and --fps, can apply to such frames. */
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
