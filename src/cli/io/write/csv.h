/* What the CSV of frames and the CSV of events share. The program never sets a numeric locale, so
 * the decimal mark is always a point. */
#ifndef CLI_IO_WRITE_CSV_H
#define CLI_IO_WRITE_CSV_H

#include "io/write/writer.h"

/* Prints the names of the columns, but for a shared table's `file`. */
typedef void csv_header(FILE *file, const stream_format *format);

/* Fails if a shared table already has other columns. */
bool csv_check_header(writer *out, csv_header *print);

/* Prints the header, unless frames were written before. It waits for the first frames or the end,
 * so that an earlier failure prints nothing. */
bool csv_start(writer *out, csv_header *print);

/* Prints the time of `frame`, after the input's name in a shared table. */
void csv_start_row(writer *out, int64_t frame);

/* A writer's `salvage`: keeps the whole lines. */
bool csv_salvage(writer *out, int64_t bytes);

/* In seconds, or in input frames if there is no rate. */
short_text csv_time(const stream_format *format, int64_t frame);

/* Prints a comma, and cell `i`. */
void csv_print_cell(FILE *file, pp_dtype dtype, const void *cells, size_t i);

/* "value" for a lone cell, and otherwise with its place: "value_1", or "y_0_3" in video. A label
 * stands for the word and the last axis: "left", or "left_3". */
void csv_print_cell_name(FILE *file, const stream_format *format, int plane, size_t cell);

#endif
