/** Maps: stages that give each cell from that cell alone, and perhaps a number or a param.
 *  These functions add nodes that are not checked or counted as a caller's stages are. Each passes
 *  a NULL source on. */
#ifndef PP_POINTWISE_MAP_H
#define PP_POINTWISE_MAP_H

#include "pointwise/map_node.h"

/** f16 is computed in f32, so it gets a cast on either side. */
const pp_node *pp_map_add(pp_builder *builder, const pp_node *source, const char *name,
                          pp_map_spec spec);

/** Likewise, where `param` stands in for the spec's number. */
const pp_node *pp_map_add_with_param(pp_builder *builder, const pp_node *source, const char *name,
                                     pp_map_spec spec, const pp_operand *param);

/** `source` op `operand`. `op` is below PP_OP_COUNT. */
const pp_node *pp_map_add_operand(pp_builder *builder, const pp_node *source, int op,
                                  const pp_operand *operand, const char *name);

const pp_node *pp_map_add_square(pp_builder *builder, const pp_node *source);
const pp_node *pp_map_add_sqrt(pp_builder *builder, const pp_node *source);

/** `source` itself if it has the type already. */
const pp_node *pp_map_add_cast(pp_builder *builder, const pp_node *source, pp_dtype to);

/** `source` in the type that maps and joins compute it in. */
const pp_node *pp_map_add_widening(pp_builder *builder, const pp_node *source);

const char *pp_op_name(int op);

#endif
