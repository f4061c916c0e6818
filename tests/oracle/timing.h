/* When each output frame can leave. None of this looks at a value. */
#ifndef TESTS_ORACLE_TIMING_H
#define TESTS_ORACLE_TIMING_H

#include "oracle/chain.h"

/* A frame leaves with the last input that it depends on. Only after a repeat may it leave later, up
 * to when it is due. */
typedef enum frame_time { AT_THE_EARLIEST, AT_THE_LATEST } frame_time;

/* Frames that have left in the eager mode once `arrived` have come in. */
int64_t frames_due(const struct chain *chain, int64_t arrived, frame_time time);

/* For a chain whose output does not come only at the end: */
int64_t steady_lookahead(const struct chain *chain);
int64_t least_delay(const struct chain *chain);

#endif
