/** Copies short rows that lie at even steps into a dense buffer, each perhaps several times over.
 *  One permute moves several rows. This serves a stride, a slice, a broadcast, and taking one
 *  channel. */
#ifndef PP_CORE_SHUFFLE_H
#define PP_CORE_SHUFFLE_H

#include "core/config.h"
#include "core/layout.h"
#include "pulsepool/types.h"

typedef struct pp_shuffle pp_shuffle;

/** Copies as many of the first `rows` as it can without leaving either buffer, and returns how
 *  many. */
typedef size_t pp_shuffle_kernel(const pp_shuffle *shuffle, char *dst, const char *src,
                                 size_t rows);

struct pp_shuffle {
    size_t row_bytes, src_step, repeats;
    size_t span_bytes;         /**< the bytes of the source that a row needs, from its start */
    pp_shuffle_kernel *kernel; /**< NULL if a permute would gain nothing */
    size_t vector_rows;        /**< the source rows that go into one vector of results */
    unsigned char
        order[PP_ALIGNMENT]; /**< for each unit of that vector, which unit of the source it takes */
};

/** Plans a copy of rows that start `src_step` bytes apart. */
pp_shuffle pp_shuffle_decimate(size_t row_bytes, size_t src_step, pp_isa isa);

/** Plans a copy of dense rows that writes each `repeats` times. */
pp_shuffle pp_shuffle_repeat(size_t row_bytes, size_t repeats, pp_isa isa);

/** Copies `rows` source rows, and reads nothing past the last. The buffers do not overlap. */
void pp_shuffle_rows(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows);

/** An instruction that fills a vector with any units of two others, and the kernels that use it. */
typedef struct pp_permute {
    size_t unit_bytes, vector_bytes;
    pp_shuffle_kernel *kernel;
    pp_shuffle_kernel *repeat; /**< used instead when rows are repeated */
} pp_permute;

/** Plans only the `order`, for a caller with its own kernel. That may read `span_bytes` from the
 *  start of each row, as a window does. `vector_rows` is 0 if a permute would gain nothing. */
pp_shuffle pp_shuffle_windows(size_t row_bytes, size_t src_step, size_t span_bytes,
                              const pp_permute *permute);

/** Moves `kept` to `out`, and `in` to `kept`, in one loop. Meanwhile it prefetches the next
 *  call's, which follow `in`, and lie `kept_step` after `kept`. */
typedef void pp_exchange_kernel(char *out, char *kept, const char *in, size_t bytes,
                                size_t kept_step);

typedef struct pp_shuffle_kernels {
    pp_permute permutes[4]; /**< quickest first; the list ends at a NULL kernel */
    pp_exchange_kernel *exchange;
} pp_shuffle_kernels;

PP_DECLARE_TABLES(pp_shuffle_kernels);

#endif
