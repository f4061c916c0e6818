/* A line per frame: its time, then its cells in row-major order. The program never sets a numeric
 * locale, so the decimal mark is always a point. */
#include "base/cells.h"
#include "io/writer.h"

#include <inttypes.h>
#include <math.h>

static void print_float(FILE *file, double value, int digits) {
    if (isnan(value))
        fputs(",nan", file); /* never "-nan" */
    else
        fprintf(file, ",%.*g", digits, value);
}

/* Floats get the fewest digits that read back to the same bits for every value of their type. */
static void print_cell(FILE *file, pp_dtype dtype, const void *cells, size_t i) {
    switch (dtype) {
    case PP_F16: print_float(file, cell_value(dtype, cells, i), 5); break;
    case PP_F32: print_float(file, ((const float *)cells)[i], 9); break;
    case PP_F64: print_float(file, ((const double *)cells)[i], 17); break;
    case PP_I8: fprintf(file, ",%d", ((const int8_t *)cells)[i]); break;
    case PP_I16: fprintf(file, ",%d", ((const int16_t *)cells)[i]); break;
    case PP_I32: fprintf(file, ",%" PRId32, ((const int32_t *)cells)[i]); break;
    case PP_I64: fprintf(file, ",%" PRId64, ((const int64_t *)cells)[i]); break;
    case PP_U8: fprintf(file, ",%d", ((const uint8_t *)cells)[i]); break;
    case PP_U16: fprintf(file, ",%d", ((const uint16_t *)cells)[i]); break;
    case PP_U32: fprintf(file, ",%" PRIu32, ((const uint32_t *)cells)[i]); break;
    case PP_U64: fprintf(file, ",%" PRIu64, ((const uint64_t *)cells)[i]); break;
    }
}

/* "value" for a lone cell, and otherwise with its place: "value_1", or "y_0_3" in video. */
static void print_column_name(FILE *file, const plane_format *plane, size_t cell) {
    fprintf(file, plane->name ? ",%c" : ",value", plane->name);
    size_t block = plane_cells(plane);
    if (block == 1) return;
    for (int axis = 0; axis < plane->rank; axis++) {
        block /= (size_t)plane->shape[axis];
        fprintf(file, "_%zu", cell / block % (size_t)plane->shape[axis]);
    }
}

/* The header is printed with the first frame, so that an earlier failure prints nothing. */
static bool print_header_once(writer *out) {
    if (out->frames_written > 0) return true;
    FILE *file = out->sink.file;
    fputs(frame_rate(&out->format) > 0 ? "time" : "frame", file);
    for (int plane = 0; plane < out->format.plane_count; plane++) {
        size_t cells = plane_cells(&out->format.planes[plane]);
        for (size_t cell = 0; cell < cells && !ferror(file); cell++)
            print_column_name(file, &out->format.planes[plane], cell);
    }
    fputc('\n', file);
    return sink_check(&out->sink);
}

static void print_time(FILE *file, const stream_format *format, int64_t frame) {
    double input_frame = (double)frame * (double)format->stride;
    fraction rate = format->input_rate;
    if (rate.numerator == 0)
        fprintf(file, "%.0f", input_frame);
    else
        fprintf(file, "%.15g", input_frame * (double)rate.denominator / (double)rate.numerator);
}

static bool write_csv(writer *out, const frame_block *block) {
    const stream_format *format = &out->format;
    FILE *file = out->sink.file;
    if (!print_header_once(out)) return false;
    for (size_t frame = 0; frame < block->frames; frame++) {
        print_time(file, format, out->frames_skipped + out->frames_written + (int64_t)frame);
        for (int plane = 0; plane < format->plane_count; plane++) {
            size_t cells = plane_cells(&format->planes[plane]);
            for (size_t cell = 0; cell < cells; cell++)
                print_cell(file, format->dtype, block->planes[plane], frame * cells + cell);
        }
        fputc('\n', file);
        if (!sink_check(&out->sink)) return false;
    }
    return true;
}

bool csv_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    out->write = write_csv;
    out->finish = print_header_once;
    return true;
}
