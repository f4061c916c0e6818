#include "io/transposer.h"

#include "base/allocate.h"
#include "io/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLAB_BYTES = 4 << 20, GROUP_BYTES = 2 << 20, TILE_ROWS = 32 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A few rows at a time, so that their cache lines last until every item in them is used. */
static inline __attribute__((always_inline)) void
transpose_tiles(unsigned char *to, size_t to_step, const unsigned char *from, size_t from_step,
                size_t rows, size_t columns, size_t item_bytes) {
    for (size_t first = 0; first < rows; first += TILE_ROWS) {
        const size_t end = smaller(first + TILE_ROWS, rows);
        for (size_t column = 0; column < columns; column++)
#pragma GCC unroll 4
            for (size_t row = first; row < end; row++)
                memcpy(to + column * to_step + row * item_bytes,
                       from + row * from_step + column * item_bytes, item_bytes);
    }
}

void transpose(unsigned char *to, size_t to_step, const unsigned char *from, size_t from_step,
               size_t rows, size_t columns, size_t item_bytes) {
    if (columns == 1 && from_step == item_bytes) {
        memcpy(to, from, rows * item_bytes);
        return;
    }
    switch (item_bytes) { /* constant sizes compile to single moves */
    case 1: transpose_tiles(to, to_step, from, from_step, rows, columns, 1); break;
    case 2: transpose_tiles(to, to_step, from, from_step, rows, columns, 2); break;
    case 4: transpose_tiles(to, to_step, from, from_step, rows, columns, 4); break;
    case 8: transpose_tiles(to, to_step, from, from_step, rows, columns, 8); break;
    default: transpose_tiles(to, to_step, from, from_step, rows, columns, item_bytes); break;
    }
}

static size_t slab_column_bytes(const transposer *matrix) {
    return matrix->slab_rows * matrix->item_bytes;
}

static int64_t slab_offset(const transposer *matrix, int64_t slab) {
    return slab * (int64_t)(matrix->columns * slab_column_bytes(matrix));
}

/* How many of the matrix's rows lie in a slab. */
static size_t rows_in(const transposer *matrix, int64_t slab) {
    const int64_t left = matrix->rows - slab * (int64_t)matrix->slab_rows;
    return left <= 0 ? 0 : left < (int64_t)matrix->slab_rows ? (size_t)left : matrix->slab_rows;
}

bool transposer_open(transposer *matrix, size_t columns, size_t item_bytes, failure *why) {
    /* Odd, as columns that lie a power of two apart would evict each other from the cache. */
    const size_t slab_rows = SLAB_BYTES / (columns * item_bytes) | 1;
    *matrix = (transposer){
        .why = why, .columns = columns, .item_bytes = item_bytes, .slab_rows = slab_rows};
    const size_t most_taken = GROUP_BYTES + slab_column_bytes(matrix);
    matrix->slab = allocate(columns, slab_column_bytes(matrix), "reordering the array", why);
    matrix->group = allocate(most_taken, 1, "reordering the array", why);
    matrix->part = allocate(most_taken, 1, "reordering the array", why);
    return matrix->slab && matrix->group && matrix->part;
}

void transposer_close(transposer *matrix) {
    if (matrix->scratch) fclose(matrix->scratch);
    free(matrix->slab);
    free(matrix->group);
    free(matrix->part);
}

static bool store_slab(transposer *matrix) {
    if (!matrix->scratch) matrix->scratch = open_scratch_file(matrix->why);
    if (!matrix->scratch) return false;
    fwrite(matrix->slab, slab_column_bytes(matrix), matrix->columns, matrix->scratch);
    if (!check_scratch_file(matrix->scratch, matrix->why)) return false;
    matrix->stored_slabs++;
    return true;
}

