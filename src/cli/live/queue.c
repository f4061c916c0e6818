#include "live/queue.h"

_Static_assert(ATOMIC_POINTER_LOCK_FREE == 2, "counters of a pointer's size must need no lock");

void queue_init(queue *line, void *memory, size_t item_bytes, size_t capacity) {
    line->items = memory;
    line->item_bytes = item_bytes;
    line->capacity = capacity;
    atomic_init(&line->written, 0);
    atomic_init(&line->read, 0);
}

/* Acquiring the other side's counter makes visible all that it did to the items before it. */
size_t queue_ready_count(const queue *line) {
    size_t written = atomic_load_explicit(&line->written, memory_order_acquire);
    size_t read = atomic_load_explicit(&line->read, memory_order_acquire);
    return written >= read ? written - read : written + 2 * line->capacity - read;
}

size_t queue_free_count(const queue *line) {
    return line->capacity - queue_ready_count(line);
}

static void *item_after(const queue *line, const atomic_size_t *own_counter, size_t index) {
    size_t position = atomic_load_explicit(own_counter, memory_order_relaxed) + index;
    return line->items + position % line->capacity * line->item_bytes;
}

static void advance(const queue *line, atomic_size_t *own_counter, size_t count) {
    size_t position = atomic_load_explicit(own_counter, memory_order_relaxed) + count;
    atomic_store_explicit(own_counter, position % (2 * line->capacity), memory_order_release);
}

void *queue_free_item(const queue *line, size_t index) {
    return item_after(line, &line->written, index);
}

void queue_publish(queue *line, size_t count) {
    advance(line, &line->written, count);
}

const void *queue_ready_item(const queue *line, size_t index) {
    return item_after(line, &line->read, index);
}

void queue_release(queue *line, size_t count) {
    advance(line, &line->read, count);
}
