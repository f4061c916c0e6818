/* An image in memory, with just enough lettering for the numbers on its axes. */
#ifndef CLI_PICTURE_CANVAS_H
#define CLI_PICTURE_CANVAS_H

#include "picture/colors.h"

enum { LETTER_WIDTH = 8, LETTER_HEIGHT = 10 };

typedef struct canvas {
    rgb *pixels;
    int width, height;
} canvas;

/* Both clip to the image. */
void canvas_fill(canvas *image, int left, int top, int width, int height, rgb color);
void canvas_write(canvas *image, int left, int top, const char *text, rgb color);

#endif
