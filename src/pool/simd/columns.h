/** How a kernel cuts a row into columns that fit in registers. It finishes one column, down all its
 *  rows, before it starts the next. */
#ifndef PP_POOL_SIMD_COLUMNS_H
#define PP_POOL_SIMD_COLUMNS_H

#include <stdbool.h>

#include "core/simd/vec.h"

/** An accumulator's vector may be several of the machine's, one for each of its planes. One such
 *  vector is work enough for a column. */
#ifndef VEC_IS_PLANES
#define VEC_IS_PLANES 0
#endif

/** The vectors in the widest column. */
enum { COLUMN_VECTORS = 4 };

typedef struct column {
    size_t at;    /**< the byte of the row at which it starts */
    size_t count; /**< its vectors, side by side */
    bool whole;   /**< if false, it is only the first `bytes` of one vector */
    size_t bytes;
} column;

PP_INLINE column whole_column(size_t at, size_t count) {
    return (column){.at = at, .count = count, .whole = true};
}

PP_INLINE column partial_column(size_t at, size_t bytes) {
    return (column){.at = at, .count = 1, .whole = false, .bytes = bytes};
}

/** Calls function(column, ...) across a row: on the widest columns while they fit, then on one of
 *  two vectors, one of a single vector, and a partial one, as needed. Without VEC_UNROLLS, single
 *  vectors or lanes take the place of the first two. Each call has a constant count, so the
 *  function's loops unroll. */
#define EACH_COLUMN(row_bytes, function, ...)                                                      \
    do {                                                                                           \
        size_t at_ = 0;                                                                            \
        for (; VEC_TILE >= COLUMN_VECTORS && at_ + COLUMN_VECTORS * VEC_BYTES <= (row_bytes);      \
             at_ += COLUMN_VECTORS * VEC_BYTES) {                                                  \
            function(whole_column(at_, COLUMN_VECTORS), __VA_ARGS__);                              \
        }                                                                                          \
        if (VEC_UNROLLS && (row_bytes)&2 * VEC_BYTES) {                                            \
            function(whole_column(at_, 2), __VA_ARGS__);                                           \
            at_ += 2 * VEC_BYTES;                                                                  \
        }                                                                                          \
        for (; at_ + VEC_BYTES <= (row_bytes); at_ += VEC_BYTES) {                                 \
            function(whole_column(at_, 1), __VA_ARGS__);                                           \
            if (VEC_UNROLLS) {                                                                     \
                at_ += VEC_BYTES;                                                                  \
                break;                                                                             \
            }                                                                                      \
        }                                                                                          \
        if (!VEC_IS_LANE && at_ < (row_bytes)) {                                                   \
            function(partial_column(at_, (row_bytes)-at_), __VA_ARGS__);                           \
        }                                                                                          \
    } while (0)

#endif
