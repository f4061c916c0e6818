/* When each output frame can leave. None of this looks at a value. */
#ifndef TESTS_ORACLE_TIMING_H
#define TESTS_ORACLE_TIMING_H

#include "oracle/chain.h"

#define WAITS_FOR_THE_END INT64_MAX

/* The last input frame that output `frame` depends on. If the stream has no such frame, the output
 * waits for the flush. */
int64_t awaited_input(const struct chain *chain, int64_t frame);

/* Frames that have left in the eager mode once `arrived` have come in. */
int64_t frames_due(const struct chain *chain, int64_t arrived);

/* For a chain whose output does not come only at the end: */
int64_t steady_lookahead(const struct chain *chain);
int64_t least_delay(const struct chain *chain);

#endif
