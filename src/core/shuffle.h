/** Packs short rows that lie at even steps, each perhaps repeated, several rows to an instruction.
 *  This is the pick of a stride, a slice, a broadcast, and taking one channel out of many. */
#ifndef PP_CORE_SHUFFLE_H
#define PP_CORE_SHUFFLE_H

#include "core/config.h"
#include "pulsepool/types.h"

typedef struct pp_shuffle pp_shuffle;

/** Does as many of the first `rows` as it can within both buffers, and says how many that was. */
typedef size_t pp_shuffle_kernel(const pp_shuffle *shuffle, char *dst, const char *src,
                                 size_t rows);

struct pp_shuffle {
    size_t row_bytes, src_step, repeats;
    size_t span_bytes;         /**< from the start of a row, how much of the source it needs */
    pp_shuffle_kernel *kernel; /**< NULL if vectors gain nothing */
    size_t vector_rows;        /**< the rows of the source that one vector of results comes from */
    unsigned char order[64];   /**< for each unit of that vector, the unit of the source to take */
};

/** Rows of `row_bytes` that are `src_step` apart. */
pp_shuffle pp_shuffle_decimate(size_t row_bytes, size_t src_step, pp_isa isa);

/** Dense rows, each written `repeats` times. */
pp_shuffle pp_shuffle_repeat(size_t row_bytes, size_t repeats, pp_isa isa);

/** Reads nothing past the last row. The buffers do not overlap. */
void pp_shuffle_rows(const pp_shuffle *shuffle, char *dst, const char *src, size_t rows);

/** An instruction that fills a vector with any units of two others. */
typedef struct pp_permute {
    size_t unit_bytes, vector_bytes;
    pp_shuffle_kernel *kernel;
    pp_shuffle_kernel *repeat; /**< likewise, or reading only the half vector that repeats need */
} pp_permute;

/** As a pick, for a kernel of the caller's own, which also reads on from each row to `span_bytes`.
 *  If that gains nothing, `vector_rows` is 0. */
pp_shuffle pp_shuffle_windows(size_t row_bytes, size_t src_step, size_t span_bytes,
                              const pp_permute *permute);

/** The best first; the list ends at a NULL kernel. */
typedef struct pp_shuffle_kernels {
    pp_permute permutes[4];
} pp_shuffle_kernels;

PP_DECLARE_TABLES(pp_shuffle_kernels);

#endif
