/* The kernels of quantiles, spreads and missing values. Quantiles have none in plain C, so they are
 * held to the methods that take one cell at a time. */
#include <string.h>

#include "kernels/cells.h"
#include "pool/gap_kernels.h"
#include "pool/moments.h"
#include "pool/pivoted_kernels.h"
#include "pool/quantile/heaps.h"
#include "pool/quantile/selection.h"

static pp_quantile_rule draw_rule(pp_dtype dtype) {
    allow_either_zero();
    pp_quantile_rule rule = {.dtype = dtype, .q = 0.5};
    if (sometimes(40)) rule.q = (double)draw(0, 10, 5) / 10;
    if (pp_is_float(dtype) && sometimes(50)) rule.skipnan = true;
    if (pp_is_float(dtype) && sometimes(30)) rule.min_count = (int64_t)draw(1, 5, 1);
    return rule;
}

static bool try_network(pp_isa isa, const void *subject) {
    const pp_dtype dtype = *(const pp_dtype *)subject;
    const pp_quantile_type_kernels *kernels = PP_TABLE_FOR(pp_quantile_kernels, isa)->types[dtype];
    if (!kernels && isa != REFERENCE) return false;
    const pp_quantile_rule rule = draw_rule(dtype);
    const size_t taps = sometimes(20) ? 25 : draw(1, sometimes(70) ? 9 : 70, 9);
    const size_t cells = draw_cells(200), size = pp_dtype_bytes(dtype);
    const size_t tap_cells = draw(1, 5, 1);
    const char *src = input(dtype, (taps - 1) * tap_cells + cells);
    char *dst = output(dtype, cells);
    if (isa == REFERENCE) {
        const pp_key_format format = pp_key_format_of(dtype);
        const pp_tap_grid grid = {.axes = 1,
                                  .axis = {{.count = taps, .step = (ptrdiff_t)(tap_cells * size)}},
                                  .wrap = SIZE_MAX,
                                  .taps = taps};
        char *work = uncompared((size_t)pp_selection_scratch_bytes((int64_t)taps), 8);
        CALL(for (size_t at = 0; at < cells * size; at += size)
                 pp_select_quantile(dst + at, src + at, &grid, &rule, &format, work));
        return true;
    }
    ptrdiff_t offsets[70];
    for (size_t tap = 0; tap < taps; tap++)
        offsets[tap] = (ptrdiff_t)(tap * tap_cells * size);
    const pp_network_rows rows = {.tap_offsets = offsets,
                                  .taps = taps,
                                  .row_bytes = cells * size,
                                  .rows = 1,
                                  .work = uncompared(taps * PP_NETWORK_BYTES, 64),
                                  .rule = &rule};
    CALL(kernels->network(dst, src, &rows));
    return true;
}

struct sorted_subject {
    pp_dtype dtype;
    bool has_cell_in_lane;
};

/* The window fills, slides and empties. */
static bool try_sorted(pp_isa isa, const void *given) {
    const struct sorted_subject *subject = given;
    const pp_dtype dtype = subject->dtype;
    const pp_quantile_type_kernels *kernels = PP_TABLE_FOR(pp_quantile_kernels, isa)->types[dtype];
    if (!kernels && isa != REFERENCE) return false;
    pp_slider slider = {.rule = draw_rule(dtype)};
    const size_t taps = slider.taps = draw(2, 140, 31), slid = draw(1, 60, 16);
    const size_t cells = draw(1, 70, 64), row = cells * pp_dtype_bytes(dtype);
    (isa == REFERENCE            ? pp_plan_two_heaps
     : subject->has_cell_in_lane ? kernels->sorted_lanes
                                 : kernels->sorted_vectors)(&slider);
    const size_t blocks = (cells + slider.block_cells - 1) / slider.block_cells;
    char *state = uncompared(blocks * (size_t)slider.block_bytes, 8);
    const char *src = input(dtype, (taps + slid) * cells);
    char *dst = output(dtype, (2 * taps + slid) * cells);
    const pp_moves all = {.cells = cells, .src_step = row, .stride = 1, .dst_step = row};
    pp_moves runs[] = {all, all, all};
    runs[0].count = runs[2].count = runs[1].real_taps = runs[2].real_taps = taps;
    runs[1].count = slid;
    runs[0].entering = runs[1].leaving = src;
    runs[1].entering = src + taps * row;
    runs[2].leaving = src + slid * row;
    runs[2].slot = slid % taps;
    for (start_calls(); wants_call();) {
        slider.reset(&slider, state, cells);
        for (size_t i = 0, done = 0; i < COUNT_OF(runs); done += runs[i++].count) {
            runs[i].dst = dst + done * row;
            slider.move(&slider, state, &runs[i]);
        }
    }
    return true;
}

