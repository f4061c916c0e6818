/* A whole stream as one image: a waveform per channel, or a spectrogram. Its memory is fixed, as
 * neighbouring columns are merged whenever they run out. */
#ifndef CLI_PICTURE_CHART_H
#define CLI_PICTURE_CHART_H

#include "picture/canvas.h"
#include "picture/rows.h"

typedef struct chart {
    frame_rows rows;
    extent *columns;
    int64_t frames, frames_per_column;
    double time_step; /* per frame: in seconds or, without a rate, in input frames */
    bool has_rate;
    canvas image;
} chart;

/* Call chart_close whether this succeeds or not. */
bool chart_open(chart *plot, const stream_format *format, failure *why);
void chart_close(chart *plot);

void chart_add(chart *plot, const frame_block *block);

/* Fills in `image`. */
void chart_draw(chart *plot);

#endif
