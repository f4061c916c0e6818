/* Frames as pictures show them: time runs across, and a frame is a column of rows. A row is a
 * channel or a band. Values that fall on the same row and column are reduced to their minimum and
 * maximum, so no peak is lost. */
#ifndef CLI_PICTURE_ROWS_H
#define CLI_PICTURE_ROWS_H

#include "base/failure.h"
#include "base/format.h"

enum { MOST_CHANNEL_ROWS = 16, MOST_ROWS = 512 };

/* The least and the greatest of some numbers. With none, low is above high. */
typedef struct extent {
    float low, high;
} extent;

typedef struct frame_rows {
    pp_dtype dtype;
    value_scale scale;
    bool is_spectrum; /* otherwise, each row is a channel */
    size_t count;
    size_t bands, band_cells; /* of a frame; there may be more bands than rows */
} frame_rows;

/* Refuses video. */
bool rows_describe(frame_rows *rows, const stream_format *format, failure *why);

/* Widens a column's extents by a frame. NaN is passed over. */
void rows_include(const frame_rows *rows, const frame_block *block, size_t frame, extent *column);

void extents_clear(extent *extents, size_t count);
extent extent_join(extent a, extent b);

/* When `count` items are spread evenly over `places` pixels or characters, the items that fall on
 * one of them: from `first` to before `end`, and at least one. */
typedef struct share {
    size_t first, end;
} share;

share share_of(size_t place, size_t places, size_t count);

/* The values at the ends of the colour map, for a spectrum whose finite values lie in `values`. */
extent shade_range(value_scale scale, extent values);

/* From 0 to SHADES - 1. */
int shade_of(value_scale scale, extent range, float value);

/* Joins `value` to `values` if it is finite. */
void extent_include_finite(extent *values, float value);

#endif
