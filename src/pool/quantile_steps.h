/** The steps that run a quantile. */
#ifndef PP_POOL_QUANTILE_STEPS_H
#define PP_POOL_QUANTILE_STEPS_H

#include "pool/quantile/methods.h"
#include "pool/spec.h"

typedef struct pp_quantile_plan {
    const pp_pool_spec *spec;
    pp_quantile_rule rule;
    pp_quantile_work work;
    pp_quantile_method method;

    /* If it can slide. frame_axis.h says what lines and rows are. */
    int axis;
    int64_t row_cells;
    int64_t frame_rows;  /**< in time: the rows that each frame brings */
    pp_window time;      /**< counted in those */
    int64_t frame_lines; /**< on a frame axis */
    int64_t abreast;     /**< lines that slide together */
} pp_quantile_plan;

pp_step *pp_quantile_lower(pp_builder *builder, const pp_node *node, const pp_quantile_plan *plan);

#endif
