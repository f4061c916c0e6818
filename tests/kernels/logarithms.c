/* log and db in f32. tests/pointwise holds their accuracy against libm; here their bits must be the
 * same on every instruction set. */
#include "kernels/cells.h"
#include "pointwise/kernels.h"

static const char *const names[] = {"log", "power_db", "amplitude_db"};

static bool try_logarithm(pp_isa isa, const void *subject) {
    const pp_log_kernels *table = PP_TABLE_FOR(pp_log_kernels, isa);
    pp_map_kernel *const kernels[] = {table->log, table->power_db, table->amplitude_db};
    pp_map_kernel *kernel = kernels[*(const size_t *)subject];
    const size_t cells = draw_cells(300);
    const pp_number floor = {.value = sometimes(50) ? draw_number() : 1e-10};
    const void *src = input(PP_F32, cells);
    void *dst = output(PP_F32, cells);
    CALL(kernel(dst, src, cells, &floor));
    return true;
}

void check_logarithms(void) {
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_against_c(try_logarithm, &i, "logarithm.%s", names[i]);
}
