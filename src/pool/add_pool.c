/** pp_add_pool, which hands each kind of pool to the code that builds it. */
#include "pool/gaps.h"
#include "pool/node.h"
#include "pool/quantile_node.h"

const pp_wire *pp_add_pool(pp_builder *builder, const pp_wire *source, const pp_pool *pool) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, pool)) return NULL;
    if (pp_is_quantile(pool->op)) return pp_add_quantile(builder, source, pool);
    if (PP_WITH_GAPS && (pool->skipnan || pool->min_count))
        return pp_add_pool_with_gaps(builder, source, pool);
    return pp_add_accumulating_pool(builder, source, pool);
}
