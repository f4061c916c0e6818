/* The sums that read integer cells directly. */
#include "kernels/cells.h"
#include "pool/kernels.h"

struct types {
    pp_dtype sums, cells;
};

static const pp_widening *kernels_of(const struct types *types, pp_isa isa) {
    const pp_widening_kernels *table = PP_TABLE_FOR(pp_widening_kernels, isa);
    if (types->sums == PP_F64) return &table->f64[types->cells];
    return &(types->sums == PP_I16 ? table->i16 : table->i32)[types->cells];
}

static bool try_running(pp_isa isa, const void *subject) {
    const struct types *types = subject;
    pp_running_kernel *running = kernels_of(types, isa)->running;
    if (!running) return false;
    const size_t row_cells = draw_cells(300), rows = draw(1, 5, 1);
    const void *src = input(types->cells, rows * row_cells);
    void *ring = input(types->cells, rows * row_cells);
    void *sums = output(types->sums, row_cells);
    for (size_t i = 0; i < row_cells; i++)
        set_cell_bits(sums, types->sums, i,
                      types->sums == PP_F64 ? 0 : (uint64_t)roll(trial_dice(), -30000, 30000));
    void *dst = sometimes(20) ? NULL : output(types->sums, rows * row_cells);
    CALL(running(dst, src, sums, ring, row_cells, rows));
    return true;
}

static bool try_direct(pp_isa isa, const void *subject) {
    const struct types *types = subject;
    pp_widening_direct *direct = kernels_of(types, isa)->direct;
    if (!direct) return false;
    const size_t cells = draw_cells(300), cell_bytes = pp_dtype_bytes(types->cells);
    const size_t taps = draw(1, 5, 3), frames = draw(1, 3, 1);
    const size_t tap_cells = cells + draw(0, 9, 0), frame_cells = taps * tap_cells + draw(0, 9, 0);
    const pp_cell_taps window = {.taps = taps,
                                 .tap_step = tap_cells * cell_bytes,
                                 .frames = frames,
                                 .frame_step = frame_cells * cell_bytes,
                                 .next_step = taps * tap_cells * cell_bytes};
    const char *src =
        input(types->cells, (frames - 1) * frame_cells + (taps - 1) * tap_cells + cells);
    void *dst = output(types->sums, cells);
    CALL(direct(dst, src, cells, &window));
    return true;
}

void check_widening(void) {
    static const pp_dtype sums[] = {PP_I16, PP_I32, PP_F64};
    for (pp_dtype cells = PP_F16; cells <= PP_U64; cells++) {
        for (size_t i = 0; i < COUNT_OF(sums); i++) {
            const struct types types = {.sums = sums[i], .cells = cells};
            const char *from = pp_dtype_name(cells), *to = pp_dtype_name(types.sums);
            check_against_c(try_running, &types, "widening.running.%s_to_%s", from, to);
            check_against_c(try_direct, &types, "widening.direct.%s_to_%s", from, to);
        }
    }
}
