#include "picture/pixels.h"

#include "base/cells.h"

#include <pulsepool/plan.h>
#include <string.h>

/* The lines of standard-definition video, beyond which players take it to be BT.709. */
enum { MOST_BT601_LINES = 576 };

pixel_layout pixels_describe(const subject *what) {
    const stream_format *format = what->format;
    const int rank = format->planes[0].rank;
    const int64_t *shape = format->planes[0].shape;
    pixel_layout layout = {.what = what, .pixel_step = 1, .component_step = 1};
    if (rank < 2 || rank > 3 || what->values.is_from_stft) return layout;
    layout.height = (size_t)shape[0];
    layout.width = (size_t)shape[1];
    if (format->plane_count > 1) {
        layout.model = rank == 2 && format->plane_count >= 3 ? MODEL_YUV : MODEL_NONE;
    } else if (rank == 2 || shape[2] == 1) {
        layout.model = MODEL_GREY;
    } else if (shape[2] == 3 || shape[2] == 4) {
        layout.model = MODEL_RGB;
        layout.pixel_step = (size_t)shape[2];
    } else if (shape[0] == 3 || shape[0] == 1) {
        layout.model = shape[0] == 3 ? MODEL_RGB : MODEL_GREY;
        layout.height = (size_t)shape[1];
        layout.width = (size_t)shape[2];
        layout.component_step = layout.height * layout.width;
    }
    return layout;
}

/* A chroma plane may be smaller than the image. */
static share scaled(share pixels, size_t image_size, size_t plane_size) {
    return (share){.first = (size_t)((uint64_t)pixels.first * plane_size / image_size),
                   .end = (size_t)((uint64_t)(pixels.end - 1) * plane_size / image_size) + 1};
}

static float read_component(const pixel_layout *layout, const frame_block *block, size_t frame,
                            int component, share rows, share columns) {
    const stream_format *format = layout->what->format;
    const int plane = layout->model == MODEL_YUV ? component : 0;
    const plane_format *shape = &format->planes[plane];
    size_t first = frame * plane_cells(shape), width = layout->width;
    if (plane > 0) {
        width = (size_t)shape->shape[1];
        rows = scaled(rows, layout->height, (size_t)shape->shape[0]);
        columns = scaled(columns, layout->width, width);
    } else {
        first += (size_t)component * layout->component_step;
    }
    double sum = 0, count = 0;
    for (size_t row = rows.first; row < rows.end; row++) {
        for (size_t column = columns.first; column < columns.end; column++) {
            const double value = cell_value(format->dtype, block->planes[plane],
                                            first + (row * width + column) * layout->pixel_step);
            if (!isnan(value)) sum += value, count++;
        }
    }
    return count > 0 ? (float)(sum / count) : NAN;
}

components pixels_read(const pixel_layout *layout, const frame_block *block, size_t frame,
                       share rows, share columns) {
    components pixel = {{0}};
    for (int i = 0; i < (layout->model == MODEL_GREY ? 1 : 3); i++)
        pixel.of[i] = read_component(layout, block, frame, i, rows, columns);
    return pixel;
}

double pixels_peak(const pixel_layout *layout, const frame_block *block, size_t frame) {
    const stream_format *format = layout->what->format;
    extent values = {0};
    for (int plane = 0; plane < format->plane_count; plane++) {
        const size_t cells = plane_cells(&format->planes[plane]);
        for (size_t cell = frame * cells; cell < (frame + 1) * cells; cell++)
            extent_include_finite(&values, cell_value(format->dtype, block->planes[plane], cell));
    }
    return values.high;
}

static double full_scale(pp_dtype dtype) {
    return dtype == PP_U8 ? UINT8_MAX : dtype == PP_U16 ? UINT16_MAX : INFINITY;
}

/* Pixels keep the input's scale. What has been turned into floats, masks or sums takes the least of
 * the usual scales that holds it. */
static double white_level(const subject *what, double peak) {
    const stream_format *format = what->format;
    const double of_input = format->video.bits
                                ? exp2(format->video.bits) - 1
                                : full_scale(pp_plan_describe(format->origin.plan)->input.dtype);
    const double usual = fmin(of_input, full_scale(format->dtype));
    const bool is_as_read =
        what->values.kind == VALUES_LEVELS && isfinite(full_scale(format->dtype));
    if (is_as_read) return fmax(usual, peak);
    if (peak <= 1) return 1;
    return fmax(isfinite(usual) ? usual : UINT8_MAX, peak);
}

exposure pixels_expose(const pixel_layout *layout, double peak) {
    const stream_format *format = layout->what->format;
    const video_traits *video = &format->video;
    const double white = white_level(layout->what, peak);
    const double step = white > UINT8_MAX ? (white + 1) / 256 : white / UINT8_MAX; /* of 8 bits */
    const bool is_hd = pp_plan_describe(format->origin.plan)->input.shape[0] > MOST_BT601_LINES;
    const bool is_limited =
        video->sampling && format->planes[0].name == 'y' &&
        (video->range == RANGE_LIMITED ||
         (video->range == RANGE_UNKNOWN && strcmp(video->sampling, "mono") != 0));
    return (exposure){.model = layout->model,
                      .black = is_limited ? 16 * step : 0,
                      .white = is_limited ? 235 * step : white,
                      .neutral_chroma = 128 * step,
                      .chroma_span = is_limited ? 224 * step : white,
                      .red_share = is_hd ? 0.2126 : 0.299,
                      .blue_share = is_hd ? 0.0722 : 0.114};
}

static uint8_t to_byte(double part) {
    return part > 0 ? (uint8_t)lround(fmin(part, 1) * UINT8_MAX) : 0;
}

rgb pixel_color(const exposure *light, components pixel, rgb gap) {
    if (isnan(pixel.of[0]) || isnan(pixel.of[1]) || isnan(pixel.of[2])) return gap;
    const double span = light->white - light->black, first = (pixel.of[0] - light->black) / span;
    if (light->model == MODEL_GREY) return (rgb){to_byte(first), to_byte(first), to_byte(first)};
    if (light->model == MODEL_RGB)
        return (rgb){to_byte(first), to_byte(pixel.of[1] / span), to_byte(pixel.of[2] / span)};
    const double u = (pixel.of[1] - light->neutral_chroma) / light->chroma_span;
    const double v = (pixel.of[2] - light->neutral_chroma) / light->chroma_span;
    const double red = first + 2 * (1 - light->red_share) * v;
    const double blue = first + 2 * (1 - light->blue_share) * u;
    const double green = (first - light->red_share * red - light->blue_share * blue) /
                         (1 - light->red_share - light->blue_share);
    return (rgb){to_byte(red), to_byte(green), to_byte(blue)};
}
