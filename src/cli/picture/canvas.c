#include "picture/canvas.h"

#include <string.h>

enum { DOT = 2, DOTS_ACROSS = 3, DOTS_DOWN = 5 };

/* Each octal digit is a row of three dots, from the top. */
static const char letters[] = "0123456789.-+esdB";
static const unsigned shapes[] = {075557, 026227, 071747, 071317, 055711, 074717,
                                  074757, 071122, 075757, 075717, 000002, 000700,
                                  002720, 025743, 003636, 011757, 065656};

void canvas_fill(canvas *image, int left, int top, int width, int height, rgb color) {
    for (int y = top > 0 ? top : 0; y < top + height && y < image->height; y++)
        for (int x = left > 0 ? left : 0; x < left + width && x < image->width; x++)
            image->pixels[y * image->width + x] = color;
}

void canvas_write(canvas *image, int left, int top, const char *text, rgb color) {
    for (; *text; text++, left += LETTER_WIDTH) {
        const char *letter = strchr(letters, *text);
        for (int dot = 0; letter && dot < DOTS_ACROSS * DOTS_DOWN; dot++)
            if (shapes[letter - letters] >> (DOTS_ACROSS * DOTS_DOWN - 1 - dot) & 1)
                canvas_fill(image, left + dot % DOTS_ACROSS * DOT, top + dot / DOTS_ACROSS * DOT,
                            DOT, DOT, color);
    }
}