bool transposer_add(transposer *matrix, const unsigned char *rows, size_t count) {
    const size_t row_bytes = matrix->columns * matrix->item_bytes;
    while (count > 0) {
        if (rows_in(matrix, matrix->stored_slabs) == matrix->slab_rows && !store_slab(matrix))
            return false;
        const size_t filled = rows_in(matrix, matrix->stored_slabs);
        const size_t taken = smaller(count, matrix->slab_rows - filled);
        transpose(matrix->slab + filled * matrix->item_bytes, slab_column_bytes(matrix), rows,
                  row_bytes, taken, matrix->columns, matrix->item_bytes);
        matrix->rows += (int64_t)taken;
        rows += taken * row_bytes;
        count -= taken;
    }
    return true;
}

/* A slab's part of the next `count` columns. NULL after a failure. */
static const unsigned char *fetch_part(transposer *matrix, int64_t slab, size_t count) {
    const size_t start = matrix->next_column * slab_column_bytes(matrix);
    if (slab == matrix->stored_slabs) return matrix->slab + start;
    const size_t bytes = count * slab_column_bytes(matrix);
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = pread(fileno(matrix->scratch), matrix->part + done, bytes - done,
                                  slab_offset(matrix, slab) + (int64_t)(start + done));
        if (got <= 0) {
            failure_set(matrix->why, FAILURE_OTHER, "cannot read back a scratch file: %s",
                        strerror(got < 0 ? errno : EIO));
            return NULL;
        }
        done += (size_t)got;
    }
    return matrix->part;
}

static bool gather_columns(transposer *matrix, size_t column_bytes) {
    const size_t step = slab_column_bytes(matrix);
    const size_t fitting = GROUP_BYTES / (column_bytes > step ? column_bytes : step);
    const size_t count = smaller(fitting ? fitting : 1, matrix->columns - matrix->next_column);
    for (int64_t slab = 0; rows_in(matrix, slab) > 0; slab++) {
        const unsigned char *part = fetch_part(matrix, slab, count);
        if (!part) return false;
        const size_t bytes = rows_in(matrix, slab) * matrix->item_bytes;
        for (size_t column = 0; column < count; column++)
            memcpy(matrix->group + column * column_bytes + (size_t)slab * step,
                   part + column * step, bytes);
    }
    matrix->next_column += count;
    matrix->ready = matrix->group;
    matrix->ready_bytes = count * column_bytes;
    return true;
}

static bool follow_long_column(transposer *matrix) {
    matrix->ready = fetch_part(matrix, matrix->next_slab, 1);
    if (!matrix->ready) return false;
    matrix->ready_bytes = rows_in(matrix, matrix->next_slab++) * matrix->item_bytes;
    if (rows_in(matrix, matrix->next_slab) == 0) {
        matrix->next_slab = 0;
        matrix->next_column++;
    }
    return true;
}

size_t transposer_take(transposer *matrix, size_t most, const unsigned char **bytes) {
    if (matrix->ready_bytes == 0) {
        const uint64_t column_bytes = (uint64_t)matrix->rows * matrix->item_bytes;
        if (column_bytes == 0 || matrix->next_column == matrix->columns ||
            !(column_bytes > GROUP_BYTES / 2 ? follow_long_column(matrix)
                                             : gather_columns(matrix, (size_t)column_bytes)))
            return 0;
    }
    const size_t count = smaller(most, matrix->ready_bytes);
    *bytes = matrix->ready;
    matrix->ready += count;
    matrix->ready_bytes -= count;
    return count;
}

void transposer_shorten(transposer *matrix, int64_t rows) {
    matrix->rows = rows;
    if (!matrix->slab) return;
    matrix->next_column = matrix->ready_bytes = 0;
    matrix->next_slab = 0;
    const int64_t needed = (rows + (int64_t)matrix->slab_rows - 1) / (int64_t)matrix->slab_rows;
    const int64_t kept = needed < matrix->stored_slabs ? needed : matrix->stored_slabs;
    /* If this fails, the space stays in use and the rows are still good. */
    if (matrix->scratch && ftruncate(fileno(matrix->scratch), slab_offset(matrix, kept)) != 0)
        return;
}
