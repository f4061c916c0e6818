#include "pool/gaps.h"

#include <float.h>
#include <math.h>

#include "pointwise/map.h"
#include "pool/gap_kernels.h"
#include "pool/node.h"
#include "pulse/lower.h"

static const pp_gap_type_kernels *kernels_for(pp_dtype dtype, pp_isa isa) {
    const pp_gap_kernels *kernels = PP_TABLE_FOR(pp_gap_kernels, isa);
    return dtype == PP_F64 ? &kernels->f64 : &kernels->f32;
}

/* The join of the values with their counts */

typedef struct count_node {
    pp_node node;
    int64_t least;
    bool divides;
} count_node;

typedef struct count_step {
    pp_step step;
    pp_count_kernel *kernel;
    size_t frame_cells;
    double least;
} count_step;

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const count_step *self = (const count_step *)step;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    self->kernel(out->buffer, pp_input_of(step, pulses, 0)->data,
                 pp_input_of(step, pulses, 1)->data, out->frames * self->frame_cells, self->least);
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = pp_count_pairs};
    const count_node *join = (const count_node *)node;
    const pp_gap_type_kernels *kernels = kernels_for(node->facts->dtype, builder->plan.info.isa);
    count_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->step.kind = &kind;
    self->step.process = process;
    self->kernel = join->divides ? kernels->divide : kernels->keep;
    self->frame_cells = (size_t)node->facts->frame_cells;
    self->least = (double)join->least;
    return &self->step;
}

static const pp_node *join_counts(pp_builder *builder, const pp_node *values, const pp_node *counts,
                                  int64_t least, bool divides) {
    static const pp_operation operation = {
        .kind = "Join", .reads_rows = pp_row_by_row, .lower = lower};
    count_node *join = pp_node_open(builder, sizeof *join, &operation, counts ? values : NULL,
                                    divides ? "per tap" : "min_count");
    if (!join) return NULL;
    join->least = least;
    join->divides = divides;
    pp_node_join(&join->node, counts);
    return pp_node_close(builder, &join->node);
}

/* The two pools */

static pp_map_kernel *choose_replace_nan(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return kernels_for(dtype, isa)->replace_nan;
}

static pp_map_kernel *choose_weigh(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa) {
    (void)spec;
    return kernels_for(dtype, isa)->weigh;
}

static pp_pool with_op(pp_pool pool, pp_pool_op op) {
    if (op != pool.op) pool.p = 0, pool.ddof = 0;
    pool.op = op;
    pool.skipnan &= pp_is_spread(op);
    pool.min_count = 0;
    return pool;
}

static const pp_node *pool_values(pp_builder *builder, const pp_node *cells, const pp_pool *pool,
                                  bool divides) {
    if (pool->skipnan && !pp_is_spread(pool->op)) {
        const double identity = pool->op == PP_POOL_MAX   ? -INFINITY
                                : pool->op == PP_POOL_MIN ? INFINITY
                                                          : 0;
        cells = pp_map_add(builder, cells, "skipnan",
                           (pp_map_spec){.choose = choose_replace_nan, .number.value = identity});
    }
    if (divides && pool->op == PP_POOL_RMS) cells = pp_map_add_square(builder, cells);
    const pp_pool plain = with_op(*pool, divides ? PP_POOL_SUM : pool->op);
    return pp_add_accumulating_pool(builder, cells, &plain);
}

static const pp_node *pool_counts(pp_builder *builder, const pp_node *cells, const pp_pool *pool,
                                  bool is_exact) {
    const pp_map_spec weigh = {.choose = choose_weigh, .number.value = !pool->skipnan};
    const pp_pool counts = with_op(*pool, is_exact ? PP_POOL_SUM : PP_POOL_MAX);
    return pp_add_accumulating_pool(builder, pp_map_add(builder, cells, "count", weigh), &counts);
}

const pp_node *pp_add_pool_with_gaps(pp_builder *builder, const pp_node *source,
                                     const pp_pool *pool) {
    /* The pool as it was given checks the arguments. It is dropped later if nothing reads it. */
    const pp_node *whole = pp_add_accumulating_pool(builder, source, pool);
    if (!whole) return NULL;
    const pp_pool_spec *spec = pp_spec_after(whole);
    if (pp_is_spread(pool->op) && spec->min_count - 1 <= spec->ddof) return whole;

    /* To know whether there is any tap, a max of the ones will do. A true count is in the values'
     * type, where it must be exact. */
    const bool divides = pool->skipnan && (pool->op == PP_POOL_AVG || pool->op == PP_POOL_RMS);
    const bool needs_count = divides || spec->min_count > 1;
    const bool is_long = spec->extent != PP_TIME_WINDOW || spec->taps >= INT64_C(1) << FLT_MANT_DIG;
    const bool needs_f64 = spec->dtype == PP_F64 || (needs_count && is_long);
    if (needs_f64 && !PP_WITH_F64) {
        return pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, NULL,
                               "so many taps are counted in f64, which PULSEPOOL_TYPES leaves out");
    }
    const pp_node *cells = pp_map_add_cast(builder, source, needs_f64 ? PP_F64 : PP_F32);
    const pp_node *values = pool_values(builder, cells, pool, divides);
    if (divides || spec->min_count) {
        values = join_counts(builder, values, pool_counts(builder, cells, pool, needs_count),
                             spec->min_count, divides);
    }
    if (divides && pool->op == PP_POOL_RMS) values = pp_map_add_sqrt(builder, values);
    return pp_map_add_cast(builder, values, spec->dtype);
}
