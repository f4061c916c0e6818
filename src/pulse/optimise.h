/** The rewrites that optimise a graph. None changes its result, and each leaves a graph that can be
 *  scheduled. */
#ifndef PP_PULSE_OPTIMISE_H
#define PP_PULSE_OPTIMISE_H

#include "pulse/builder.h"

/** Removes the nodes that lead to no output, and counts the readers of the others. */
void pp_drop_dead_nodes(pp_graph *graph);

/** Where two nodes do the same to the same inputs, makes all readers read the first. */
void pp_merge_repeated_nodes(pp_graph *graph);

/** Lets each node rewrite itself as several, as a pool does to order its axes. It may fail the
 *  builder. */
void pp_expand_nodes(pp_builder *builder);

/** Lets each node take over the work of those that only it reads: maps fuse, and a pool takes in
 *  its other axes, its Delay and its PulsePad. The readers must have been counted. */
void pp_absorb_nodes(pp_builder *builder);

#endif
