/* Random cells of any type, handled as their bits. */
#ifndef TESTS_KERNELS_CELLS_H
#define TESTS_KERNELS_CELLS_H

#include "kernels/harness.h"

/* Some buffers get only ordinary values, so that a long window is not always NaN. Others get many
 * ties, or a few or many of the type's extremes. */
void fill_cells(void *cells, pp_dtype dtype, size_t count);

/* An operand for a map: often whole or a half, and sometimes huge, tiny or not finite. */
double draw_number(void);

uint64_t cell_bits(const void *cells, pp_dtype dtype, size_t i);
void set_cell_bits(void *cells, pp_dtype dtype, size_t i, uint64_t bits);

uint64_t sign_bit(pp_dtype dtype);
uint64_t infinity_bits(pp_dtype floats);

/* Both are false for integers. */
bool is_nan_cell(pp_dtype dtype, uint64_t bits);
bool is_zero_cell(pp_dtype dtype, uint64_t bits);

#endif
