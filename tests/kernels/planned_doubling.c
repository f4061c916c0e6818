#include "kernels/planned_doubling.h"

#include <string.h>

#include "kernels/harness.h"
#include "pool/doubling.h"

void plan_doubling(struct planned_doubling *planned, const pp_accumulator_kernels *kernels,
                   bool sums, const void *padding, size_t taps, size_t row_bytes) {
    pp_accumulator accumulator = {.sums = sums, .kernels = kernels};
    memcpy(accumulator.identity.bytes, padding, PP_ALIGNMENT);
    pp_state_layout layout = {0};
    const size_t cursors = pp_reserve(&layout, COUNT_OF(planned->levels), sizeof(size_t));
    planned->doubling = pp_doubling_plan(planned->levels, &layout, cursors, &accumulator,
                                         (int64_t)taps, (int64_t)row_bytes);
    planned->state = uncompared((size_t)layout.bytes, PP_ALIGNMENT);
    pp_accumulator_fill(&accumulator, planned->state, (size_t)layout.bytes);
    pp_doubling_rewind(&planned->doubling, &accumulator, planned->state);
}
