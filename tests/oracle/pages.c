#include "oracle/pages.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

size_t page_bytes(void) {
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwPageSize;
}

void *pages_allocate(size_t bytes) {
    void *pages = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_NOACCESS);
    if (!pages) abort();
    return pages;
}

void pages_allow(void *first, size_t bytes, enum page_access access) {
    const DWORD wanted = access == ACCESS_READ ? PAGE_READONLY : PAGE_READWRITE;
    DWORD before;
    if (!VirtualProtect(first, bytes, wanted, &before)) abort();
}

void pages_free(void *pages, size_t bytes) {
    (void)bytes;
    if (!VirtualFree(pages, 0, MEM_RELEASE)) abort();
}

#else
#include <sys/mman.h>
#include <unistd.h>

size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *pages_allocate(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) abort();
    return pages;
}

void pages_allow(void *first, size_t bytes, enum page_access access) {
    if (mprotect(first, bytes, PROT_READ | (access == ACCESS_READ ? 0 : PROT_WRITE)) != 0) abort();
}

void pages_free(void *pages, size_t bytes) {
    if (munmap(pages, bytes) != 0) abort();
}
#endif
