/* The colour maps. */
#ifndef CLI_PICTURE_COLORS_H
#define CLI_PICTURE_COLORS_H

#include <stdint.h>

enum { SHADES = 256 };

typedef struct rgb {
    uint8_t red, green, blue;
} rgb;

/* From near black through purple and orange to pale yellow, in equal steps of perceived lightness,
 * so that it reads in grey and to colour-blind eyes too. */
void fill_color_map(rgb map[SHADES]);

/* For values of both signs: from blue through near white, in the middle, to red. */
void fill_diverging_map(rgb map[SHADES]);

#endif
