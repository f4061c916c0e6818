/** Pairs values with their indices, in lanes that one kernel orders for every type, max or min. */
#ifndef PP_POOL_ARGMAX_H
#define PP_POOL_ARGMAX_H

#include "pool/kernels.h"

/** `first_index` is that of the first of the cells. */
void pp_indices_lift(pp_argmax_pair *dst, const void *src, size_t cells, pp_dtype dtype,
                     bool is_min, uint64_t first_index);

/** `indices` may be NULL. Padding gives the weakest value, and an index of -1. */
void pp_indices_finish(void *values, int64_t *indices, const pp_argmax_pair *src, size_t cells,
                       pp_dtype dtype, bool is_min);

#endif
