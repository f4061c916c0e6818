/* What readers, the engine and writers tell each other about a stream. */
#ifndef CLI_BASE_FORMAT_H
#define CLI_BASE_FORMAT_H

#include <pulsepool/types.h>

enum { MAX_PLANES = 4, UNKNOWN_LENGTH = -1 };

#define PLANE_NAMES "yuva"
#define RAW_EXTENSIONS "raw pcm bin rgb gray yuv"

/* Unknown if the numerator is 0. */
typedef struct fraction {
    int64_t numerator, denominator;
} fraction;

typedef struct plane_format {
    char name; /* 'y', 'u', 'v' or 'a' in video; otherwise 0 */
    int rank;
    int64_t shape[PP_MAX_RANK];
    int64_t steps[PP_MAX_RANK]; /* input cells (in video, luma pixels) per cell, on each axis */
} plane_format;

typedef enum color_range { RANGE_UNKNOWN = 0, RANGE_LIMITED, RANGE_FULL } color_range;

/* The matrix, primaries and transfer that a video states, as options for ffmpeg's setparams filter.
 * Each has a colon before it. */
typedef struct color_tags {
    char options[112];
} color_tags;

/* What a video's header says besides its size and rate. All zeros for other input. */
typedef struct video_traits {
    const char *sampling; /* "420", "422", "444", "mono"... */
    const char *siting;   /* of 8-bit 4:2:0 chroma: "jpeg", "mpeg2", "paldv"; otherwise "" */
    int chroma_step_x, chroma_step_y;
    int bits;
    char interlacing; /* as in Y4M: 'p', 't', 'b' or '?' */
    fraction pixel_aspect;
    color_range range;
    color_tags colors;
} video_traits;

/* What made an output's frames, for pictures to explain them. All zeros for an input. */
typedef struct stream_origin {
    const struct pp_plan *plan; /* of the first plane */
    int output;                 /* among the plan's */
    const char *recipe;         /* its name; NULL if the chain is no recipe */
    const char *chain;
} stream_origin;

/* Video has several planes, which the chain runs on one by one. All else has one. */
typedef struct stream_format {
    pp_dtype dtype;
    int plane_count;
    plane_format planes[MAX_PLANES];
    fraction input_rate;       /* input frames a second */
    int64_t stride;            /* input frames per frame */
    int64_t length;            /* frames, or UNKNOWN_LENGTH */
    bool length_is_certain;    /* it was counted, or the file's size vouches for it */
    bool comes_once;           /* from a pipe or a device */
    int audio_subtype;         /* how libsndfile says that the input's samples were stored; or 0 */
    uint32_t speakers;         /* WAV's channel mask, with a bit for each channel; 0 if unknown */
    const char *const *labels; /* for the last axis, on every plane; or NULL */
    video_traits video;
    stream_origin origin;
} stream_format;

/* Some frames, dense, in a buffer per plane. */
typedef struct frame_block {
    unsigned char *planes[MAX_PLANES];
    size_t frames;
} frame_block;

/* A string that is returned by value, for use within one expression. */
typedef struct short_text {
    char text[176];
} short_text;

/* One plane, at a stride of 1, with no rate or length. */
stream_format format_of_frames(pp_dtype dtype, int rank, const int64_t *shape);

/* Frames of f32 [channels], with no length. */
stream_format format_of_sound(int64_t rate, int64_t channels, int subtype, uint32_t speakers);

/* Whether a frame of this shape is within PP_MAX_COUNT cells. */
bool shape_is_within_limit(int rank, const int64_t *shape);

size_t plane_cells(const plane_format *plane);
size_t plane_bytes(const stream_format *format, int plane);

/* Of all planes together. */
size_t frame_bytes(const stream_format *format);

/* Whether their frames have one type, and planes of the same shapes. */
bool same_frames(const stream_format *a, const stream_format *b);

/* Frames a second; 0 if unknown. */
double frame_rate(const stream_format *format);

/* As "f32 [1080,1920]". */
short_text describe_frame(pp_dtype dtype, int rank, const int64_t *shape);
short_text describe_plane(const stream_format *format, int plane);

double fraction_to_double(fraction value);

/* `value` times `factor`, in lowest terms. False if a term would pass `limit`. */
bool fraction_multiply(fraction value, fraction factor, int64_t limit, fraction *product);

/* Where time goes in an array of `rank` axes. `axis` was given for the main input, whose frames may
 * have more axes: past either end, it is the nearest one. */
int time_axis_among(int rank, int axis);

bool host_is_big_endian(void);
void swap_bytes(unsigned char *cells, size_t count, size_t cell_bytes);

#endif
