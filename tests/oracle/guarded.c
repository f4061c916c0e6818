#include "oracle/guarded.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN_BYTES = 128 };

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void guarded_free(guarded *memory) {
    if (memory->pages) munmap(memory->pages - page_bytes(), memory->capacity + 2 * page_bytes());
    *memory = (guarded){0};
}

static void grow(guarded *memory, size_t bytes) {
    guarded_free(memory);
    size_t page = page_bytes(), capacity = (bytes / page + 16) * page;
    unsigned char *all =
        mmap(NULL, capacity + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + page, capacity, PROT_READ | PROT_WRITE) != 0) abort();
    *memory = (guarded){.pages = all + page, .capacity = capacity};
}

static size_t margin_before(const guarded *memory) {
    size_t room = (size_t)(memory->block - memory->pages);
    return room < MARGIN_BYTES ? room : MARGIN_BYTES;
}

static size_t margin_after(const guarded *memory) {
    size_t room = (size_t)(memory->pages + memory->capacity - memory->block) - memory->block_bytes;
    return room < MARGIN_BYTES ? room : MARGIN_BYTES;
}

unsigned char *guarded_place(guarded *memory, size_t bytes, struct dice *dice) {
    if (memory->capacity < bytes + MARGIN_BYTES) grow(memory, bytes + MARGIN_BYTES);
    size_t at_end = memory->capacity - bytes, odd = 2 * (size_t)roll(dice, 0, 31) + 1;
    memory->block = memory->pages + PICK(dice, size_t, at_end, at_end, 0, odd);
    memory->block_bytes = bytes;
    memory->dirt = PICK(dice, unsigned char, 0xa5, 0xff, 0x7b); /* as floats: tiny, NaN and huge */
    memset(memory->block - margin_before(memory), memory->dirt,
           margin_before(memory) + bytes + margin_after(memory));
    return memory->block;
}

static bool is_all(const unsigned char *bytes, size_t count, unsigned char value) {
    return count == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}

bool guarded_margins_are_untouched(const guarded *memory) {
    return is_all(memory->block - margin_before(memory), margin_before(memory), memory->dirt) &&
           is_all(memory->block + memory->block_bytes, margin_after(memory), memory->dirt);
}

bool guarded_block_is_untouched(const guarded *memory) {
    return is_all(memory->block, memory->block_bytes, memory->dirt);
}
