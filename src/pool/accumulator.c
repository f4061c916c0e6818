#include "pool/accumulator.h"

#include <math.h>
#include <string.h>

#include "core/config.h"
#include "core/copy.h"
#include "core/dtype.h"

static pp_dtype sum_dtype(const pp_pool *pool, pp_dtype dtype, int64_t taps, bool endless) {
    if (pp_is_float(dtype)) {
        /* A root of a small order magnifies the sum's error, and a large power overflows early. */
        const bool any_power = pool->op == PP_POOL_LP && pool->p != 1 && pool->p != 2;
        return dtype == PP_F64 || endless || any_power ? PP_F64 : PP_F32;
    }
    const size_t bits = 8 * pp_dtype_bytes(dtype);
    if (bits == 64) return PP_F64;
    const int64_t largest =
        pp_is_signed(dtype) ? INT64_C(1) << (bits - 1) : (INT64_C(1) << bits) - 1;
    const int64_t bound = pp_times(largest, taps);
    if (!endless && bound <= INT32_MAX && bits < 32)
        return bound > INT16_MAX || bits == 16 ? PP_I32 : PP_I16;
    /* i64 lanes have no vector kernels, and divide a cell at a time. */
    return bound == INT64_MAX || (!endless && pp_is_exact_in_f64(dtype, taps)) ? PP_F64 : PP_I64;
}

static pp_accumulator_id sum_op(pp_dtype dtype) {
    switch (dtype) {
    case PP_F32: return PP_SUM_F32;
    case PP_F64: return PP_SUM_F64;
    case PP_I16: return PP_SUM_I16;
    case PP_I32: return PP_SUM_I32;
    default: return PP_SUM_I64;
    }
}

/* What any cell beats or equals. */
static void set_weakest(pp_accumulator *lanes, bool is_max) {
    const double weakest = is_max ? -INFINITY : INFINITY;
    const unsigned bits = 8 * (unsigned)lanes->bytes;
    const uint64_t lowest = pp_is_signed(lanes->dtype) ? UINT64_C(1) << (bits - 1) : 0;
    const uint64_t pattern = is_max ? lowest : ~lowest;
    union {
        float f32;
        double f64;
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } cell = {.u64 = pattern};
    if (lanes->dtype == PP_F32) {
        cell.f32 = (float)weakest;
    } else if (lanes->dtype == PP_F64) {
        cell.f64 = weakest;
    } else if (bits == 8) {
        cell.u8 = (uint8_t)pattern;
    } else if (bits == 16) {
        cell.u16 = (uint16_t)pattern;
    } else if (bits == 32) {
        cell.u32 = (uint32_t)pattern;
    }
    memcpy(lanes->padding.bytes, &cell, lanes->bytes);
}

const pp_accumulator_kernels *pp_accumulator_kernels_for(pp_accumulator_id op, pp_isa isa) {
    const pp_accumulator_kernels *kernels = PP_TABLE_FOR(pp_pool_kernels, isa)->lanes[op];
    return kernels ? kernels : pp_pool_kernels_c.lanes[op];
}

pp_accumulator pp_accumulator_choose(const pp_pool *pool, pp_dtype dtype, int64_t taps,
                                     bool endless, pp_isa isa) {
    /* Each min follows its max in pp_accumulator_id. */
    static const pp_accumulator_id max_ops[PP_DTYPE_COUNT] = {
        [PP_F32] = PP_MAX_F32, [PP_F64] = PP_MAX_F64, [PP_I8] = PP_MAX_I8, [PP_I16] = PP_MAX_I16,
        [PP_I32] = PP_MAX_I32, [PP_I64] = PP_MAX_I64, [PP_U8] = PP_MAX_U8, [PP_U16] = PP_MAX_U16,
        [PP_U32] = PP_MAX_U32, [PP_U64] = PP_MAX_U64};
    pp_accumulator lanes = {.isa = isa,
                            .cell_bytes = pp_dtype_bytes(dtype),
                            .sums = pool->op != PP_POOL_MAX && pool->op != PP_POOL_MIN};
    if (pool->indices) {
        lanes.op = PP_ARGMAX_PAIR;
        lanes.bytes = sizeof(pp_argmax_pair);
        lanes.padding.ranked = (pp_argmax_pair){0, UINT64_MAX};
    } else if (lanes.sums) {
        lanes.dtype = sum_dtype(pool, dtype, taps, endless);
        lanes.bytes = pp_dtype_bytes(lanes.dtype);
        lanes.op = sum_op(lanes.dtype);
        lanes.rounds = pp_is_float(lanes.dtype);
    } else {
        lanes.dtype = dtype == PP_F16 ? PP_F32 : dtype;
        lanes.bytes = pp_dtype_bytes(lanes.dtype);
        lanes.op = (pp_accumulator_id)(max_ops[lanes.dtype] + (pool->op == PP_POOL_MIN));
        set_weakest(&lanes, pool->op == PP_POOL_MAX);
    }
    pp_fill(lanes.padding.bytes + lanes.bytes, PP_ALIGNMENT - lanes.bytes, lanes.padding.bytes,
            lanes.bytes);
    lanes.kernels = pp_accumulator_kernels_for(lanes.op, isa);
    const pp_widening_kernels *widening = PP_TABLE_FOR(pp_widening_kernels, isa);
    if (lanes.op == PP_SUM_I16) lanes.widening = widening->i16[dtype];
    if (lanes.op == PP_SUM_I32) lanes.widening = widening->i32[dtype];
    return lanes;
}

void pp_accumulator_fill(const pp_accumulator *lanes, char *dst, size_t bytes) {
    size_t at = 0;
    for (; at + PP_ALIGNMENT <= bytes; at += PP_ALIGNMENT)
        memcpy(dst + at, lanes->padding.bytes, PP_ALIGNMENT);
    if (at < bytes) memcpy(dst + at, lanes->padding.bytes, bytes - at);
}
