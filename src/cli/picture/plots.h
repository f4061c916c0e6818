/* The pictures of frames that are a row of cells, or a row for each of a few channels. Each begins
 * its own page, and needs at least one frame. */
#ifndef CLI_PICTURE_PLOTS_H
#define CLI_PICTURE_PLOTS_H

#include "picture/page.h"
#include "picture/subject.h"
#include "picture/timeline.h"

/* Over time: a line for each row, or an image for each panel. */
void draw_lanes(page *sheet, const subject *what, const timeline *line);
void draw_spectrogram(page *sheet, const subject *what, const timeline *line);

/* Of one frame: a bar for each row, or a line along the rows of each panel. */
void draw_bars(page *sheet, const subject *what, const timeline *line);
void draw_profile(page *sheet, const subject *what, const timeline *line);

/* In pixels, which is as many rows as it can show. */
size_t spectrogram_panel_height(const frame_rows *rows);

#endif
