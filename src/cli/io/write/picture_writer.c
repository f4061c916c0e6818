/* The whole stream as one PNG or SVG. */
#include "base/allocate.h"
#include "io/write/writer.h"
#include "picture/chart.h"

#include <string.h>

typedef struct picture_writer {
    chart plot;
    bool is_svg;
} picture_writer;

static bool write_picture(writer *out, const frame_block *block) {
    picture_writer *picture = out->state;
    chart_add(&picture->plot, block);
    return true;
}

static bool finish_picture(writer *out) {
    const picture_writer *picture = out->state;
    const char *trouble = chart_write(&picture->plot, picture->is_svg, out->sink.file);
    return sink_check(&out->sink) &&
           (!trouble || fail(out->sink.why, "cannot draw %s: %s", out->sink.name, trouble));
}

static void close_picture(writer *out) {
    picture_writer *picture = out->state;
    chart_close(&picture->plot);
}

bool picture_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)options;
    picture_writer *picture = out->state =
        allocate(1, sizeof *picture, "the picture", out->sink.why);
    if (!picture) return false;
    picture->is_svg = strcmp(name, "svg") == 0;
    out->write = write_picture;
    out->finish = finish_picture;
    out->close = close_picture;
    return chart_open(&picture->plot, &out->format, out->sink.why);
}
