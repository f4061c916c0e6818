/* Frames as pictures over time show them: a frame is a column of rows. A row is a channel or a
 * band. Values that fall on the same row and column are reduced to their minimum and maximum, so no
 * peak is lost. */
#ifndef CLI_PICTURE_ROWS_H
#define CLI_PICTURE_ROWS_H

#include "base/format.h"
#include "picture/extent.h"

enum { MOST_CHANNEL_ROWS = 16 };

typedef struct frame_rows {
    pp_dtype dtype;
    bool are_planes;          /* each band is a plane of video, of one cell */
    size_t bands, band_cells; /* of a frame */
    const char *const *names; /* of the bands; or NULL */
    size_t count;             /* of rows in a panel; there may be more bands */
    size_t panels;            /* 1, or one for each of a band's cells */
} frame_rows;

/* Whether it has one plane, or only one cell in each. */
bool rows_can_show(const stream_format *format);

/* One panel, of up to `most` rows. */
frame_rows rows_describe(const stream_format *format, size_t most);

/* Widens a column's extents, which go panel by panel, by a frame. NaN is passed over. */
void rows_include(const frame_rows *rows, const frame_block *block, size_t frame, extent *column);

#endif
