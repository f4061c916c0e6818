/* Every row of the method table against the oracle, forced wherever it can run. So a row is tried
 * on shapes where it would not pay, and a change of a threshold leaves none untested. */
#include "pool/methods.h"
#include "support/property.h"

#define IN_TIME .pools = 1, .least_taps = 2, .time_only = true
#define ON_FRAMES .pools = 1, .most_taps = 2, .most_stride = 2

static const struct property properties[] = {
    {"copies by copy",
     60,
     {.pools = 1,
      .most_taps = 1,
      .most_stride = 1,
      .time_only = true,
      .forcing.pool_method = PP_METHOD_COPY}},
    {"strides by decimate",
     60,
     {.pools = 1, .most_taps = 1, .most_stride = 9, .forcing.pool_method = PP_METHOD_DECIMATE}},
    {"all of time by cumulative",
     60,
     {.pools = 1, .whole_axis_percent = 100, .forcing.pool_method = PP_METHOD_CUMULATIVE}},
    {"windows by running sum",
     200,
     {IN_TIME, .most_taps = 40, .most_stride = 3, .sums_only = true,
      .forcing.pool_method = PP_METHOD_RUNNING_SUM}},
    {"windows by direct from history",
     400,
     {.most_moves = 3,
      .pools = 3,
      .shifts = 1,
      .joins = 1,
      .least_taps = 2,
      .most_taps = 16,
      .most_stride = 9,
      .most_shift = 9,
      .time_only = true,
      .forcing.pool_method = PP_METHOD_RAW_DIRECT}},
    {"spreads by pivoted sums",
     400,
     {IN_TIME, .most_taps = 40, .most_stride = 20, .pool_kind = POOLS_SPREADS, .dtype = PP_F32,
      .forcing.pool_method = PP_METHOD_PIVOTED_SUMS}},
    {"windows by strided pairwise",
     150,
     {IN_TIME, .most_taps = 40, .most_stride = 6,
      .forcing.pool_method = PP_METHOD_STRIDED_PAIRWISE}},
    {"windows by van Herk",
     150,
     {IN_TIME, .most_taps = 70, .most_stride = 4, .forcing.pool_method = PP_METHOD_VAN_HERK}},
    {"windows by short window",
     100,
     {FRAMES_WIDE, IN_TIME, .most_taps = 8, .most_stride = 4,
      .forcing.pool_method = PP_METHOD_SHORT_WINDOW}},
    {"windows by doubling",
     80,
     {FRAMES_WIDE, IN_TIME, .most_taps = 70, .most_stride = 6,
      .forcing.pool_method = PP_METHOD_DOUBLING}},
    {"frame axes by widening direct",
     100,
     {ON_FRAMES, .most_frame_taps = 9, .sums_only = true, .short_integers = true,
      .forcing.pool_method = PP_METHOD_WIDENING_DIRECT}},
    {"frame axes by permuted direct",
     150,
     {FRAMES_WIDE, ON_FRAMES, .most_frame_taps = 7,
      .forcing.pool_method = PP_METHOD_PERMUTED_DIRECT}},
    {"frame axes by flat direct",
     100,
     {FRAMES_WIDE, ON_FRAMES, .most_frame_taps = 16, .forcing.pool_method = PP_METHOD_FLAT_DIRECT}},
    {"frame axes by direct",
     100,
     {FRAMES_WIDE, ON_FRAMES, .most_frame_taps = 16, .forcing.pool_method = PP_METHOD_DIRECT}},
    {"frame axes by pairwise",
     100,
     {FRAMES_WIDE, ON_FRAMES, .most_frame_taps = 40,
      .forcing.pool_method = PP_METHOD_FRAME_PAIRWISE}},
    {"frame axes by doubling",
     100,
     {FRAMES_WIDE, ON_FRAMES, .most_frame_taps = 9,
      .forcing.pool_method = PP_METHOD_FRAME_DOUBLING}},
};
_Static_assert(COUNT_OF(properties) == PP_METHOD_END - 1, "every row has a property");

Suite *test_suite(void) {
    Suite *suite = suite_create("pool methods");
    add_properties(suite, properties, COUNT_OF(properties));
    return suite;
}
