/** A map in the graph, for the folds that look for one. */
#ifndef PP_POINTWISE_MAP_NODE_H
#define PP_POINTWISE_MAP_NODE_H

#include <string.h>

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
    int op; /**< below PP_OP_COUNT, if it has a number or a param as its operand; otherwise 0 */
    bool rounds_param_to_half;
} pp_map_node;

/** NULL if `node` is no map. */
static inline const pp_map_node *pp_as_map(const pp_node *node) {
    const char *kind = node->operation ? node->operation->kind : NULL;
    return kind && strcmp(kind, "Map") == 0 ? (const pp_map_node *)node : NULL;
}

/** What `node` casts, or NULL if it is no cast. No other map changes a type. */
static inline const pp_node *pp_map_cast_source(const pp_node *node) {
    return pp_as_map(node) && node->inputs[0]->facts->dtype != node->facts->dtype ? node->inputs[0]
                                                                                  : NULL;
}

#endif
