/* Random examples: a valid chain, an input of a length that suits it, and turns of its params. */
#ifndef TESTS_ORACLE_GENERATE_H
#define TESTS_ORACLE_GENERATE_H

#include "oracle/dice.h"
#include "oracle/oracle.h"

typedef enum frame_size {
    FRAMES_NARROW,    /* 1 to 17 cells, on up to 2 axes */
    FRAMES_WIDE,      /* 60 to 300 cells, on up to 3 */
    FRAMES_LONG_ROWS, /* an axis of 100 to 5000 cells, perhaps beside a short one */
    FRAMES_MANY_AXES, /* 4 to 7 short axes */
    FRAMES_TILED,     /* 5 to 60 KB, on 1 to 3 axes: around the size that a pool splits */
    FRAMES_LARGE      /* 200 to 700 KB, on 2 or 3 axes */
} frame_size;

/* Unless a scope asks for one kind, a few of its pools are of each. */
typedef enum pool_kind { POOLS_ANY, POOLS_QUANTILES, POOLS_SPREADS, POOLS_WITH_GAPS } pool_kind;

/* The kind of example to draw. Counts left at 0 are small. */
struct scope {
    frame_size frames;
    int most_moves;                 /* a move is a stage, with any that it needs to be valid */
    int pools, shifts, maps, joins; /* the odds of each move; a shift is a pad, delay or skip */
    int64_t least_taps, most_taps;  /* in time */
    int64_t most_frame_taps;
    int64_t most_stride;
    int64_t most_shift;
    int whole_axis_percent; /* how often a kernel is `all` */
    pool_kind pool_kind;
    pp_dtype dtype; /* of the input; 0 for any */
    bool params;
    bool followers;    /* nearly every map is a follower or a timer */
    bool repeats;      /* some shifts are repeats, and so are some branches that are to be joined */
    bool ports;        /* further inputs and outputs; the result may be any output */
    bool summaries;    /* some joins have a summary as their operand */
    bool time_only;    /* pools leave the frame's axes alone */
    bool sums_only;    /* no max or min */
    bool indices_only; /* pools are max or min, and the last has indices */
    bool short_integers;  /* the input has 8 or 16 bits, as images and PCM do */
    int64_t least_frames; /* for most streams; a few are always very short */
    int64_t most_cells;   /* in the whole input */
    struct forcing forcing;
};

/* The caller frees `input`. */
void draw_example(struct dice *dice, const struct scope *scope, struct example *example);

/* The parts of draw_example. */
void draw_chain(struct dice *dice, const struct scope *scope, struct chain *chain);
pp_pool draw_pool(struct dice *dice, const struct scope *scope, const wire_form *source);
double draw_number(struct dice *dice, pp_dtype dtype);
double draw_param_value(struct dice *dice, param_kind kind, pp_dtype dtype);
unsigned char *draw_signal(struct dice *dice, const wire_form *form);
void scatter_gaps(struct dice *dice, const wire_form *form, unsigned char *bytes);
pp_dtype draw_dtype(struct dice *dice);

/* A pool that changes nothing, to start from. */
pp_pool unit_pool(pp_pool_op op);

#endif
