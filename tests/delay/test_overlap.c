/* A sliding window's history, written and read as a kernel does. */
#include "delay/overlap.h"
#include "oracle/guarded.h"
#include "support/suite.h"

#include <string.h>

static const size_t tiles[] = {16, 64, 256};
static const size_t lags[] = {1, 15, 64, 191, 192, 193, 1000, 4096};

enum { UNWRITTEN = 0xff };

/* Its period is a prime, so no wrong lag near a tile or a capacity gives the same bytes. */
static unsigned char byte_at(int64_t position) {
    return position < 0 ? UNWRITTEN : (unsigned char)(position % 251);
}

START_TEST(a_read_at_the_lag_never_wraps_and_finds_what_was_written) {
    const size_t tile = tiles[(size_t)_i % COUNT_OF(tiles)];
    const size_t lag = lags[(size_t)_i / COUNT_OF(tiles)];
    pp_state_layout layout = {0};
    const pp_overlap ring = pp_overlap_plan(&layout, (int64_t)lag, tile);
    guarded memory = {0};
    unsigned char *origin = guarded_place_at_end(&memory, (size_t)layout.bytes) + ring.origin;
    memset(origin, UNWRITTEN, ring.capacity + tile);

    struct dice dice = dice_from_seed((uint64_t)_i);
    size_t cursor = tile;
    for (int64_t position = 0; position < 20 * (int64_t)ring.capacity;) {
        size_t bytes = chance(&dice, 50) ? tile : (size_t)roll(&dice, 1, (int64_t)tile);
        for (size_t i = 0; i < bytes; i++)
            origin[cursor + i] = byte_at(position + (int64_t)i);
        if (pp_overlap_mirrors(&ring, cursor, bytes))
            memcpy(origin + cursor - ring.capacity, origin + cursor, bytes);
        const unsigned char *past = origin + pp_overlap_back(&ring, cursor, lag);
        for (size_t i = 0; i < bytes; i++, position++)
            if (past[i] != byte_at(position - (int64_t)lag))
                ck_abort_msg("tile %zu, lag %zu: byte %d is wrong", tile, lag, (int)position);
        cursor = pp_overlap_advance(&ring, cursor, bytes, tile);
    }
    ck_assert(guarded_margins_are_untouched(&memory));
    guarded_free(&memory);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("overlap");
    TCase *tcase = tcase_create("overlap");
    tcase_add_loop_test(tcase, a_read_at_the_lag_never_wraps_and_finds_what_was_written, 0,
                        COUNT_OF(tiles) * COUNT_OF(lags));
    suite_add_tcase(suite, tcase);
    return suite;
}
