#include "base/allocate.h"

#include <stdlib.h>

void *allocate(size_t count, size_t bytes_each, const char *purpose, failure *why) {
    void *memory = count && bytes_each ? calloc(count, bytes_each) : calloc(1, 1);
    if (!memory)
        failure_set(why, FAILURE_OTHER, "out of memory: %.0f bytes are needed for %s",
                    (double)count * (double)bytes_each, purpose);
    return memory;
}

void touch_memory(void *memory, size_t bytes) {
    enum { SMALLEST_PAGE = 4096 };
    volatile unsigned char *cells = memory;
    for (size_t at = 0; at < bytes; at += SMALLEST_PAGE)
        cells[at] = cells[at];
}
