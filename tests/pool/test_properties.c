/* Single pools against the oracle. The engine picks its method by shape, so each has a test. */
#include "support/property.h"

static const struct property properties[] = {
    {"small windows", 700, {.pools = 1, .most_taps = 9, .most_frame_taps = 5, .most_stride = 7}},
    {"middling windows", 300, {.pools = 1, .least_taps = 8, .most_taps = 300, .most_stride = 20}},
    {"long windows",
     30,
     {.pools = 1, .least_taps = 300, .most_taps = 20000, .most_stride = 5, .most_cells = 200000}},
    {"very long windows",
     8,
     {.pools = 1,
      .least_taps = 50000,
      .most_taps = 100000,
      .most_stride = 100000,
      .most_cells = 1000000}},
    {"large strides",
     120,
     {.pools = 1, .least_taps = 6, .most_taps = 5000, .most_stride = 5000, .most_cells = 100000}},
    {"whole axes", 250, {.pools = 1, .most_frame_taps = 4, .whole_axis_percent = 60}},
    {"whole of a long stream",
     20,
     {.pools = 1, .whole_axis_percent = 100, .least_frames = 70000, .most_cells = 200000}},
    {"wide frames",
     150,
     {FRAMES_WIDE, .pools = 1, .most_taps = 9, .most_frame_taps = 7, .most_stride = 5,
      .whole_axis_percent = 8}},
    {"wide frames and long windows",
     40,
     {FRAMES_WIDE, .pools = 1, .least_taps = 10, .most_taps = 400, .most_stride = 400,
      .most_cells = 100000}},
    {"long windows on frame axes",
     80,
     {FRAMES_LONG_ROWS, .pools = 1, .most_frame_taps = 2000, .whole_axis_percent = 20}},
    {"many axes",
     80,
     {FRAMES_MANY_AXES, .pools = 1, .most_frame_taps = 3, .whole_axis_percent = 8}},
    {"tiled frames",
     50,
     {FRAMES_TILED, .pools = 1, .most_taps = 6, .most_frame_taps = 9, .most_stride = 5,
      .whole_axis_percent = 15, .most_cells = 150000}},
    {"tiled frames and long windows",
     12,
     {FRAMES_TILED, .pools = 1, .least_taps = 7, .most_taps = 70, .most_stride = 50,
      .most_cells = 800000}},
    {"large frames",
     10,
     {FRAMES_LARGE, .pools = 1, .most_taps = 5, .most_frame_taps = 5, .whole_axis_percent = 8,
      .most_cells = 1500000}},
};

Suite *test_suite(void) {
    Suite *suite = suite_create("pool properties");
    add_properties(suite, properties, COUNT_OF(properties));
    return suite;
}
