/* exp and pow in f32. tests/pointwise holds their accuracy against libm; here their bits must be
 * the same on every instruction set. */
#include "pointwise/powers.h"

#include "kernels/cells.h"

static bool try_power(pp_isa isa, const void *subject) {
    const bool is_exp = *(const bool *)subject;
    pp_map_kernel *kernel = is_exp ? pp_exp_kernel(PP_F32, isa) : pp_any_pow_kernel(PP_F32, isa);
    const size_t cells = draw_cells(300);
    const pp_number p = {.value = sometimes(70) ? draw_number() : -0.75};
    float *src = input(PP_F32, cells);
    for (size_t i = 0; i < cells; i += is_benchmark() ? 1 : 2)
        src[i] = (float)roll(trial_dice(), is_benchmark() ? 1 : -1100, 880) / 10;
    void *dst = output(PP_F32, cells);
    CALL(kernel(dst, src, cells, &p));
    return true;
}

void check_powers(void) {
    check_against_c(try_power, &(bool){true}, "power.exp");
    check_against_c(try_power, &(bool){false}, "power.pow");
}
