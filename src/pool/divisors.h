/** What a mean divides by, and which part of the pool does the dividing. */
#ifndef PP_POOL_DIVISORS_H
#define PP_POOL_DIVISORS_H

#include "pool/step.h"

/** Comes after the frame axes are chosen, and before the time axis is. */
void pp_pool_plan_division(pp_pool_step *pool, const pp_pool_node *node);

/** Lets the time axis divide as it writes, if it can. */
void pp_pool_plan_scale(pp_pool_step *pool, const pp_pool_node *node);

/** For a pool whose `frame_divisor` is 0. */
void pp_pool_fill_divisors(const pp_pool_step *pool, char *history);

#endif
