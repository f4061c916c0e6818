/* Memory between two pages that fault when touched. */
#ifndef TESTS_ORACLE_GUARDED_H
#define TESTS_ORACLE_GUARDED_H

#include "oracle/dice.h"

/* Starts as all zeros, and holds one block at a time. */
typedef struct guarded {
    unsigned char *pages; /* the first usable byte */
    size_t capacity;
    unsigned char *block;
    size_t block_bytes;
    unsigned char dirt; /* what the block and its margins were filled with */
} guarded;

/* A dirty block that ends at a guard page, starts after one, or lies at an odd address. */
unsigned char *guarded_place(guarded *memory, size_t bytes, struct dice *dice);

/* One that always ends at a guard page. */
unsigned char *guarded_place_at_end(guarded *memory, size_t bytes);

/* Makes a write to the block fault, or allows it again. */
void guarded_set_read_only(const guarded *memory, bool read_only);

bool guarded_margins_are_untouched(const guarded *memory);
bool guarded_block_is_untouched(const guarded *memory);
void guarded_free(guarded *memory);

#endif
