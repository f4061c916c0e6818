/* A whole stream as columns of rows. Its memory is fixed, as neighbouring columns are merged
 * whenever they run out. */
#ifndef CLI_PICTURE_TIMELINE_H
#define CLI_PICTURE_TIMELINE_H

#include "base/failure.h"
#include "picture/rows.h"

typedef struct timeline {
    frame_rows rows;
    extent *columns;
    size_t most_columns, used_columns;
    int64_t frames, frames_per_column;
} timeline;

/* `most_columns` is even. Call timeline_close whether this succeeds or not. */
bool timeline_open(timeline *line, frame_rows rows, size_t most_columns, failure *why);
void timeline_close(timeline *line);

void timeline_add(timeline *line, const frame_block *block);

/* Of some columns and rows. A panel's rows are numbered after those of the one before. */
extent timeline_extent(const timeline *line, share columns, share rows);

/* Of the finite values in some rows. */
extent timeline_range(const timeline *line, share rows);

#endif
