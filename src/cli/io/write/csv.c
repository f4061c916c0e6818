#include "io/write/csv.h"

#include "base/cells.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_float(FILE *file, double value, int digits) {
    if (isnan(value))
        fputs(",nan", file); /* never "-nan" */
    else
        fprintf(file, ",%.*g", digits, value);
}

/* Floats get the fewest digits that read back to the same bits for every value of their type. */
void csv_print_cell(FILE *file, pp_dtype dtype, const void *cells, size_t i) {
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

short_text csv_time(const stream_format *format, int64_t frame) {
    short_text out;
    double input_frame = (double)frame * (double)format->stride;
    fraction rate = format->input_rate;
    if (rate.numerator == 0)
        snprintf(out.text, sizeof out.text, "%.0f", input_frame);
    else
        snprintf(out.text, sizeof out.text, "%.15g",
                 input_frame * (double)rate.denominator / (double)rate.numerator);
    return out;
}

/* A spreadsheet takes these for the start of a formula, the full-width forms too. An apostrophe in
 * front stops that, so a text that starts with one gets another. */
static bool needs_apostrophe(const char *text) {
    static const char *const starts[] = {"=",  "+", "-",      "@",      "\t",     "\r",
                                         "\n", "'", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

/* Only `text` is the user's. Some spreadsheets also split at semicolons and tabs. */
static void print_field(FILE *file, const char *before, const char *text, const char *after) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, *before ? before : needs_apostrophe(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"') fputc('"', file);
        fputc(*text, file);
    }
    fprintf(file, "%s%s", after, quote);
}

/* "_0_3": a cell's place on the first `rank` axes, or "" if those hold only one. */
static short_text describe_place(const plane_format *plane, int rank, size_t cell) {
    short_text out = {""};
    size_t block = plane_cells(plane), used = 0;
    for (int axis = 0; axis < rank; axis++) {
        block /= (size_t)plane->shape[axis];
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "_%zu",
                                 cell / block % (size_t)plane->shape[axis]);
    }
    return block == plane_cells(plane) ? (short_text){""} : out;
}

void csv_print_cell_name(FILE *file, const stream_format *format, int plane, size_t cell) {
    const plane_format *frame = &format->planes[plane];
    if (!format->labels) {
        fprintf(file, frame->name ? "%c" : "value", frame->name);
        fputs(describe_place(frame, frame->rank, cell).text, file);
        return;
    }
    const size_t label = frame->rank > 0 ? cell % (size_t)frame->shape[frame->rank - 1] : 0;
    const char prefix[] = {frame->name, '_', '\0'};
    print_field(file, format->plane_count > 1 ? prefix : "", format->labels[label],
                describe_place(frame, frame->rank - 1, cell).text);
}

/* The caller frees it. NULL after a failure. */
static char *header_text(writer *out, csv_header *print) {
    char *text = NULL;
    size_t bytes;
    FILE *memory = open_memstream(&text, &bytes);
    if (memory) print(memory, &out->format);
    if (memory && fclose(memory) == 0) return text;
    free(text);
    failure_set(out->sink.why, FAILURE_OTHER, "out of memory for the header of %s", out->sink.name);
    return NULL;
}

bool csv_check_header(writer *out, csv_header *print) {
    if (!out->table || !out->table->header) return true;
    char *header = header_text(out, print);
    bool is_same = header && strcmp(header, out->table->header) == 0;
    free(header);
    return is_same || fail(out->sink.why,
                           "it gives %s%s, so its columns are not those of the table; give each "
                           "input a table of its own with -o '{name}.csv'",
                           describe_plane(&out->format, 0).text,
                           frame_rate(&out->format) > 0 ? "" : " with no rate");
}

bool csv_start(writer *out, csv_header *print) {
    shared_table *table = out->table;
    if (out->frames_written > 0 || (table && table->header)) return true;
    if (table) {
        table->header = header_text(out, print);
        if (!table->header) return false;
        fputs("file,", out->sink.file);
    }
    print(out->sink.file, &out->format);
    fputc('\n', out->sink.file);
    return sink_check(&out->sink);
}

void csv_start_row(writer *out, int64_t frame) {
    if (out->table) {
        print_field(out->sink.file, "", out->table->file, "");
        fputc(',', out->sink.file);
    }
    fputs(csv_time(&out->format, frame).text, out->sink.file);
}

bool csv_salvage(writer *out, int64_t bytes) {
    char chunk[4096];
    out->frames_written = UNKNOWN_LENGTH;
    while (bytes > 0) {
        size_t count = bytes < (int64_t)sizeof chunk ? (size_t)bytes : sizeof chunk;
        bytes -= (int64_t)count;
        if (!sink_seek(&out->sink, bytes) || fread(chunk, 1, count, out->sink.file) < count) break;
        for (; count > 0; count--)
            if (chunk[count - 1] == '\n') return sink_cut(&out->sink, bytes + (int64_t)count);
    }
    return false;
}
