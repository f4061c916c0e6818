/* Cells of any type, as numbers. */
#ifndef CLI_BASE_CELLS_H
#define CLI_BASE_CELLS_H

#include <pulsepool/types.h>

/* Exact, but for 64-bit integers past 2^53. */
double cell_value(pp_dtype dtype, const void *cells, size_t index);

#endif
