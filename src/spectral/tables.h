/** What it takes to fill a plan's tables for the spectral kernels. */
#ifndef PP_SPECTRAL_TABLES_H
#define PP_SPECTRAL_TABLES_H

#include "pulse/builder.h"

typedef struct pp_complex {
    double re, im;
} pp_complex;

/** exp(2 pi i `part` / `whole`), which is exact on the axes. */
pp_complex pp_root_of_unity(int64_t part, int64_t whole);

/** Zeroed memory of the plan's, aligned for vectors. NULL after failing the builder. */
void *pp_table_allocate(pp_builder *builder, size_t bytes);

/** Sets a lane of the point at `point`. */
static inline void pp_point_set(float *point, size_t lanes, size_t lane, pp_complex value) {
    point[lane] = (float)value.re;
    point[lanes + lane] = (float)value.im;
}

static inline size_t pp_vectors_for(size_t cells, size_t lanes) {
    return (cells + lanes - 1) / lanes;
}

#endif
