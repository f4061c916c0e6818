/* Takes a matrix row by row and gives it back column by column, in memory that does not depend on
 * the number of rows. Rows are gathered into a slab of a few megabytes, which is stored by columns,
 * and full slabs wait in a scratch file. A group of columns is then one read from each slab. */
#ifndef CLI_IO_TRANSPOSER_H
#define CLI_IO_TRANSPOSER_H

#include "base/failure.h"

#include <stdint.h>

typedef struct transposer {
    failure *why;
    size_t columns, item_bytes;
    int64_t rows;

    size_t slab_rows;
    unsigned char *slab; /* the rows after those of the stored slabs */
    int64_t stored_slabs;
    FILE *scratch; /* NULL until a slab is stored */

    size_t next_column;
    int64_t next_slab; /* within a column that is too long to be gathered whole */
    unsigned char *group, *part;
    const unsigned char *ready;
    size_t ready_bytes;
} transposer;

/* Call transposer_close whether this succeeds or not. That also takes one that is all zeros. */
bool transposer_open(transposer *matrix, size_t columns, size_t item_bytes, failure *why);
void transposer_close(transposer *matrix);

/* After a failure, the first `matrix->rows` rows can still be taken. */
bool transposer_add(transposer *matrix, const unsigned char *rows, size_t count);

/* Gives up to `most` of the next bytes, which are valid until the next call. 0 means the end, or a
 * failure. */
size_t transposer_take(transposer *matrix, size_t most, const unsigned char **bytes);

/* Drops all but the first `rows` rows, frees their disk space, and starts giving again. */
void transposer_shorten(transposer *matrix, int64_t rows);

/* Copies a matrix in memory. A step is the bytes from one row to the next. */
void transpose(unsigned char *to, size_t to_step, const unsigned char *from, size_t from_step,
               size_t rows, size_t columns, size_t item_bytes);

#endif
