/* Maps, joins and followers against the oracle. */
#include "support/property.h"

static const struct property properties[] = {
    {"one map", 1200, {.maps = 1}},
    {"one map on wide frames", 200, {FRAMES_WIDE, .maps = 1}},
    {"runs of maps", 300, {.most_moves = 5, .maps = 1}},
    {"joins", 400, {.most_moves = 2, .maps = 1, .joins = 3}},
    {"broadcasts",
     200,
     {FRAMES_WIDE, .most_moves = 2, .pools = 1, .joins = 4, .most_frame_taps = 2,
      .whole_axis_percent = 35}},
    {"broadcasts on many axes",
     60,
     {FRAMES_MANY_AXES, .most_moves = 2, .pools = 1, .joins = 4, .most_frame_taps = 2,
      .whole_axis_percent = 25}},
    {"turned params", 300, {.most_moves = 2, .maps = 1, .params = true}},
    {"followers and timers", 400, {.most_moves = 2, .maps = 1, .followers = true, .params = true}},
    {"turned followers behind strides and joins",
     400,
     {.most_moves = 5,
      .pools = 2,
      .shifts = 2,
      .maps = 4,
      .joins = 2,
      .most_stride = 4,
      .most_shift = 9,
      .followers = true,
      .params = true,
      .repeats = true}},
    {"backgrounds of video",
     200,
     {FRAMES_WIDE, .most_moves = 2, .shifts = 1, .maps = 5, .followers = true, .params = true,
      .short_integers = true, .most_cells = 10000, .forcing.band_rows = 3}},
    {"backgrounds of large frames",
     6,
     {FRAMES_LARGE, .maps = 1, .followers = true, .params = true, .dtype = PP_U8}},
    {"large frames", 5, {FRAMES_LARGE, .most_moves = 2, .maps = 2, .joins = 1, .params = true}},
};

Suite *test_suite(void) {
    Suite *suite = suite_create("pointwise properties");
    add_properties(suite, properties, COUNT_OF(properties));
    return suite;
}
