/** A summary as the operand of a flowing stream. It is known only at the end, so the plan reads its
 *  input again, in another pass.
 *
 *      pass 0       in ─► abs ─► max k=all ─► Keep
 *                                              │
 *      pass 1       in ─┬───────────────► Recall ─► div ─► out
 *                       └────────────────────────────┘
 *
 *  There is one graph and one state. A pass runs only the steps that its Keeps need, or the last
 *  one those that the outputs do. A rewind resets every step but the Keeps. */
#ifndef PP_PULSE_SUMMARIES_H
#define PP_PULSE_SUMMARIES_H

#include "pulse/builder.h"

/** Puts a Keep and a Recall between each summary and a flowing stream that joins it. */
void pp_recall_summaries(pp_builder *builder);

/** Counts the passes of the final graph, and sets each node's `sits_out`. */
void pp_assign_passes(pp_builder *builder);

/** Gives `plan->loop` a list for each pass. */
void pp_divide_loop(pp_builder *builder);

#endif
