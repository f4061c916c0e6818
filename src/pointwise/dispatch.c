#include "core/compiler.h"
#include "pointwise/fused.h"
#include "pointwise/pixels.h"

const pp_type_kernels *pp_type_kernels_for(pp_dtype dtype, pp_isa isa) {
    const pp_type_kernels *kernels = PP_TABLE_FOR(pp_pointwise_kernels, isa)->types[dtype];
    return kernels ? kernels : pp_pointwise_kernels_c.types[dtype];
}

pp_map_kernel *pp_cast_kernel(pp_dtype from, pp_dtype to, pp_isa isa) {
    const pp_pixel_kernels *pixels = PP_TABLE_FOR(pp_pixel_kernels, isa);
    if (PP_SHORTCUTS && to == PP_F32 && pixels->to_f32[from]) return pixels->to_f32[from];
    if (PP_SHORTCUTS && from == PP_F32 && pixels->from_f32[to]) return pixels->from_f32[to];
    pp_map_kernel *kernel = pp_type_kernels_for(to, isa)->cast_from[from];
    return kernel ? kernel : pp_type_kernels_for(to, PP_ISA_C)->cast_from[from];
}

void pp_store_number(void *cell, pp_dtype dtype, double value) {
    pp_cast_kernel(PP_F64, dtype, PP_ISA_C)(cell, &value, 1, NULL);
}

pp_fused_op pp_fused_op_for(pp_map_kernel *kernel, pp_isa isa) {
    const pp_type_kernels *f32 = pp_type_kernels_for(PP_F32, isa);
    if (!f32 || !PP_TABLE_FOR(pp_fused_kernels, isa)->maps) return PP_FUSED_NONE;
    pp_map_kernel *const alone[] = {[PP_FUSED_ABS] = f32->abs,
                                    [PP_FUSED_SQUARE] = f32->square,
                                    [PP_FUSED_SQRT] = f32->sqrt,
                                    [PP_FUSED_RECIPROCAL] = f32->reciprocal,
                                    [PP_FUSED_ADD] = f32->with_number[PP_JOIN_ADD],
                                    [PP_FUSED_SUB] = f32->with_number[PP_JOIN_SUB],
                                    [PP_FUSED_MUL] = f32->with_number[PP_JOIN_MUL],
                                    [PP_FUSED_DIV] = f32->with_number[PP_JOIN_DIV],
                                    [PP_FUSED_AT_LEAST] = f32->with_number[PP_OP_AT_LEAST],
                                    [PP_FUSED_AT_MOST] = f32->with_number[PP_OP_AT_MOST]};
    int op = PP_FUSED_AT_MOST;
    while (op > PP_FUSED_NONE && alone[op] != kernel)
        op--;
    return (pp_fused_op)op;
}
