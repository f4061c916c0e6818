/* What a picture is of: all that is known of a stream before its first frame. */
#ifndef CLI_PICTURE_SUBJECT_H
#define CLI_PICTURE_SUBJECT_H

#include "picture/meaning.h"
#include "picture/rows.h"
#include "picture/ticks.h"

typedef struct subject {
    const stream_format *format;
    meaning values;
    double *hertz; /* for each cell of the first frame axis, if it has several; or NULL */
} subject;

/* `format` must outlive it. Call subject_close whether this succeeds or not. */
bool subject_open(subject *what, const stream_format *format, failure *why);
void subject_close(subject *what);

/* "dB" or "". A name may state another unit, such as LUFS, so named cells have none. */
const char *subject_unit(const subject *what);

/* With its unit. */
short_text subject_describe_value(const subject *what, double value);

/* These may write their answer in `room`. It is "" where there is only one, and it has no name. */
const char *subject_band_name(const subject *what, const frame_rows *rows, size_t band,
                              short_text *room);
const char *subject_panel_name(const subject *what, const frame_rows *rows, size_t panel,
                               short_text *room);

ticks subject_band_ticks(const subject *what, const frame_rows *rows, int most);

#endif