static bool try_lift_and_finish(pp_isa isa, const void *subject) {
    const pp_moment_kernels *kernels = PP_TABLE_FOR(pp_moment_kernels, isa);
    const size_t cells = draw_cells(100);
    pp_map_kernel *lift = sometimes(50) ? kernels->lift_skipping_nan : kernels->lift;
    const pp_number ddof = {.value = (double)draw(0, 1, 0)};
    const void *src = input(PP_F64, cells), *other_lanes = input(PP_F64, 3 * cells);
    void *lanes = output(PP_F64, 3 * cells), *dst = output(PP_F64, cells);
    (void)subject;
    CALL((lift(lanes, src, cells, NULL), kernels->variance(dst, other_lanes, cells, &ddof)));
    return true;
}

/* From a history of zeros, whose layout depends on the vector: so only the results are compared.
 * The second call reads the suffixes that the first has left. */
static bool try_pivoted(pp_isa isa, const void *subject) {
    const size_t cells = draw_cells(70), count = draw(1, 9, 8);
    const size_t doubles = (PP_PIVOTED_PLANES + 2 * count) * cells;
    double *history = memset(uncompared(doubles * sizeof(double), 8), 0, doubles * sizeof(double));
    (void)subject;
    for (int call = 0; call < 2; call++) {
        pp_pivoted_rows rows = {.count = count,
                                .row_cells = cells,
                                .planes = history,
                                .plane_step = cells,
                                .suffixes = history + PP_PIVOTED_PLANES * cells,
                                .suffix_step = (ptrdiff_t)(2 * cells),
                                .stride = 1,
                                .per_tap = 1.0 / 49,
                                .per_degree = 1.0 / 48};
        rows.entering = input(PP_F32, count * cells);
        rows.older = (const float *)input(PP_F32, count * cells) + (count - 1) * cells;
        rows.dst = output(PP_F32, count * cells);
        rows.takes_root = !sometimes(50);
        CALL(pp_pivoted_kernels_c.slide(&rows,
                                        PP_TABLE_FOR(pp_pivoted_kernels, isa)->slide(&rows, 0)));
    }
    return true;
}

static bool try_gaps(pp_isa isa, const void *subject) {
    const pp_dtype dtype = *(const pp_dtype *)subject;
    const pp_gap_kernels *table = PP_TABLE_FOR(pp_gap_kernels, isa);
    const pp_gap_type_kernels *kernels = dtype == PP_F32 ? &table->f32 : &table->f64;
    const size_t cells = draw_cells(200);
    const pp_number number = {.value = (double)draw(0, 1, 0)};
    pp_count_kernel *join = sometimes(50) ? kernels->keep : kernels->divide;
    const void *src = input(dtype, cells);
    void *values = output(dtype, cells), *counts = output(dtype, cells),
         *dst = output(dtype, cells);
    CALL((kernels->replace_nan(values, src, cells, &number),
          kernels->weigh(counts, src, cells, &number), join(dst, values, counts, cells, 1)));
    return true;
}

void check_statistics(void) {
    static const pp_dtype types[] = {PP_F32, PP_F64, PP_U8, PP_U16, PP_I16};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const char *name = pp_dtype_name(types[i]);
        check_against_reference(try_network, &types[i], "quantile.network.%s", name);
        check_against_reference(try_sorted, &(struct sorted_subject){types[i], true},
                                "quantile.sorted_lanes.%s", name);
        check_against_reference(try_sorted, &(struct sorted_subject){types[i], false},
                                "quantile.sorted_vectors.%s", name);
        if (pp_is_float(types[i])) check_against_c(try_gaps, &types[i], "gaps.%s", name);
    }
    check_against_c(try_lift_and_finish, NULL, "moments.lift_and_finish");
    check_against_c(try_pivoted, NULL, "moments.pivoted");
}
