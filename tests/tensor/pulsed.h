/* Pools a tensor a pulse at a time, as a host would. */
#ifndef TESTS_TENSOR_PULSED_H
#define TESTS_TENSOR_PULSED_H

#include "pulsepool/pulsepool.h"

size_t cells_of(const pp_tensor_type *type);

/* `out` and, if the pool asks for them, `indices` have the inferred shape. The plan is told the
 * length of `axis` only if the pool has `same` padding. Fails unless the output is filled. */
pp_status run_pulsed(const pp_tensor_pool *pool, const pp_tensor_type *input, int axis,
                     int64_t pulse, const void *in, void *out, int64_t *indices, pp_error *error);

#endif
