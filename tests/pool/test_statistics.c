/* Quantiles, spreads and missing values against the oracle. Each way to find a quantile is forced
 * wherever it can run. */
#include "pool/quantile/methods.h"
#include "support/property.h"

#define QUANTILES .pools = 1, .pool_kind = POOLS_QUANTILES
#define SPREADS .pools = 1, .pool_kind = POOLS_SPREADS
#define GAPS .pools = 1, .pool_kind = POOLS_WITH_GAPS
#define FORCED(method) .forcing.quantile_method = PP_QUANTILE_##method
#define IN_TIME .least_taps = 2, .most_taps = 70, .most_stride = 5, .time_only = true
#define ON_FRAMES .most_taps = 1, .most_frame_taps = 40, .most_stride = 2, .most_cells = 6000

static const struct property properties[] = {
    {"quantiles of small windows",
     300,
     {QUANTILES, .most_taps = 9, .most_frame_taps = 5, .most_stride = 7, .whole_axis_percent = 10}},
    {"quantiles by selection",
     150,
     {QUANTILES, .most_taps = 40, .most_frame_taps = 5, .most_stride = 7, FORCED(SELECTION)}},
    {"quantiles by sorting network",
     200,
     {FRAMES_WIDE, QUANTILES, .most_taps = 7, .most_frame_taps = 5, .most_stride = 3,
      .whole_axis_percent = 8, .most_cells = 6000, FORCED(NETWORK)}},
    {"time by sorted lanes", 150, {QUANTILES, IN_TIME, FORCED(SORTED_LANES)}},
    {"wide frames by sorted lanes", 40, {FRAMES_WIDE, QUANTILES, IN_TIME, FORCED(SORTED_LANES)}},
    {"time by sorted vectors", 150, {QUANTILES, IN_TIME, FORCED(SORTED_VECTORS)}},
    {"time by two heaps", 150, {QUANTILES, IN_TIME, FORCED(TWO_HEAPS)}},
    {"whole frames by sorted vectors",
     150,
     {QUANTILES, .least_taps = 2, .most_taps = 30, .most_frame_taps = 2, .most_stride = 3,
      .whole_axis_percent = 50, .most_cells = 4000, FORCED(SORTED_VECTORS)}},
    {"time by sorting network", 200, {QUANTILES, IN_TIME, FORCED(NETWORK)}},
    {"frame axes by sorted lanes", 150, {FRAMES_WIDE, QUANTILES, ON_FRAMES, FORCED(SORTED_LANES)}},
    {"frame axes by sorted vectors",
     100,
     {FRAMES_WIDE, QUANTILES, ON_FRAMES, FORCED(SORTED_VECTORS)}},
    {"frame axes by two heaps", 100, {FRAMES_WIDE, QUANTILES, ON_FRAMES, FORCED(TWO_HEAPS)}},
    {"quantiles of long windows",
     20,
     {QUANTILES, .least_taps = 300, .most_taps = 20000, .most_stride = 20000, .time_only = true,
      .most_cells = 80000}},
    {"quantiles of a long stream",
     30,
     {QUANTILES, .whole_axis_percent = 100, .least_frames = 10000, .most_cells = 40000}},
    {"quantiles on many axes",
     30,
     {FRAMES_MANY_AXES, QUANTILES, .most_frame_taps = 3, .whole_axis_percent = 8}},
    {"quantiles in bands",
     150,
     {FRAMES_WIDE, .most_moves = 3, .maps = 1, QUANTILES, .most_taps = 1, .most_frame_taps = 7,
      .most_stride = 1, .most_cells = 3000, .forcing.band_rows = 6}},

    {"spreads of small windows",
     300,
     {SPREADS, .most_taps = 9, .most_frame_taps = 5, .most_stride = 7, .whole_axis_percent = 15}},
    {"spreads of wide frames",
     80,
     {FRAMES_WIDE, SPREADS, .most_taps = 60, .most_frame_taps = 40, .most_stride = 30,
      .whole_axis_percent = 10}},
    {"spreads of tiled frames",
     15,
     {FRAMES_TILED, SPREADS, .most_taps = 30, .most_frame_taps = 5, .most_stride = 3,
      .most_cells = 200000}},
    {"spreads of long windows",
     40,
     {SPREADS, .least_taps = 100, .most_taps = 20000, .most_stride = 300, .most_cells = 60000}},
    {"spreads of a long stream",
     15,
     {SPREADS, .whole_axis_percent = 100, .least_frames = 30000, .most_cells = 100000}},

    {"gaps in small windows",
     300,
     {GAPS, .most_taps = 9, .most_frame_taps = 5, .most_stride = 7, .whole_axis_percent = 15}},
    {"gaps in wide frames",
     60,
     {FRAMES_WIDE, GAPS, .most_taps = 60, .most_frame_taps = 7, .most_stride = 9}},
};

Suite *test_suite(void) {
    Suite *suite = suite_create("statistics");
    add_properties(suite, properties, COUNT_OF(properties));
    return suite;
}
