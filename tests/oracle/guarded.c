#include "oracle/guarded.h"

#include "oracle/pages.h"

#include <string.h>

enum { MARGIN_BYTES = 128, AT_END = -1 };

void guarded_free(guarded *memory) {
    if (memory->pages)
        pages_free(memory->pages - page_bytes(), memory->capacity + 2 * page_bytes());
    *memory = (guarded){0};
}

static void grow(guarded *memory, size_t bytes) {
    guarded_free(memory);
    size_t page = page_bytes(), capacity = (bytes / page + 16) * page;
    unsigned char *all = pages_allocate(capacity + 2 * page);
    pages_allow(all + page, capacity, ACCESS_READ_WRITE);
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

/* `offset` is within the margin, or AT_END. */
static unsigned char *place(guarded *memory, size_t bytes, int offset, unsigned char dirt) {
    if (memory->capacity < bytes + MARGIN_BYTES) grow(memory, bytes + MARGIN_BYTES);
    memory->block = memory->pages + (offset == AT_END ? memory->capacity - bytes : (size_t)offset);
    memory->block_bytes = bytes;
    memory->dirt = dirt;
    memset(memory->block - margin_before(memory), memory->dirt,
           margin_before(memory) + bytes + margin_after(memory));
    return memory->block;
}

unsigned char *guarded_place(guarded *memory, size_t bytes, struct dice *dice) {
    int odd = 2 * (int)roll(dice, 0, 31) + 1;
    int offset = PICK(dice, int, AT_END, AT_END, 0, odd);
    /* As floats, these bytes are tiny, NaN and huge. */
    return place(memory, bytes, offset, PICK(dice, unsigned char, 0xa5, 0xff, 0x7b));
}

unsigned char *guarded_place_at_end(guarded *memory, size_t bytes) {
    return place(memory, bytes, AT_END, 0xa5);
}

void guarded_set_read_only(const guarded *memory, bool read_only) {
    pages_allow(memory->pages, memory->capacity, read_only ? ACCESS_READ : ACCESS_READ_WRITE);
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
