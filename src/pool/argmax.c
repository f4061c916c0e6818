#include "pool/argmax.h"

static const pp_argmax_kernels *entry(const pp_argmax_table *table, pp_dtype dtype, bool is_min,
                                      pp_accumulator_id accumulator) {
    return &(accumulator == PP_ARGMAX_KEY ? table->keys : table->pairs)[dtype][is_min];
}

const pp_argmax_kernels *pp_argmax_kernels_for(pp_dtype dtype, bool is_min,
                                               pp_accumulator_id accumulator, pp_isa isa) {
    const pp_argmax_kernels *kernels =
        entry(PP_TABLE_FOR(pp_argmax_table, isa), dtype, is_min, accumulator);
    return kernels->pack ? kernels : entry(&pp_argmax_table_c, dtype, is_min, accumulator);
}

void pp_argmax_rebase_keys(void *lanes, size_t count, uint64_t by) {
    pp_argmax_key *keys = lanes;
    for (size_t i = 0; i < count; i++) {
        const uint64_t place = ~keys[i] >> 1 & PP_ARGMAX_LAST_PLACE;
        const uint64_t lowered_by = place < by ? place : by;
        /* The key holds the place inverted, so a lower place is a greater key. */
        keys[i] += (lowered_by << 1) * (keys[i] >= PP_ARGMAX_LEAST_KEY);
    }
}
