/* Stands between the C allocator and all the code that is linked into a test, by the linker's
 * --wrap. Link the target test_counting_allocator. Check allocates too, so assert nothing between
 * the start and the stop. */
#ifndef TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <stddef.h>

typedef struct allocator_counts {
    int requests; /* those that were made to fail too */
    int blocks_made, blocks_freed;
    size_t largest_request;
} allocator_counts;

/* Request number `failing`, counted from 1, gets no memory. With 0, none fails. */
void allocator_start(int failing);
allocator_counts allocator_stop(void);

#endif
