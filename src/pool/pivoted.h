/** A sliding var or std of f32 in time, from plain sums in f64. It reads raw frames from its Delay.
 *
 *  Time is cut into blocks of half a window, so a window is a suffix of one block, all of the next,
 *  and the start of a third. All three are summed as distances from one *pivot*: the first tap of
 *  the middle block.
 *
 *      |    suffix|pivot       |newest    |
 *
 *  As in van Herk's method, nothing is subtracted, and each frame does its share of the next
 *  suffixes. The pivot is one of the window's own taps. So a giant leaves no trace, a constant
 *  gives exactly 0, and of n taps' squares at least 1/n is left when the mean is taken out. That
 *  loses up to 3 n^2 roundings of f64, which f32's error bound has room for. Merging moments would
 *  take three planes and a division at each step, and is several times slower. */
#ifndef PP_POOL_PIVOTED_H
#define PP_POOL_PIVOTED_H

#include "pool/spec.h"

enum { PP_MOST_PIVOTED_TAPS = 1 << 16 };

pp_step *pp_pivoted_lower(pp_builder *builder, const pp_pool_node *pool);

#endif
