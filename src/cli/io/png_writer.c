/* The whole stream as a chart, through libpng. */
#include "base/allocate.h"
#include "io/writer.h"
#include "picture/chart.h"

#include <png.h>

_Static_assert(sizeof(rgb) == 3, "libpng takes the pixels as they lie");

static bool write_png(writer *out, const frame_block *block) {
    chart_add(out->state, block);
    return true;
}

static bool finish_png(writer *out) {
    chart *plot = out->state;
    chart_draw(plot);
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = (png_uint_32)plot->image.width,
                        .height = (png_uint_32)plot->image.height,
                        .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&header, out->sink.file, 0, plot->image.pixels, 0, NULL) ||
           (sink_check(&out->sink) &&
            fail(out->sink.why, "cannot write %s: %s", out->sink.name, header.message));
}

static void close_png(writer *out) {
    chart_close(out->state);
}

bool png_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    out->state = allocate(1, sizeof(chart), "the picture", out->sink.why);
    if (!out->state) return false;
    out->write = write_png;
    out->finish = finish_png;
    out->close = close_png;
    return chart_open(out->state, &out->format, out->sink.why);
}
