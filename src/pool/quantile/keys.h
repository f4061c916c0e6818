/** Keys: cells of any type as unsigned integers in the same order. So the methods that take one
 *  cell at a time need only one copy. */
#ifndef PP_POOL_QUANTILE_KEYS_H
#define PP_POOL_QUANTILE_KEYS_H

#include "core/compiler.h"
#include "pool/quantile/rule.h"

typedef uint64_t pp_key;

typedef struct pp_key_format {
    size_t cell_bytes;
    pp_key flipped, flipped_if_negative; /**< the bits in which a key differs from its cell */
    pp_key least, greatest;              /**< a NaN's key lies outside these */
} pp_key_format;

pp_key_format pp_key_format_of(pp_dtype dtype);

PP_HOT pp_key pp_key_of(const pp_key_format *format, const char *cell) {
    const pp_key bits = format->cell_bytes == 4   ? *(const uint32_t *)cell
                        : format->cell_bytes == 8 ? *(const uint64_t *)cell
                        : format->cell_bytes == 2 ? *(const uint16_t *)cell
                                                  : *(const uint8_t *)cell;
    const pp_key if_negative = 0 - (pp_key)((bits & format->flipped) != 0);
    return bits ^ format->flipped ^ (format->flipped_if_negative & if_negative);
}

PP_HOT bool pp_key_is_nan(const pp_key_format *format, pp_key key) {
    return key - format->least > format->greatest - format->least;
}

/** Writes the cell that lies `part` of the way from `low` to `high`. */
void pp_store_between_keys(char *cell, const pp_key_format *format, pp_dtype dtype, pp_key low,
                           pp_key high, double part);

/** Writes the result of a window that has nothing to rank, or must give NaN, and says whether it
 *  was one. */
bool pp_store_unranked(char *cell, const pp_quantile_rule *rule, size_t numbers, size_t nans);

#endif
