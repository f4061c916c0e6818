/* The C fragments of docs/tensors.md, in their order, with what they leave to the reader. */
#include "support/suite.h"

#include <pulsepool/pulsepool.h>
#include <stdio.h>
#include <string.h>

enum { CHANNELS = 64, IN_SIDE = 112, OUT_SIDE = 56 };
enum { IN_CELLS = CHANNELS * IN_SIDE * IN_SIDE, OUT_CELLS = CHANNELS * OUT_SIDE * OUT_SIDE };

static float in[IN_CELLS], cells[IN_CELLS], out[OUT_CELLS];
static int64_t indices[OUT_CELLS], rows_read;

static int64_t read_rows(float *piece, int64_t most) {
    const int64_t rows = IN_SIDE - rows_read < most ? IN_SIDE - rows_read : most;
    for (int64_t channel = 0; channel < CHANNELS; channel++)
        memcpy(piece + channel * rows * IN_SIDE, in + (channel * IN_SIDE + rows_read) * IN_SIDE,
               (size_t)(rows * IN_SIDE) * sizeof *in);
    rows_read += rows;
    return rows;
}

/* Each cell holds its own offset, so a window's last tap wins. */
static int count_wrong_cells(bool with_indices) {
    int wrong = 0;
    for (int cell = 0; cell < OUT_CELLS; cell++) {
        const int winner = (cell / OUT_SIDE * 2 + 1) * IN_SIDE + cell % OUT_SIDE * 2 + 1;
        wrong += out[cell] != (float)winner || (with_indices && indices[cell] != winner);
    }
    return wrong;
}

START_TEST(the_fragments_pool_a_tensor_whole_and_row_by_row) {
    for (int cell = 0; cell < IN_CELLS; cell++)
        in[cell] = (float)cell;
#include "tensors_1.inc"
#include "tensors_2.inc"
    ck_assert_mem_eq(y.shape, ((int64_t[]){1, CHANNELS, OUT_SIDE, OUT_SIDE}), 4 * sizeof(int64_t));

#include "tensors_3.inc"
    ck_assert_int_eq(count_wrong_cells(true), 0);

    memset(out, 0, sizeof out);
#include "tensors_4.inc"
    ck_assert_uint_eq(rows + produced, OUT_SIDE);
    ck_assert_int_eq(count_wrong_cells(false), 0);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("the manual's tensors");
    TCase *tests = tcase_create("fragments");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, the_fragments_pool_a_tensor_whole_and_row_by_row);
    suite_add_tcase(suite, tests);
    return suite;
}
