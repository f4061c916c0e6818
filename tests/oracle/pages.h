/* Whole pages from the system, POSIX or Windows. A failure aborts. */
#ifndef TESTS_ORACLE_PAGES_H
#define TESTS_ORACLE_PAGES_H

#include <stddef.h>

enum page_access { ACCESS_READ, ACCESS_READ_WRITE };

size_t page_bytes(void);

/* They fault when touched, until pages_allow. */
void *pages_allocate(size_t bytes);
void pages_allow(void *first, size_t bytes, enum page_access access);
void pages_free(void *pages, size_t bytes);

#endif
