/* The colours in a frame of RGB, of grey, or of video's planes. */
#ifndef CLI_PICTURE_PIXELS_H
#define CLI_PICTURE_PIXELS_H

#include "picture/colors.h"
#include "picture/subject.h"

/* Red, green and blue, or luma and the two chromas, as the stream has them. Grey has only one. */
typedef struct components {
    float of[3];
} components;

typedef enum color_model { MODEL_NONE = 0, MODEL_GREY, MODEL_RGB, MODEL_YUV } color_model;

typedef struct pixel_layout {
    const subject *what;
    color_model model; /* MODEL_NONE if a frame is no image */
    size_t width, height;
    size_t pixel_step, component_step; /* in cells, for RGB */
} pixel_layout;

pixel_layout pixels_describe(const subject *what);

/* The mean of some pixels. */
components pixels_read(const pixel_layout *layout, const frame_block *block, size_t frame,
                       share rows, share columns);

/* The greatest finite cell of a frame, or 0. */
double pixels_peak(const pixel_layout *layout, const frame_block *block, size_t frame);

/* How components become colours. */
typedef struct exposure {
    color_model model;
    double black, white, neutral_chroma, chroma_span;
    double red_share, blue_share; /* of luma */
} exposure;

/* `peak` is the greatest cell of the frames to show. */
exposure pixels_expose(const pixel_layout *layout, double peak);

/* `gap` stands for NaN. */
rgb pixel_color(const exposure *light, components pixel, rgb gap);

#endif
