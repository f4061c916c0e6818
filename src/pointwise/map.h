/** Maps: stages that give each cell from that cell alone, and perhaps a number or a param.
 *  These functions add nodes that are not checked or counted as a caller's stages are. Each passes
 *  a NULL source on. */
#ifndef PP_POINTWISE_MAP_H
#define PP_POINTWISE_MAP_H

#include "pointwise/kernels.h"
#include "pulse/builder.h"

typedef struct pp_map_spec pp_map_spec;

/** Picks the kernel for cells of `dtype`. Each map brings its own, so that firmware links only the
 *  kernels that it uses. */
typedef pp_map_kernel *pp_map_chooser(const pp_map_spec *spec, pp_dtype dtype, pp_isa isa);

struct pp_map_spec {
    pp_map_chooser *choose;
    int64_t variant; /**< for `choose` */
    pp_number number;
};

/** Its second input, if it has one, is a param that stands in for the number. */
typedef struct pp_map_node {
    pp_node node;
    pp_map_spec spec;
    bool rounds_param_to_half;
} pp_map_node;

/** NULL if `node` is no map. */
const pp_map_node *pp_as_map(const pp_node *node);

/** The `op` of a map from pp_map_add_operand; otherwise 0. */
int pp_map_op(const pp_map_node *map);

/** f16 is computed in f32, so it gets a cast on either side. */
const pp_node *pp_map_add(pp_builder *builder, const pp_node *source, const char *name,
                          pp_map_spec spec);

/** `source` op `operand`. `op` is below PP_OP_COUNT. */
const pp_node *pp_map_add_operand(pp_builder *builder, const pp_node *source, int op,
                                  const pp_operand *operand);

/** `source` itself if it has the type already. */
const pp_node *pp_map_add_cast(pp_builder *builder, const pp_node *source, pp_dtype to);

/** What `node` casts, or NULL if it is no cast. */
const pp_node *pp_map_cast_source(const pp_node *node);

/** `source` in the type that maps and joins compute it in. */
const pp_node *pp_map_add_widening(pp_builder *builder, const pp_node *source);

const char *pp_op_name(int op);

#endif
