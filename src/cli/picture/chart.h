/* A whole stream as one picture, of the kind that suits its frames. Its memory is fixed. */
#ifndef CLI_PICTURE_CHART_H
#define CLI_PICTURE_CHART_H

#include "picture/heat_map.h"
#include "picture/stills.h"
#include "picture/timeline.h"

/* Frames go to `film`, to `heat`, or else to the timelines. */
typedef struct chart {
    subject what;
    int64_t frames;
    stills *film;
    heat_map *heat;
    timeline all,
        first; /* the first frame is also kept in more detail, should it be the only one */
} chart;

/* `format` must outlive the chart, which must not move. Call chart_close whether this succeeds or
 * not. */
bool chart_open(chart *plot, const stream_format *format, failure *why);
void chart_close(chart *plot);

/* The block has at least one frame. */
void chart_add(chart *plot, const frame_block *block);

/* NULL, or what went wrong. */
const char *chart_write(const chart *plot, bool as_svg, FILE *file);

#endif
