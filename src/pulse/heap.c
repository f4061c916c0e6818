/** Plans and streams on the heap. Nothing else in the engine names malloc, so firmware that
 *  supplies its own memory links none. */
#include <stdlib.h>

#include "pulse/builder.h"
#include "pulse/loop.h"

typedef struct pp_allocation {
    struct pp_allocation *next;
    pp_any_field memory[];
} pp_allocation;

static void *allocate(pp_builder *builder, size_t bytes) {
    pp_allocation *allocation = calloc(1, sizeof *allocation + bytes);
    if (!allocation) return NULL;
    allocation->next = builder->plan.allocations;
    builder->plan.allocations = allocation;
    return allocation->memory;
}

static void release(pp_plan *plan) {
    while (plan->allocations) {
        pp_allocation *next = plan->allocations->next;
        free(plan->allocations);
        plan->allocations = next;
    }
    free(plan);
}

pp_status pp_builder_create(const pp_input *input, const pp_options *options, pp_builder **builder,
                            pp_error *error) {
    if (builder) *builder = NULL;
    pp_builder *made = calloc(1, sizeof *made);
    if (!made) return pp_refuse(error, PP_ERROR_MEMORY, "there is not enough memory for the plan");
    made->allocate = allocate;
    made->plan.release = release;
    return pp_builder_start(made, input, options, builder, error);
}

pp_status pp_stream_create(const pp_plan *plan, pp_stream **stream) {
    if (stream) *stream = NULL;
    if (!plan || !stream) return PP_ERROR_ARGUMENT;
    void *memory = malloc(plan->info.state_bytes);
    if (!memory) return PP_ERROR_MEMORY;
    pp_stream_init(plan, memory, plan->info.state_bytes, stream);
    (*stream)->heap_memory = memory;
    return PP_OK;
}

void pp_stream_destroy(pp_stream *stream) {
    if (stream) free(stream->heap_memory);
}
