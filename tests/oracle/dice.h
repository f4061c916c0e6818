/* Random choices, from a source of bits that a fuzzer can replace. Any bits will do, even all
 * zeros: nothing that rolls dice waits for a lucky number. */
#ifndef TESTS_ORACLE_DICE_H
#define TESTS_ORACLE_DICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dice {
    uint64_t (*next_bits)(struct dice *dice);
    uint64_t state;
    void *context; /* for another source's own use */
};

struct dice dice_from_seed(uint64_t seed);

/* From `low` to `high`, both included. */
int64_t roll(struct dice *dice, int64_t low, int64_t high);

/* Likewise, with each order of magnitude as likely, and powers of two and their neighbours more. */
int64_t roll_size(struct dice *dice, int64_t low, int64_t high);

bool chance(struct dice *dice, int percent);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PICK_FROM(dice, array) ((array)[roll(dice, 0, (int64_t)COUNT_OF(array) - 1)])
#define PICK(dice, type, ...) PICK_FROM(dice, ((const type[]){__VA_ARGS__}))

#endif
