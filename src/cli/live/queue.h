/* A queue of equal items from one thread to one other. Neither side ever waits, locks or calls the
 * system: each fills or reads items in place, and then moves its own counter. */
#ifndef CLI_LIVE_QUEUE_H
#define CLI_LIVE_QUEUE_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct queue {
    unsigned char *items;
    size_t item_bytes, capacity;
    /* Both count modulo twice the capacity, which tells a full queue from an empty one. */
    atomic_size_t written, read;
} queue;

/* `memory` holds `capacity` items, at least one, and stays the caller's. */
void queue_init(queue *line, void *memory, size_t item_bytes, size_t capacity);

/* The producer's side. Of the free items, it fills the first `count` and then publishes them. */
size_t queue_free_count(const queue *line);
void *queue_free_item(const queue *line, size_t index);
void queue_publish(queue *line, size_t count);

/* The consumer's side. Of the ready items, it reads the first `count` and then releases them. */
size_t queue_ready_count(const queue *line);
const void *queue_ready_item(const queue *line, size_t index);
void queue_release(queue *line, size_t count);

#endif
