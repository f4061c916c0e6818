/** What every join shares: two inputs, a Delay on whichever can be ahead, and frames in pairs. */
#ifndef PP_PULSE_ALIGNED_PAIR_H
#define PP_PULSE_ALIGNED_PAIR_H

#include "pulse/builder.h"

typedef struct pp_aligned_pair pp_aligned_pair;

/** Writes the results of `count` pairs to `out`. */
typedef void pp_pair_writer(const pp_aligned_pair *pair, char *state, char *out,
                            const char *const sides[2], size_t count);

struct pp_aligned_pair {
    pp_wire wire;
    pp_pair_writer *write;
    pp_ring delays[2];
    size_t most_frames; /**< in one call of `write` */
};

/** As pp_stage_open, with the Delays that line the two inputs up.
 *  Either input may be NULL after a failure. */
void *pp_pair_open(pp_builder *builder, size_t bytes, const pp_wire *left, const pp_wire *right,
                   const char *op, pp_pair_writer *write);

#endif
