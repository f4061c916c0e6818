/* The program's own memory. */
#ifndef CLI_BASE_ALLOCATE_H
#define CLI_BASE_ALLOCATE_H

#include "base/failure.h"

/* Zeroed memory, or NULL and a failure that names `purpose`. */
void *allocate(size_t count, size_t bytes_each, const char *purpose, failure *why);

/* Makes the system supply the pages now, so that an audio callback will not wait for them. */
void touch_memory(void *memory, size_t bytes);

#endif
