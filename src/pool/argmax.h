/** Converts between cells and the lanes of a pool with `indices`. A lane holds a cell's rank and
 *  its place, so one kind of max kernel serves every cell type, and min too.
 *
 *  The rank is the cell's bits, rearranged so that the cell which the pool prefers has the greater
 *  unsigned value. Every NaN has the top rank, and the two zeros have the same one. The place
 *  counts cells from a base that the caller chooses, and the lesser place wins a tie. One more bit
 *  keeps a float's sign, which the rank of a zero does not show.
 *
 *      pp_argmax_key     2^61 + (rank << 30) + ((PP_ARGMAX_PLACES - 1 - place) << 1) + sign
 *      pp_argmax_pair    .rank = rank, .place = (place << 1) + sign
 *
 *  A rank has 32 bits in a key and 64 in a pair. That of a narrower cell fills the top ones. */
#ifndef PP_POOL_ARGMAX_H
#define PP_POOL_ARGMAX_H

#include "pool/kernels.h"

/** Makes a lane of each cell, with places that count up from `first_place`. In keys they must all
 *  be below PP_ARGMAX_PLACES. The buffers do not overlap. */
typedef void pp_argmax_pack_kernel(void *lanes, const void *cells, size_t count,
                                   uint64_t first_place);

/** Gives each lane's cell, and `base_index` plus its place. Padding gives the weakest value and an
 *  index of -1. A NaN loses its payload. No buffer is NULL, and none overlaps another. */
typedef void pp_argmax_unpack_kernel(void *values, int64_t *indices, const void *lanes,
                                     size_t count, int64_t base_index);

/** Lowers the place of each key by `by`, stopping at 0, so that the caller can raise its base index
 *  by as much. The lanes may hold any bits; those below the least real key, such as padding,
 *  stay. */
typedef void pp_argmax_rebase_kernel(void *lanes, size_t count, uint64_t by);

typedef struct pp_argmax_kernels {
    pp_argmax_pack_kernel *pack;
    pp_argmax_unpack_kernel *unpack;
    pp_argmax_rebase_kernel *rebase; /**< NULL for pairs, whose places never run out */
} pp_argmax_kernels;

/** The kernels of a cell type that this build has, on `isa` if it has them and otherwise in plain
 *  C. `accumulator` is PP_ARGMAX_PAIR, or for cells of up to 32 bits may be PP_ARGMAX_KEY. */
const pp_argmax_kernels *pp_argmax_kernels_for(pp_dtype dtype, bool is_min,
                                               pp_accumulator_id accumulator, pp_isa isa);

/** The rebase kernel of every type and instruction set: it runs too rarely to need vectors. */
pp_argmax_rebase_kernel pp_argmax_rebase_keys;

/** The fields of a key. */
#define PP_ARGMAX_LEAST_KEY (PP_ARGMAX_KEY_PADDING + 1)
#define PP_ARGMAX_LAST_PLACE (PP_ARGMAX_PLACES - 1)
enum { PP_ARGMAX_RANK_SHIFT = 30 };

/** One instruction set's kernels, by cell type and then by `is_min`. Those it lacks are NULL. */
typedef struct pp_argmax_table {
    pp_argmax_kernels keys[PP_DTYPE_COUNT][2], pairs[PP_DTYPE_COUNT][2];
} pp_argmax_table;

PP_DECLARE_TABLES(pp_argmax_table);

#endif
