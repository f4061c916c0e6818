#include "pool/accumulator.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "core/copy.h"
#include "pool/moments.h"

#define MAX_AND_MIN(type, lane_bytes)                                                              \
    [PP_MAX_##type] = {.dtype = PP_##type, .bytes = (lane_bytes), .combine = PP_COMBINE_MAX},      \
    [PP_MIN_##type] = {.dtype = PP_##type, .bytes = (lane_bytes), .combine = PP_COMBINE_MIN}
#define SUM(type, lane_bytes, rounds)                                                              \
    [PP_SUM_##type] = {.dtype = PP_##type,                                                         \
                       .bytes = (lane_bytes),                                                      \
                       .combine = PP_COMBINE_SUM,                                                  \
                       .order_matters = (rounds)}

const pp_accumulator_type pp_accumulator_types[PP_ACCUMULATOR_COUNT] = {
    MAX_AND_MIN(F32, 4),
    MAX_AND_MIN(F64, 8),
    MAX_AND_MIN(I8, 1),
    MAX_AND_MIN(U8, 1),
    MAX_AND_MIN(I16, 2),
    MAX_AND_MIN(U16, 2),
    MAX_AND_MIN(I32, 4),
    MAX_AND_MIN(U32, 4),
    MAX_AND_MIN(I64, 8),
    MAX_AND_MIN(U64, 8),
    SUM(F32, 4, true),
    SUM(F64, 8, true),
    SUM(I16, 2, false),
    SUM(I32, 4, false),
    SUM(I64, 8, false),
    [PP_ARGMAX_PAIR] = {.bytes = sizeof(pp_argmax_pair), .combine = PP_COMBINE_MAX},
    [PP_ARGMAX_KEY] = {.bytes = sizeof(pp_argmax_key), .combine = PP_COMBINE_MAX},
    [PP_MOMENTS] = {.dtype = PP_F64,
                    .bytes = sizeof(pp_moments),
                    .combine = PP_COMBINE_SUM,
                    .order_matters = true}};

pp_accumulator_id pp_accumulator_for(pp_dtype dtype, pp_combine combine) {
    int id = 0;
    while (pp_accumulator_types[id].dtype != dtype || pp_accumulator_types[id].combine != combine) {
        id++;
        assert(id < PP_ACCUMULATOR_COUNT);
    }
    return (pp_accumulator_id)id;
}

void pp_accumulator_identity(pp_accumulator_id id, void *lane) {
    /* A cast saturates, so these become an integer's lowest and highest values. */
    static const float identities[] = {
        [PP_COMBINE_MAX] = -INFINITY, [PP_COMBINE_MIN] = INFINITY, [PP_COMBINE_SUM] = 0};
    const pp_accumulator_type *type = &pp_accumulator_types[id];
    if (PP_WITH_INDICES && id == PP_ARGMAX_PAIR) {
        *(pp_argmax_pair *)lane = PP_ARGMAX_PAIR_PADDING;
    } else if (PP_WITH_INDICES && id == PP_ARGMAX_KEY) {
        *(pp_argmax_key *)lane = PP_ARGMAX_KEY_PADDING;
    } else {
        pp_store_number(lane, (pp_dtype)type->dtype, identities[type->combine]);
    }
}

const pp_accumulator_kernels *pp_accumulator_kernels_for(pp_accumulator_id id, pp_isa isa) {
    if (PP_WITH_SPREADS && id == PP_MOMENTS)
        return PP_TABLE_FOR(pp_moment_kernels, isa)->accumulator;
    const pp_accumulator_kernels *kernels = PP_TABLE_FOR(pp_pool_kernels, isa)->lanes[id];
    return kernels ? kernels : pp_pool_kernels_c.lanes[id];
}

void pp_accumulator_plan(pp_accumulator *accumulator, pp_accumulator_id id, pp_dtype cells,
                         pp_isa isa) {
    const pp_accumulator_type *type = &pp_accumulator_types[id];
    *accumulator = (pp_accumulator){.kernels = pp_accumulator_kernels_for(id, isa),
                                    .bytes = type->bytes,
                                    .cell_bytes = pp_dtype_bytes(cells),
                                    .id = id,
                                    .dtype = (pp_dtype)type->dtype,
                                    .isa = isa,
                                    .sums = type->combine == PP_COMBINE_SUM,
                                    .order_matters = type->order_matters};
    const pp_widening_kernels *widening = PP_TABLE_FOR(pp_widening_kernels, isa);
    if (id == PP_SUM_I16) accumulator->widening = widening->i16[cells];
    if (id == PP_SUM_I32) accumulator->widening = widening->i32[cells];
    if (id == PP_SUM_F64) accumulator->widening = widening->f64[cells];
    unsigned char *identity = accumulator->identity.bytes;
    pp_accumulator_identity(id, identity);
    pp_fill(identity + type->bytes, PP_ALIGNMENT - (size_t)type->bytes, identity, type->bytes);
}

void pp_accumulator_fill(const pp_accumulator *accumulator, char *dst, size_t bytes) {
    size_t at = 0;
    for (; at + PP_ALIGNMENT <= bytes; at += PP_ALIGNMENT)
        memcpy(dst + at, accumulator->identity.bytes, PP_ALIGNMENT);
    if (at < bytes) memcpy(dst + at, accumulator->identity.bytes, bytes - at);
}
