/* A line per frame: its time, then its cells in row-major order. */
#include "io/write/csv.h"

static void print_header(FILE *file, const stream_format *format) {
    fputs(frame_rate(format) > 0 ? "time" : "frame", file);
    for (int plane = 0; plane < format->plane_count; plane++) {
        size_t cells = plane_cells(&format->planes[plane]);
        for (size_t cell = 0; cell < cells && !ferror(file); cell++) {
            fputc(',', file);
            csv_print_cell_name(file, format, plane, cell);
        }
    }
}

static bool start_table(writer *out) {
    return csv_start(out, print_header);
}

static bool write_csv(writer *out, const frame_block *block) {
    const stream_format *format = &out->format;
    FILE *file = out->sink.file;
    if (!start_table(out)) return false;
    for (size_t frame = 0; frame < block->frames; frame++) {
        csv_start_row(out, out->frames_skipped + out->frames_written + (int64_t)frame);
        for (int plane = 0; plane < format->plane_count; plane++) {
            size_t cells = plane_cells(&format->planes[plane]);
            for (size_t cell = 0; cell < cells; cell++)
                csv_print_cell(file, format->dtype, block->planes[plane], frame * cells + cell);
        }
        fputc('\n', file);
        if (!sink_check(&out->sink)) return false;
    }
    return true;
}

bool csv_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    out->write = write_csv;
    out->finish = start_table;
    out->salvage = csv_salvage;
    return csv_check_header(out, print_header);
}
