/** How the kernels cut a row into columns that they can hold in registers. */
#ifndef PP_POOL_SIMD_COLUMNS_H
#define PP_POOL_SIMD_COLUMNS_H

/** `count` vectors side by side from byte `at` of a row; or, if not `whole`, `bytes` of one. */
typedef struct column {
    size_t at, count, bytes;
    bool whole;
} column;

/** `count` consecutive vectors of a stream that hold `bytes`: the last need not be `whole`. */
typedef struct tile {
    size_t count, bytes;
    bool whole;
} tile;

#define last_bytes_of(part) ((part).bytes - ((part).count - 1) * VEC_BYTES)

/** The most vectors in a tile that keeps a second total beside it. */
#define GATHERING_TILE (VEC_REGISTERS / 4)

/** The most vectors of history that a level holds in registers. A slide by less than its unit takes
 *  several instructions, so it is used sparingly. */
#if VEC_SLIDES
#define HELD_VECTORS (sizeof(LANE) >= VEC_SLIDE_UNIT ? MOST_HELD : 1U)
#else
#define HELD_VECTORS 0
#endif

enum { MOST_HELD = 4, COLUMN_VECTORS = 4, LONG_ROW_BYTES = 512 };

/** Calls function(column, ...) over a row. Each call has a constant count, so its loops unroll. */
#define EACH_COLUMN(row_bytes, function, ...)                                                      \
    do {                                                                                           \
        size_t at_ = 0;                                                                            \
        for (; VEC_TILE > 1 && at_ + COLUMN_VECTORS * VEC_BYTES <= (row_bytes);                    \
             at_ += COLUMN_VECTORS * VEC_BYTES) {                                                  \
            function((column){at_, COLUMN_VECTORS, 0, true}, __VA_ARGS__);                         \
        }                                                                                          \
        if (!VEC_IS_LANE && (row_bytes)&2 * VEC_BYTES) {                                           \
            function((column){at_, 2, 0, true}, __VA_ARGS__);                                      \
            at_ += 2 * VEC_BYTES;                                                                  \
        }                                                                                          \
        for (; at_ + VEC_BYTES <= (row_bytes); at_ += VEC_BYTES) {                                 \
            function((column){at_, 1, 0, true}, __VA_ARGS__);                                      \
            if (!VEC_IS_LANE) {                                                                    \
                at_ += VEC_BYTES;                                                                  \
                break;                                                                             \
            }                                                                                      \
        }                                                                                          \
        if (!VEC_IS_LANE && at_ < (row_bytes)) {                                                   \
            function((column){at_, 1, (row_bytes)-at_, false}, __VA_ARGS__);                       \
        }                                                                                          \
    } while (0)

#endif
