/** The steps that run a quantile. */
#ifndef PP_POOL_QUANTILE_STEPS_H
#define PP_POOL_QUANTILE_STEPS_H

#include "pool/quantile/methods.h"
#include "pool/spec.h"

/** Longer lines than this would take too much scratch to be laid side by side. */
enum { PP_MOST_ABREAST_ROWS = 1 << 14 };

typedef struct pp_quantile_plan {
    const pp_pool_spec *spec;
    pp_quantile_rule rule;
    pp_quantile_work work;
    pp_quantile_method method;
    int axis; /**< the only one with several taps, or -1 */
    /* If that is a frame axis; see frame_axis.h for lines and rows. */
    int64_t frame_lines, row_cells;
    int64_t abreast; /**< lines that slide together */
} pp_quantile_plan;

pp_step *pp_quantile_lower(pp_builder *builder, const pp_node *node, const pp_quantile_plan *plan);

#endif
