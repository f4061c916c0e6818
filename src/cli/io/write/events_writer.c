/* --events: a line of CSV for each run of true frames in one cell, printed when the run ends. */
#include "base/allocate.h"
#include "base/cells.h"
#include "io/write/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct cell_run {
    bool is_open;
    int64_t start;
    union {
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } peak; /* a cell of the stream's type */
} cell_run;

typedef struct events_writer {
    bool announces;
    int64_t next_frame;
    cell_run *runs[MAX_PLANES]; /* one for each cell */
} events_writer;

static void print_header(FILE *file, const stream_format *format) {
    (void)format;
    fputs("start,end,cell,peak", file);
}

/* Its row-major offset, unless it has a label or that would not tell its plane. */
static void print_cell_id(FILE *file, const stream_format *format, int plane, size_t cell) {
    if (format->labels || format->plane_count > 1)
        csv_print_cell_name(file, format, plane, cell);
    else
        fprintf(file, "%zu", cell);
}

static void announce(const stream_format *format, int plane, size_t cell, int64_t frame) {
    fprintf(message_file(), MESSAGE_PREFIX "%s s: %s", csv_time(format, frame).text,
            format->labels ? "" : "cell ");
    print_cell_id(message_file(), format, plane, cell);
    fputs(" starts\n", message_file());
}

static void close_run(writer *out, int plane, size_t cell, int64_t end) {
    cell_run *run = &((events_writer *)out->state)->runs[plane][cell];
    FILE *file = out->sink.file;
    csv_start_row(out, run->start);
    fprintf(file, ",%s,", csv_time(&out->format, end).text);
    print_cell_id(file, &out->format, plane, cell);
    csv_print_cell(file, out->format.dtype, &run->peak, 0);
    fputc('\n', file);
    run->is_open = false;
}

static void close_all_runs(writer *out) {
    const events_writer *events = out->state;
    for (int plane = 0; plane < out->format.plane_count; plane++) {
        const size_t cells = plane_cells(&out->format.planes[plane]);
        for (size_t cell = 0; cell < cells; cell++)
            if (events->runs[plane][cell].is_open) close_run(out, plane, cell, events->next_frame);
    }
}

static bool is_greater(pp_dtype dtype, const void *a, const void *b) {
    if (dtype == PP_I64) return *(const int64_t *)a > *(const int64_t *)b;
    if (dtype == PP_U64) return *(const uint64_t *)a > *(const uint64_t *)b;
    return cell_value(dtype, a, 0) > cell_value(dtype, b, 0);
}

static void follow_plane(writer *out, int plane, const unsigned char *values, int64_t frame) {
    const events_writer *events = out->state;
    const pp_dtype dtype = out->format.dtype;
    const size_t cells = plane_cells(&out->format.planes[plane]), bytes = pp_dtype_bytes(dtype);
    for (size_t cell = 0; cell < cells; cell++, values += bytes) {
        cell_run *run = &events->runs[plane][cell];
        const double value = cell_value(dtype, values, 0);
        if (value == 0 || isnan(value)) {
            if (run->is_open) close_run(out, plane, cell, frame);
        } else if (!run->is_open) {
            *run = (cell_run){.is_open = true, .start = frame};
            memcpy(&run->peak, values, bytes);
            if (events->announces) announce(&out->format, plane, cell, frame);
        } else if (is_greater(dtype, values, &run->peak)) {
            memcpy(&run->peak, values, bytes);
        }
    }
}

/* A detector that gives a frame for each sample mostly repeats itself. */
static bool repeats_first_frame(const stream_format *format, const frame_block *block) {
    for (int plane = 0; plane < format->plane_count; plane++) {
        const unsigned char *frames = block->planes[plane];
        const size_t bytes = plane_bytes(format, plane);
        if (memcmp(frames, frames + bytes, (block->frames - 1) * bytes) != 0) return false;
    }
    return true;
}

static bool write_events(writer *out, const frame_block *block) {
    events_writer *events = out->state;
    const stream_format *format = &out->format;
    const int64_t first = out->frames_skipped + out->frames_written;
    if (!csv_start(out, print_header)) return false;
    /* Nothing is known of frames that were dropped, so no run spans them. */
    if (first != events->next_frame) close_all_runs(out);
    const size_t frames = repeats_first_frame(format, block) ? 1 : block->frames;
    for (size_t frame = 0; frame < frames; frame++)
        for (int plane = 0; plane < format->plane_count; plane++)
            follow_plane(out, plane, block->planes[plane] + frame * plane_bytes(format, plane),
                         first + (int64_t)frame);
    events->next_frame = first + (int64_t)block->frames;
    return sink_check(&out->sink);
}

static bool finish_events(writer *out) {
    if (!csv_start(out, print_header)) return false;
    close_all_runs(out);
    return sink_check(&out->sink);
}

static void close_events(writer *out) {
    for (int plane = 0; plane < MAX_PLANES; plane++)
        free(((events_writer *)out->state)->runs[plane]);
}

bool events_writer_open(writer *out, const writer_options *options) {
    events_writer *events = out->state = allocate(1, sizeof *events, "writing", out->sink.why);
    if (!events) return false;
    events->announces = options->announces;
    out->write = write_events;
    out->finish = finish_events;
    out->close = close_events;
    out->salvage = csv_salvage;
    for (int plane = 0; plane < out->format.plane_count; plane++) {
        events->runs[plane] = allocate(plane_cells(&out->format.planes[plane]), sizeof(cell_run),
                                       "the events", out->sink.why);
        if (!events->runs[plane]) return false;
    }
    return true;
}
