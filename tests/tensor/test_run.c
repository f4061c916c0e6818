#include "pulsed.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CELLS = 8192 };

static uint32_t random_state;

static int random_below(int64_t bound) {
    random_state = random_state * 1664525U + 1013904223U;
    return (int)((random_state >> 8) % bound);
}

typedef struct trial {
    pp_tensor_pool pool;
    pp_tensor_type input, output;
    int spatial_axes, first_spatial;
    int16_t in[MOST_CELLS];
} trial;

static void draw_trial(trial *t) {
    static const pp_pool_op ops[] = {PP_POOL_MAX, PP_POOL_SUM, PP_POOL_AVG};
    const pp_data_format format = (pp_data_format)random_below(4);
    *t = (trial){.pool.format = format, .input.dtype = PP_I16};
    t->pool.op = ops[random_below(3)];
    t->pool.indices = t->pool.op == PP_POOL_MAX;
    t->pool.global = random_below(6) == 0;
    t->pool.ceil_mode = random_below(2);
    t->pool.count_include_pad = random_below(2);
    t->spatial_axes = 1 + random_below(3);
    t->first_spatial = format == PP_NCHW ? 2 : format == PP_HWC ? 0 : 1;
    t->input.rank = t->spatial_axes + (format == PP_NCHW || format == PP_NHWC ? 2 : 1);
    for (int axis = 0; axis < t->input.rank; axis++)
        t->input.shape[axis] = 1 + random_below(3);
    for (int i = 0; i < t->spatial_axes; i++) {
        t->input.shape[t->first_spatial + i] = 5 + random_below(3);
        if (t->pool.global) continue;
        t->pool.kernel_shape[i] = 1 + random_below(3);
        t->pool.strides[i] = 1 + random_below(3);
        t->pool.dilations[i] = 1 + random_below(2);
        t->pool.pads[i] = random_below(t->pool.kernel_shape[i]);
        t->pool.pads[t->spatial_axes + i] = random_below(t->pool.kernel_shape[i]);
    }
    for (size_t i = 0; i < cells_of(&t->input); i++)
        t->in[i] = (int16_t)random_below(50);
    ck_assert_int_eq(pp_tensor_infer(&t->pool, &t->input, &t->output, NULL), PP_OK);
}

/* Whether a cell of the input is a tap of the window that makes a cell of the output. Also counts
 * that window's taps, padding included. */
static bool is_tap(const trial *t, int64_t in_cell, int64_t out_cell, int64_t *padded_taps) {
    bool tap = true;
    *padded_taps = 1;
    for (int axis = t->input.rank - 1; axis >= 0; axis--) {
        const int64_t length = t->input.shape[axis];
        const int64_t from = in_cell % length, to = out_cell % t->output.shape[axis];
        in_cell /= length;
        out_cell /= t->output.shape[axis];
        const int i = axis - t->first_spatial;
        if (i < 0 || i >= t->spatial_axes) {
            tap &= from == to;
        } else if (t->pool.global) {
            *padded_taps *= length;
        } else {
            int64_t hits = 0, taps = 0;
            for (int64_t k = 0; k < t->pool.kernel_shape[i]; k++) {
                const int64_t at =
                    to * t->pool.strides[i] - t->pool.pads[i] + k * t->pool.dilations[i];
                hits += at == from;
                taps += at < length + t->pool.pads[t->spatial_axes + i];
            }
            tap &= hits > 0;
            *padded_taps *= taps;
        }
    }
    return tap;
}

static int64_t expected_cell(const trial *t, int64_t out_cell, int64_t *index) {
    int64_t sum = 0, taps = 0, padded_taps = 1;
    *index = -1;
    for (int64_t cell = 0; cell < (int64_t)cells_of(&t->input); cell++) {
        if (!is_tap(t, cell, out_cell, &padded_taps)) continue;
        sum += t->in[cell];
        taps++;
        if (*index < 0 || t->in[cell] > t->in[*index]) *index = cell;
    }
    if (t->pool.op == PP_POOL_MAX) return t->in[*index];
    const int64_t divisor = t->pool.count_include_pad ? padded_taps : taps;
    return t->pool.op == PP_POOL_SUM || divisor == 0 ? sum : (2 * sum + divisor) / (2 * divisor);
}

