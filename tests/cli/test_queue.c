/* The queue between the audio callback and the writer. */
#include "live/queue.h"
#include "support/suite.h"

#include <pthread.h>
#include <sched.h>
#include <stdint.h>

enum { CAPACITY = 37, ITEMS = 20000 };

/* A torn or stale item has halves that do not match. */
typedef struct item {
    uint64_t number, complement;
} item;

static item memory[CAPACITY];
static queue line;

static void set_up(void) {
    queue_init(&line, memory, sizeof(item), CAPACITY);
}

static void put(uint64_t first, size_t count) {
    for (size_t i = 0; i < count; i++)
        *(item *)queue_free_item(&line, i) = (item){first + i, ~(first + i)};
    queue_publish(&line, count);
}

/* Returns how many are not the items from `first` on. */
static size_t take(uint64_t first, size_t count) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const item *taken = queue_ready_item(&line, i);
        wrong += taken->number != first + i || taken->complement != ~(first + i);
    }
    queue_release(&line, count);
    return wrong;
}

START_TEST(it_holds_exactly_its_capacity_wherever_it_starts) {
    for (uint64_t start = 0; start < 3 * (uint64_t)CAPACITY; start++) {
        ck_assert_uint_eq(queue_ready_count(&line), 0);
        ck_assert_uint_eq(queue_free_count(&line), CAPACITY);
        put(start, CAPACITY);
        ck_assert_uint_eq(queue_ready_count(&line), CAPACITY);
        ck_assert_uint_eq(queue_free_count(&line), 0);
        ck_assert_uint_eq(take(start, 1), 0);
        put(start + CAPACITY, 1);
        ck_assert_uint_eq(take(start + 1, CAPACITY), 0);
    }
}
END_TEST

static size_t batch_size(size_t possible, uint64_t done, uint64_t period) {
    size_t wanted = (size_t)(1 + done % period), left = (size_t)(ITEMS - done);
    if (possible == 0) sched_yield();
    if (wanted > left) wanted = left;
    return wanted < possible ? wanted : possible;
}

static void *produce(void *unused) {
    for (uint64_t sent = 0; sent < ITEMS;) {
        size_t count = batch_size(queue_free_count(&line), sent, 23);
        put(sent, count);
        sent += count;
    }
    return unused;
}

START_TEST(items_cross_between_threads_whole_and_in_order) {
    pthread_t producer;
    size_t wrong = 0;
    ck_assert_int_eq(pthread_create(&producer, NULL, produce, NULL), 0);
    for (uint64_t received = 0; received < ITEMS;) {
        size_t count = batch_size(queue_ready_count(&line), received, 41);
        wrong += take(received, count);
        received += count;
    }
    ck_assert_int_eq(pthread_join(producer, NULL), 0);
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(queue_ready_count(&line), 0);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("queue");
    TCase *tcase = tcase_create("queue");
    tcase_set_timeout(tcase, 120);
    tcase_add_checked_fixture(tcase, set_up, NULL);
    tcase_add_test(tcase, it_holds_exactly_its_capacity_wherever_it_starts);
    tcase_add_test(tcase, items_cross_between_threads_whole_and_in_order);
    suite_add_tcase(suite, tcase);
    return suite;
}
