#include "spectral/tables.h"

#include <math.h>

pp_complex pp_root_of_unity(int64_t part, int64_t whole) {
    static const pp_complex axes[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    part = (part % whole + whole) % whole;
    if (4 * part % whole == 0) return axes[4 * part / whole];
    const double angle = 6.283185307179586 * (double)part / (double)whole;
    return (pp_complex){cos(angle), sin(angle)};
}

void *pp_table_allocate(pp_builder *builder, size_t bytes) {
    char *memory = pp_builder_allocate(builder, bytes + PP_ALIGNMENT - 1);
    return memory ? memory + (0 - (uintptr_t)memory) % PP_ALIGNMENT : NULL;
}