START_TEST(every_format_gives_the_plain_answer_whole_and_along_every_axis) {
    static trial t;
    static int16_t whole[MOST_CELLS], pulsed[MOST_CELLS];
    static int64_t indices[MOST_CELLS];
    random_state = 1;
    printf("seed %u\n", (unsigned)random_state);
    for (int number = 0; number < 200; number++) {
        draw_trial(&t);
        const size_t cells = cells_of(&t.output);
        int64_t *wanted = t.pool.indices ? indices : NULL;
        ck_assert_int_eq(pp_tensor_run(&t.pool, &t.input, NULL, t.in, whole, wanted, cells, NULL),
                         PP_OK);
        for (size_t cell = 0; cell < cells; cell += 1 + cells / 40) {
            int64_t index;
            ck_assert_msg(whole[cell] == expected_cell(&t, (int64_t)cell, &index) &&
                              (!wanted || indices[cell] == index),
                          "trial %d, cell %zu", number, cell);
        }
        for (int axis = 0; axis < t.input.rank; axis++) {
            memset(pulsed, 0x55, sizeof pulsed);
            const pp_status status = run_pulsed(&t.pool, &t.input, axis, 1 + random_below(4), t.in,
                                                pulsed, wanted, NULL);
            ck_assert_msg(status == PP_OK && memcmp(pulsed, whole, cells * sizeof *whole) == 0,
                          "trial %d, axis %d, status %d", number, axis, status);
        }
    }
}
END_TEST

static const pp_tensor_pool pairs = {.op = PP_POOL_MAX, .kernel_shape = {2}, .indices = true};
static const pp_tensor_type rows = {.dtype = PP_F32, .rank = 3, .shape = {2, 2, 2}};
static const float row_cells[] = {1, 2, 4, 3, 5, 6, 8, 8};

START_TEST(indices_count_cells_with_the_pulsed_axis_first) {
    static const int64_t expected[3][4] = {{1, 2, 5, 6}, {1, 4, 3, 6}, {4, 1, 6, 3}};
    float out[4];
    int64_t indices[4];
    ck_assert_int_eq(run_pulsed(&pairs, &rows, _i, 1, row_cells, out, indices, NULL), PP_OK);
    ck_assert_mem_eq(indices, expected[_i], sizeof indices);
}
END_TEST

START_TEST(a_refused_run_writes_nothing) {
    float out[4] = {0};
    pp_error error;
    ck_assert_int_eq(pp_tensor_run(&pairs, &rows, NULL, row_cells, out, NULL, 3, &error),
                     PP_ERROR_ROOM);
    ck_assert_ptr_nonnull(strstr(error.message, "needs 4"));

    pp_tensor_type unknown = rows;
    unknown.shape[0] = PP_UNKNOWN;
    const pp_options clocked = {.clocked = true};
    const pp_status statuses[] = {
        pp_tensor_run(&pairs, &unknown, NULL, row_cells, out, NULL, 4, NULL),
        pp_tensor_run(&pairs, &rows, &clocked, row_cells, out, NULL, 4, NULL),
        pp_tensor_run(NULL, &rows, NULL, row_cells, out, NULL, 4, NULL),
        pp_tensor_run(&pairs, NULL, NULL, row_cells, out, NULL, 4, NULL),
        pp_tensor_run(&pairs, &rows, NULL, NULL, out, NULL, 4, NULL),
        pp_tensor_run(&pairs, &rows, NULL, row_cells, NULL, NULL, 4, NULL)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        ck_assert_int_eq(statuses[i], PP_ERROR_ARGUMENT);
    ck_assert_mem_eq(out, ((float[4]){0}), sizeof out);
}
END_TEST

START_TEST(an_empty_result_needs_no_output) {
    pp_tensor_type type = rows;
    type.shape[_i] = _i == 2 ? 1 : 0;
    ck_assert_int_eq(pp_tensor_run(&pairs, &type, NULL, row_cells, NULL, NULL, 0, NULL), PP_OK);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("tensor runs");
    TCase *tests = tcase_create("runs");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, every_format_gives_the_plain_answer_whole_and_along_every_axis);
    tcase_add_loop_test(tests, indices_count_cells_with_the_pulsed_axis_first, 0, 3);
    tcase_add_test(tests, a_refused_run_writes_nothing);
    tcase_add_loop_test(tests, an_empty_result_needs_no_output, 0, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
