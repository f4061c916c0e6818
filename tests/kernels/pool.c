/* The kernels of every accumulator. */
#include <string.h>

#include "kernels/cells.h"
#include "kernels/planned_doubling.h"
#include "pool/moments.h"

struct accumulator {
    const char *name;
    pp_accumulator_id id;
    pp_dtype dtype; /* of a lane, or of each of its planes */
    bool sums;
};

#define MAX_AND_MIN(type, TYPE)                                                                    \
    {.name = "max_" #type, .id = PP_MAX_##TYPE, .dtype = PP_##TYPE}, {                             \
        .name = "min_" #type, .id = PP_MIN_##TYPE, .dtype = PP_##TYPE                              \
    }
#define SUM(type, TYPE)                                                                            \
    { .name = "sum_" #type, .id = PP_SUM_##TYPE, .dtype = PP_##TYPE, .sums = true }

// clang-format off
static const struct accumulator accumulators[] = {
    MAX_AND_MIN(f32, F32), MAX_AND_MIN(f64, F64), MAX_AND_MIN(i8, I8), MAX_AND_MIN(u8, U8),
    MAX_AND_MIN(i16, I16), MAX_AND_MIN(u16, U16), MAX_AND_MIN(i32, I32), MAX_AND_MIN(u32, U32),
    MAX_AND_MIN(i64, I64), MAX_AND_MIN(u64, U64),
    SUM(f32, F32), SUM(f64, F64), SUM(i16, I16), SUM(i32, I32), SUM(i64, I64),
    {.name = "argmax_pair", .id = PP_ARGMAX_PAIR, .dtype = PP_U64},
    {.name = "argmax_key", .id = PP_ARGMAX_KEY, .dtype = PP_U64},
    {.name = "moments", .id = PP_MOMENTS, .dtype = PP_F64, .sums = true}};
// clang-format on
_Static_assert(COUNT_OF(accumulators) == PP_ACCUMULATOR_COUNT, "every accumulator is checked");

/* A stream goes to a kernel in up to this many calls, each with buffers of its own. */
enum { MOST_CALLS = 5 };

/* Zeros are the identity of a sum. For max and min any constant will do as a stream's past. */
static const uint64_t zeros[PP_ALIGNMENT / sizeof(uint64_t)];

/* ---- Lanes ---- */

/* Where a kernel has no twin in plain C, the reference is another plain C kernel. */
static const pp_accumulator_kernels *kernels_of(const struct accumulator *type, pp_isa isa) {
    if (!type->sums) allow_either_zero();
    if (isa == REFERENCE) isa = PP_ISA_C;
    if (type->id == PP_MOMENTS) return PP_TABLE_FOR(pp_moment_kernels, isa)->accumulator;
    return PP_TABLE_FOR(pp_pool_kernels, isa)->lanes[type->id];
}

static size_t lane_bytes(const struct accumulator *type) {
    if (type->id == PP_MOMENTS) return sizeof(pp_moments);
    return type->id == PP_ARGMAX_PAIR ? sizeof(pp_argmax_pair) : pp_dtype_bytes(type->dtype);
}

/* A whole number of lanes, at least one. */
static size_t draw_bytes(const struct accumulator *type, size_t high_bytes, size_t usual_lanes) {
    return draw(1, high_bytes / lane_bytes(type), usual_lanes) * lane_bytes(type);
}

static size_t draw_length(const struct accumulator *type, size_t high_bytes) {
    return draw_cells(high_bytes / lane_bytes(type)) * lane_bytes(type);
}

/* Bytes to leave between rows. */
static size_t draw_gap(const struct accumulator *type) {
    return sometimes(40) ? draw_bytes(type, 80, 1) : 0;
}

/* An empty window is always the identity. The kernels rely on that, as they differ in how often
 * they combine a lane with the identity. */
static pp_moments draw_moments(void) {
    pp_moments lane;
    lane.count = (double)roll(trial_dice(), 0, 9);
    lane.mean = (double)roll(trial_dice(), 0, 9) / 7 - 0.5;
    lane.squares = (double)roll(trial_dice(), 0, 9);
    return lane.count == 0 ? (pp_moments){0} : lane;
}

static char *fill_lanes(const struct accumulator *type, char *lanes, size_t bytes) {
    const size_t cells = bytes / pp_dtype_bytes(type->dtype);
    fill_cells(lanes, type->dtype, cells);
    /* Keys run from the padding up through 62 bits. */
    for (size_t i = 0; type->id == PP_ARGMAX_KEY && i < cells; i++)
        set_cell_bits(lanes, PP_U64, i, PP_ARGMAX_KEY_PADDING + (cell_bits(lanes, PP_U64, i) >> 2));
    for (size_t i = 0; type->id == PP_MOMENTS && i < bytes / sizeof(pp_moments); i++)
        ((pp_moments *)lanes)[i] = draw_moments();
    return lanes;
}

static char *output_lanes(const struct accumulator *type, size_t bytes) {
    return output(type->dtype, bytes / pp_dtype_bytes(type->dtype));
}

static char *input_lanes(const struct accumulator *type, size_t bytes) {
    return fill_lanes(type, output_lanes(type, bytes), bytes);
}

/* The bytes that `count` rows take, from the start of the first to the end of the last. */
static size_t extent(size_t count, size_t step, size_t row_bytes) {
    return (count - 1) * step + row_bytes;
}

static const pp_scale *draw_scale(const struct accumulator *type, pp_scale *scale) {
    if (!type->sums || !pp_is_float(type->dtype) || type->id == PP_MOMENTS || !sometimes(50))
        return NULL;
    scale->divides = sometimes(50);
    if (type->dtype == PP_F32) {
        scale->factor.f32 = scale->divides ? 7 : 0.125F;
    } else {
        scale->factor.f64 = scale->divides ? 7 : 0.125;
    }
    return scale;
}

/* ---- Trials ---- */

static bool try_direct(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t row_bytes = draw_length(type, 700), taps = draw(1, 9, 3), rows = draw(1, 4, 1);
    const size_t tap_step = row_bytes + draw_gap(type), dst_step = row_bytes + draw_gap(type);
    const size_t src_step = draw(1, 3, 1) * tap_step;
    pp_direct_rows shape = {.row_bytes = row_bytes,
                            .taps = taps,
                            .tap_step = (ptrdiff_t)tap_step,
                            .rows = rows,
                            .src_step = (ptrdiff_t)src_step,
                            .dst_step = (ptrdiff_t)dst_step};
    char *src = input_lanes(type, extent(rows, src_step, extent(taps, tap_step, row_bytes)));
    if (sometimes(20)) {
        src += (taps - 1) * tap_step;
        shape.tap_step = -shape.tap_step;
    }
    const size_t dst_bytes = extent(rows, dst_step, row_bytes);
    char *seed = sometimes(30) ? input_lanes(type, dst_bytes) : NULL;
    char *dst = output_lanes(type, dst_bytes);
    if (seed && sometimes(50)) dst = seed;
    if (rows == 1 && sometimes(20)) dst = src;
    CALL(kernels->direct(dst, seed, src, &shape));
    return true;
}

static bool try_direct_permuted(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t row_bytes = draw(1, sometimes(50) ? 4 : 1, 1) * lane_bytes(type);
    const size_t taps = draw(2, sometimes(50) ? 8 : 3, 2), rows = draw_cells(100);
    const size_t tap_step = (sometimes(20) ? 2 : 1) * row_bytes;
    const size_t src_step = draw(2, 4, 2) * row_bytes;
    const size_t span_bytes = extent(taps, tap_step, row_bytes);
    const char *src = input_lanes(type, extent(rows, src_step, span_bytes));
    char *dst = output_lanes(type, rows * row_bytes);
    if (isa == REFERENCE) {
        const pp_direct_rows shape = {.row_bytes = row_bytes,
                                      .taps = taps,
                                      .tap_step = (ptrdiff_t)tap_step,
                                      .rows = rows,
                                      .src_step = (ptrdiff_t)src_step,
                                      .dst_step = (ptrdiff_t)row_bytes};
        CALL(kernels->direct(dst, NULL, src, &shape));
        return true;
    }
    if (!kernels->direct_permuted) return false;
    const pp_permute permute = {.unit_bytes = kernels->permute_unit,
                                .vector_bytes = kernels->vector_bytes};
    const pp_shuffle windows = pp_shuffle_windows(row_bytes, src_step, span_bytes, &permute);
    if (windows.vector_rows == 0) return false;
    CALL(kernels->direct_permuted(dst, src, &windows, rows, taps, tap_step));
    return true;
}

static bool try_spread(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t row_bytes = draw_bytes(type, sometimes(70) ? 24 : 128, 1);
    const size_t taps = draw_cells(3000 / row_bytes) + 1, rows = draw(1, 3, 1);
    size_t spread = (size_t)1 << draw(1, 10, 10);
    while (spread > taps ||
           spread * row_bytes > (is_benchmark() ? PP_ROUND_BYTES : PP_SPREAD_BYTES))
        spread /= 2;
    const size_t src_step = taps * row_bytes + draw_gap(type);
    const size_t dst_step = row_bytes + draw_gap(type);
    const pp_direct_rows shape = {.row_bytes = row_bytes,
                                  .taps = taps,
                                  .tap_step = (ptrdiff_t)row_bytes,
                                  .rows = rows,
                                  .src_step = (ptrdiff_t)src_step,
                                  .dst_step = (ptrdiff_t)dst_step};
    const char *src = input_lanes(type, extent(rows, src_step, taps * row_bytes));
    char *dst = output_lanes(type, extent(rows, dst_step, row_bytes));
    CALL(kernels->spread(dst, src, &shape, spread));
    return true;
}

static bool try_pairwise(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    pp_pairwise_rows rows = {.bytes = draw_bytes(type, 400, 32)};
    rows.row_bytes = rows.bytes + draw_gap(type);
    rows.length = draw(1, 40, 32);
    rows.leaf_bits = (unsigned)draw(0, 4, 4);
    size_t depth = 0;
    for (size_t at = 0; at < rows.length; at++) {
        if (pp_pairwise_depth(at, rows.leaf_bits) > depth) depth++;
    }
    char *stack = output_lanes(type, extent(depth + 1, rows.row_bytes, rows.bytes));
    char *dst = output_lanes(type, rows.bytes);
    for (int call = 1; rows.at < rows.length; call++, rows.at += rows.count) {
        const size_t left = rows.length - rows.at;
        rows.count = call == MOST_CALLS ? left : draw(1, left, left);
        const char *src = input_lanes(type, extent(rows.count, rows.row_bytes, rows.bytes));
        CALL(kernels->pairwise(dst, src, stack, &rows));
    }
    return true;
}

static bool try_doubling(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t row_bytes = draw_bytes(type, sometimes(70) ? 24 : 160, 1);
    const size_t taps = draw(1, sometimes(50) ? 12 : 2000 / row_bytes, 31);
    struct planned_doubling planned;
    plan_doubling(&planned, kernels, type->sums, zeros, taps, row_bytes);
    pp_scale storage;
    const pp_scale *scale = draw_scale(type, &storage);
    for (size_t calls = draw(2, MOST_CALLS, 1); calls > 0; calls--) {
        const size_t bytes = draw_length(type, 2500);
        char *src = input_lanes(type, bytes);
        char *dst = sometimes(10) ? NULL : sometimes(20) ? src : output_lanes(type, bytes);
        CALL(kernels->doubling(dst, src, bytes, &planned.doubling, planned.state, scale));
    }
    return true;
}

struct short_window {
    const struct accumulator *type;
    size_t taps;
};

/* The reference is the doubling, whose bits a short window promises to give. */
static bool try_short_window(pp_isa isa, const void *subject) {
    const struct accumulator *type = ((const struct short_window *)subject)->type;
    const size_t taps = ((const struct short_window *)subject)->taps;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t row_bytes = draw_bytes(type, 160, 64);
    const pp_short_window shape = {.row_bytes = row_bytes, .history = 0};
    struct planned_doubling planned;
    char *history = NULL;
    if (isa == REFERENCE) {
        plan_doubling(&planned, kernels, type->sums, zeros, taps, row_bytes);
    } else {
        if (!kernels->short_windows[taps] || row_bytes < kernels->vector_bytes) return false;
        const size_t columns = (row_bytes - 1) / kernels->vector_bytes + 1;
        const size_t history_bytes = columns * (taps - 1) * kernels->vector_bytes;
        history = memset(uncompared(history_bytes, kernels->vector_bytes), 0, history_bytes);
    }
    pp_scale storage;
    const pp_scale *scale = draw_scale(type, &storage);
    for (size_t calls = draw(2, 3, 1); calls > 0; calls--) {
        const size_t bytes = draw(1, 2 * PP_SHORT_WINDOW_ROWS + 1, 16) * row_bytes;
        const char *src = input_lanes(type, bytes);
        char *dst = output_lanes(type, bytes);
        if (isa == REFERENCE) {
            CALL(kernels->doubling(dst, src, bytes, &planned.doubling, planned.state, scale));
        } else {
            CALL(kernels->short_windows[taps](dst, src, bytes, &shape, history, scale));
        }
    }
    return true;
}

static char *state_lanes(const struct accumulator *type, size_t bytes) {
    return fill_lanes(type, uncompared(bytes, pp_dtype_bytes(type->dtype)), bytes);
}

/* Rows of state are padded to whole vectors, and what a kernel leaves in the padding is free. */
static void compare_state(const struct accumulator *type, const char *state, size_t count,
                          const pp_van_herk_rows *rows) {
    char *copy = output_lanes(type, count * rows->bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(copy + i * rows->bytes, state + i * rows->ring_step, rows->bytes);
}

static bool try_van_herk(pp_isa isa, const void *subject) {
    const struct accumulator *type = subject;
    const pp_accumulator_kernels *kernels = kernels_of(type, isa);
    if (!kernels) return false;
    const size_t bytes = draw_bytes(type, 500, 128);
    const bool is_part_of_a_row = sometimes(25);
    const size_t count = is_part_of_a_row ? 1 : draw(1, 6, 8);
    const size_t step = is_part_of_a_row ? bytes : (size_t)pp_align((int64_t)bytes);
    pp_van_herk_rows rows = {.bytes = bytes,
                             .row_bytes = is_part_of_a_row ? bytes + lane_bytes(type) : bytes,
                             .ring_step = step,
                             .count = count};
    /* The suffixes grow backwards, from a row that the call before left unless a block starts. */
    rows.padding = sometimes(30) ? zeros : NULL;
    char *suffixes = state_lanes(type, (rows.padding ? count : count + 1) * step);
    rows.suffix = suffixes + (count - 1) * step;
    rows.newest = state_lanes(type, count * step);
    rows.oldest = state_lanes(type, count * step);
    rows.middle = state_lanes(type, step);
    rows.prefix = state_lanes(type, step);
    const char *src = input_lanes(type, count * bytes);
    char *dst = sometimes(15) ? NULL : output_lanes(type, count * bytes);
    pp_scale storage;
    const pp_scale *scale = draw_scale(type, &storage);
    CALL(kernels->van_herk(dst, src, &rows, scale));
    compare_state(type, suffixes, count, &rows);
    compare_state(type, rows.newest, count, &rows);
    compare_state(type, rows.prefix, 1, &rows);
    return true;
}

void check_pool(void) {
    for (size_t i = 0; i < COUNT_OF(accumulators); i++) {
        const struct accumulator *type = &accumulators[i];
        check_against_c(try_direct, type, "pool.direct.%s", type->name);
        check_against_reference(try_direct_permuted, type, "pool.direct_permuted.%s", type->name);
        check_against_c(try_spread, type, "pool.spread.%s", type->name);
        check_against_c(try_pairwise, type, "pool.pairwise.%s", type->name);
        check_against_c(try_doubling, type, "pool.doubling.%s", type->name);
        check_against_c(try_van_herk, type, "pool.van_herk.%s", type->name);
        for (size_t taps = 2; taps <= PP_SHORT_WINDOW_TAPS; taps++) {
            const struct short_window window = {.type = type, .taps = taps};
            check_against_reference(try_short_window, &window, "pool.short_window_%zu.%s", taps,
                                    type->name);
        }
    }
}
