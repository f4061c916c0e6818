#include "core/config.h"
#include "pointwise/kernels.h"

const pp_type_kernels *pp_type_kernels_for(pp_dtype dtype, pp_isa isa) {
    const pp_type_kernels *kernels = PP_TABLE_FOR(pp_pointwise_kernels, isa)->types[dtype];
    return kernels ? kernels : pp_pointwise_kernels_c.types[dtype];
}

pp_step pp_cast_step(pp_dtype from, pp_dtype to, pp_isa isa) {
    pp_map_kernel *run = pp_type_kernels_for(to, isa)->cast_from[from];
    return (pp_step){
        run ? run : pp_type_kernels_for(to, PP_ISA_C)->cast_from[from], {0, 0}, "cast"};
}

void pp_store_number(void *cell, pp_dtype dtype, double value) {
    pp_cast_step(PP_F64, dtype, PP_ISA_C).run(cell, &value, 1, NULL);
}
