#include "support/counting_allocator.h"

#include <stdbool.h>

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes);
void *__real_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *block);

void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t bytes);
void *__wrap_aligned_alloc(size_t alignment, size_t bytes);
void __wrap_free(void *block);

static allocator_counts counts;
static int failing_request;

void allocator_start(int failing) {
    counts = (allocator_counts){0};
    failing_request = failing;
}

allocator_counts allocator_stop(void) {
    failing_request = 0;
    return counts;
}

static bool grants(size_t bytes) {
    if (bytes > counts.largest_request) counts.largest_request = bytes;
    return ++counts.requests != failing_request;
}

static void *made(void *block) {
    counts.blocks_made += block != NULL;
    return block;
}

void *__wrap_malloc(size_t bytes) {
    return grants(bytes) ? made(__real_malloc(bytes)) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return grants(count * size) ? made(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *block, size_t bytes) {
    if (!block) return __wrap_malloc(bytes);
    return grants(bytes) ? __real_realloc(block, bytes) : NULL;
}

#ifndef _WIN32 /* which has no aligned_alloc */
void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return grants(bytes) ? made(__real_aligned_alloc(alignment, bytes)) : NULL;
}
#endif

void __wrap_free(void *block) {
    counts.blocks_freed += block != NULL;
    __real_free(block);
}
