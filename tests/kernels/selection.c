/* maximum, minimum, where and the timers, on every type. */
#include "pointwise/selection.h"

#include "kernels/cells.h"

enum { MOST_CELLS = 300 };

typedef struct variant {
    pp_dtype dtype;
    bool is_second; /* minimum and not maximum; debounce and not hold */
} variant;

static bool try_extreme(pp_isa isa, const void *subject) {
    const variant *tried = subject;
    const pp_extreme_kernels *table = PP_TABLE_FOR(pp_extreme_kernels, isa);
    pp_pair_kernel *kernel = (tried->is_second ? table->minimum : table->maximum)[tried->dtype];
    if (!kernel) return false;
    const size_t cells = draw_cells(MOST_CELLS);
    const void *left = input(tried->dtype, cells), *right = input(tried->dtype, cells);
    void *dst = output(tried->dtype, cells);
    allow_either_zero();
    CALL(kernel(dst, left, right, cells));
    return true;
}

static void *conditions(pp_dtype dtype, size_t cells) {
    void *made = input(dtype, cells);
    for (size_t i = 0; i < cells; i++)
        if (chance(trial_dice(), 60)) set_cell_bits(made, dtype, i, 0);
    return made;
}

static bool try_where(pp_isa isa, const void *subject) {
    const pp_dtype dtype = ((const variant *)subject)->dtype;
    const pp_truth truth = pp_truth_of(dtype);
    const size_t cells = draw_cells(MOST_CELLS);
    const void *src = input(dtype, cells), *tested = conditions(dtype, cells);
    const void *otherwise = input(dtype, 1);
    void *dst = output(dtype, cells);
    CALL(pp_width_kernels_for(dtype, isa)->where(dst, src, tested, cells, &truth, otherwise));
    return true;
}

static bool try_timer(pp_isa isa, const void *subject) {
    const variant *tried = subject;
    const pp_width_kernels *table = pp_width_kernels_for(tried->dtype, isa);
    pp_timer_kernel *kernel = tried->is_second ? table->debounce : table->hold;
    const size_t frame_cells = draw(1, 150, 128), frames = draw(1, 12, 8);
    const uint32_t count = sometimes(10) ? PP_MAX_COUNT : (uint32_t)draw(0, 6, 3);
    pp_timer timer = {.truth = pp_truth_of(tried->dtype)};
    pp_store_number(&timer.one, tried->dtype, 1);
    const void *src = conditions(tried->dtype, frames * frame_cells);
    uint32_t *ages = input(PP_U32, frame_cells);
    for (size_t i = 0; i < frame_cells; i++)
        ages[i] = chance(trial_dice(), 30) ? PP_OLDEST_AGE - ages[i] % 4 : ages[i] % 8;
    void *dst = output(tried->dtype, frames * frame_cells);
    CALL(kernel(dst, src, frames, frame_cells, ages, &timer, count));
    return true;
}

void check_selection(void) {
    for (pp_dtype dtype = PP_F16; dtype <= PP_U64; dtype++) {
        const variant first = {.dtype = dtype}, second = {.dtype = dtype, .is_second = true};
        const char *name = pp_dtype_name(dtype);
        check_against_c(try_extreme, &first, "selection.maximum.%s", name);
        check_against_c(try_extreme, &second, "selection.minimum.%s", name);
        check_against_c(try_where, &first, "selection.where.%s", name);
        check_against_c(try_timer, &first, "selection.hold.%s", name);
        check_against_c(try_timer, &second, "selection.debounce.%s", name);
    }
}
