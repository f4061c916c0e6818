/** Kernels that do the work of several f32 ones in a single loop, with the same bits. On a block of
 *  audio, entering a kernel costs as much as running it. */
#ifndef PP_POINTWISE_FUSED_H
#define PP_POINTWISE_FUSED_H

#include "core/shuffle.h"
#include "pointwise/kernels.h"

typedef enum pp_fused_op {
    PP_FUSED_NONE,
    PP_FUSED_ABS,
    PP_FUSED_SQUARE,
    PP_FUSED_SQRT,
    PP_FUSED_RECIPROCAL,
    PP_FUSED_ADD,
    PP_FUSED_SUB,
    PP_FUSED_MUL,
    PP_FUSED_DIV,
    PP_FUSED_AT_LEAST,
    PP_FUSED_AT_MOST
} pp_fused_op;

typedef struct pp_fused_map {
    pp_fused_op op;
    int param; /**< unless negative, the index of the param that stands in for the number */
    float number;
} pp_fused_map;

/** Maps in a row. `maps` ends at a PP_FUSED_NONE. */
typedef void pp_fused_kernel(char *dst, const char *src, size_t bytes, const pp_fused_map *maps,
                             const double *params);

/** Multiplies each of `rows` rows of `src` by its one cell in `gains`, which `repeat` spreads. */
typedef void pp_gain_kernel(char *dst, const char *src, const char *gains, const pp_shuffle *repeat,
                            size_t rows);

/** Either may be NULL. */
typedef struct pp_fused_kernels {
    pp_fused_kernel *maps;
    pp_gain_kernel *gain;
} pp_fused_kernels;

PP_DECLARE_TABLES(pp_fused_kernels);

/** What does the work of `kernel` in a row of fused maps, if anything does. */
pp_fused_op pp_fused_op_for(pp_map_kernel *kernel, pp_isa isa);

#endif
