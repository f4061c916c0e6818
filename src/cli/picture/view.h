/* --view: the newest results in the terminal, as level bars or as a scrolling spectrogram. */
#ifndef CLI_PICTURE_VIEW_H
#define CLI_PICTURE_VIEW_H

#include "base/failure.h"
#include "base/format.h"

typedef struct view view;

/* NULL after a failure. The terminal is left alone until the first view_draw. */
view *view_create(const stream_format *format, failure *why);

/* Restores the terminal, and with `keeps_picture` prints the last picture on it. Takes NULL. */
void view_destroy(view *shown, bool keeps_picture);

void view_add(view *shown, const frame_block *block);

/* Draws at the terminal's present size, unless it has just done so. `note` ends the top line. */
void view_draw(view *shown, const char *note);

#endif
