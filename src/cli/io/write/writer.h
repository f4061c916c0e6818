/* Frames to an output, whatever its format. A new format is an open function and a row in the
 * table in writer.c. */
#ifndef CLI_IO_WRITE_WRITER_H
#define CLI_IO_WRITE_WRITER_H

#include "base/format.h"
#include "io/write/sink.h"

/* The CSV on standard output that several inputs share. */
typedef struct shared_table {
    const char *file; /* the input whose rows come now, for the first column */
    char *header;     /* NULL until it is printed; the owner frees it */
} shared_table;

/* What the user says about the output. */
typedef struct writer_options {
    const char *format;       /* NULL to go by the extension */
    bool is_further;          /* --format is not for this one */
    const char *encoding;     /* of audio samples; NULL to follow the input */
    int axis;                 /* where time goes in a .npy; negative counts from the end */
    bool events;              /* a row for each run of true frames, in place of the frames */
    bool announces;           /* and a notice when a run starts */
    shared_table *table;      /* or NULL */
    bool is_sized_by_windows; /* no other stage changes the frame's size; for hints */
    bool is_live;             /* so --rate chooses the rate; for hints */
} writer_options;

typedef struct writer writer;

struct writer {
    sink sink;
    stream_format format;
    shared_table *table;    /* or NULL */
    int64_t frames_written; /* UNKNOWN_LENGTH after a salvage that cannot count them */
    int64_t frames_skipped; /* dropped before the writer; they still count in CSV times */
    bool has_tried_finishing, is_finished;

    /* Each format's open function sets these, or refuses what it cannot hold. `state` is freed
     * for it. */
    void *state;
    bool (*write)(writer *out, const frame_block *block);
    bool (*finish)(writer *out); /* may be NULL */
    void (*close)(writer *out);  /* may be NULL */
    /* Makes a good file of the `bytes` that reached the reopened sink before it failed, and sets
     * `frames_written`. NULL if a part of this format is of no use. */
    bool (*salvage)(writer *out, int64_t bytes);
};

/* Refuses an output whose format is unknown, without touching it. */
bool writer_check_name(const char *path, const writer_options *options, failure *why);

/* Whether the output's format can hold sound. */
bool writer_is_audio(const char *path, const writer_options *options);

/* Later failures go to `why` too. Call writer_close whether this succeeds or not. */
bool writer_open(writer *out, const char *path, const stream_format *format,
                 const writer_options *options, failure *why);

/* Writes a pulse's frames, and hands them on at once if the output is a pipe. */
bool writer_write(writer *out, const frame_block *block);

/* Completes the output. A file then still has to be published, through its sink. */
bool writer_finish(writer *out);

/* After any failure, completes the output with as much as it could take, even on a full disk. False
 * if that is nothing. Further failures are not reported. */
bool writer_rescue(writer *out);

/* Also takes a writer that is all zeros. */
void writer_close(writer *out);

/* For formats: writes each frame's planes one after the other. */
bool write_planes(const stream_format *format, const frame_block *block, FILE *file);

/* For formats: whether a header that cannot be rewritten may state `format.length`. */
bool has_certain_length(const writer *out);

/* For hints: the extension of a format that holds the frames, whatever they are. */
const char *plain_extension(const stream_format *format);

/* For formats that cannot hold a result with no frames, as format `instead` can. */
bool refuse_empty(writer *out, const char *name, const char *instead);

/* For formats of sound whose header has to be rewritten. */
bool refuse_pipe(writer *out, const char *name);

/* For formats of video: the frame rate, as an exact ratio. */
bool find_video_rate(writer *out, const char *name, fraction *rate);

/* For formats: cuts a file of `bytes` after its last whole frame, if it has one. */
bool keep_whole_frames(writer *out, int64_t bytes, size_t header_bytes, size_t bytes_each);

/* `name` is the first of the format's names in the table. */
bool csv_writer_open(writer *out, const char *name, const writer_options *options);
bool events_writer_open(writer *out, const writer_options *options);
bool npy_writer_open(writer *out, const char *name, const writer_options *options);
bool picture_writer_open(writer *out, const char *name, const writer_options *options);
bool y4m_writer_open(writer *out, const char *name, const writer_options *options);
bool wav_writer_open(writer *out, const char *name, const writer_options *options);
bool flac_writer_open(writer *out, const char *name, const writer_options *options);
bool sndfile_writer_open(writer *out, const char *name, const writer_options *options);
bool ffmpeg_writer_open(writer *out, const char *name, const writer_options *options);

#endif
