#include "picture/timeline.h"

#include "base/allocate.h"

#include <stdlib.h>

static size_t column_rows(const timeline *line) {
    return line->rows.count * line->rows.panels;
}

static extent *column_at(const timeline *line, size_t column) {
    return line->columns + column * column_rows(line);
}

bool timeline_open(timeline *line, frame_rows rows, size_t most_columns, failure *why) {
    *line = (timeline){.rows = rows, .most_columns = most_columns, .frames_per_column = 1};
    line->columns = allocate(most_columns * column_rows(line), sizeof(extent), "the picture", why);
    return line->columns != NULL;
}

void timeline_close(timeline *line) {
    free(line->columns);
}

static void merge_pairs(timeline *line) {
    line->used_columns /= 2;
    line->frames_per_column *= 2;
    for (size_t column = 0; column < line->used_columns; column++)
        for (size_t row = 0; row < column_rows(line); row++)
            column_at(line, column)[row] =
                extent_join(column_at(line, 2 * column)[row], column_at(line, 2 * column + 1)[row]);
}

void timeline_add(timeline *line, const frame_block *block) {
    for (size_t frame = 0; frame < block->frames; frame++, line->frames++) {
        if (line->frames == (int64_t)line->used_columns * line->frames_per_column) {
            if (line->used_columns == line->most_columns) merge_pairs(line);
            extents_clear(column_at(line, line->used_columns++), column_rows(line));
        }
        rows_include(&line->rows, block, frame, column_at(line, line->used_columns - 1));
    }
}

extent timeline_extent(const timeline *line, share columns, share rows) {
    extent found = NO_EXTENT;
    for (size_t column = columns.first; column < columns.end; column++)
        for (size_t row = rows.first; row < rows.end; row++)
            found = extent_join(found, column_at(line, column)[row]);
    return found;
}

extent timeline_range(const timeline *line, share rows) {
    extent found = NO_EXTENT;
    for (size_t column = 0; column < line->used_columns; column++) {
        for (size_t row = rows.first; row < rows.end; row++) {
            extent_include_finite(&found, column_at(line, column)[row].low);
            extent_include_finite(&found, column_at(line, column)[row].high);
        }
    }
    return found;
}
