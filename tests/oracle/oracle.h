/* The oracle: a chain's result on a whole signal, one cell at a time and one tap at a time. */
#ifndef TESTS_ORACLE_ORACLE_H
#define TESTS_ORACLE_ORACLE_H

#include "oracle/cell.h"
#include "oracle/chain.h"

#include <stdio.h>

enum { EXAMPLE_MAX_TURNS = 12 };

/* A param takes a new value just before input `frame`, or before the flush if that is the length.
 */
typedef struct param_turn {
    int64_t frame;
    int param;
    double value;
} param_turn;

/* What to force on the planner, as pulse/builder.h describes. None may change a result. */
struct forcing {
    int pool_method, quantile_method, argmax_place_bits;
    int band_rows; /* each run draws its own up to this, or none, and its workers */
};

/* A chain and all that it is fed. */
struct example {
    struct chain chain;
    unsigned char *input; /* from malloc: the dense frames of each input in turn */
    int turn_count;
    param_turn turns[EXAMPLE_MAX_TURNS]; /* in order of time */
    struct forcing forcing;
};

/* Where the frames of an input's wire start in `input`. Past the last wire, where they all end. */
size_t input_offset(const struct chain *chain, int wire);

/* Its chain as text, with comments on the input and the turns. */
void example_print(const struct example *example, FILE *file);

/* All the frames of a wire, row-major. */
struct series {
    wire_form form;
    cell *cells;
    int64_t *indices; /* NULL unless the wire has them */
};

enum { ANY_INDEX = -2 };

/* A pool with more taps than this in all its windows is worked out on a scattered sample of them,
 * and the other cells admit anything. */
enum { ORACLE_TAP_BUDGET = 6000000 };

struct series oracle_evaluate(const struct example *example);
void series_free(struct series *series);

/* Zeroed memory, also for a count of 0. A test cannot go on without it, so failure aborts. */
void *allocate(int64_t count, size_t size);

/* Turns a param into the number that was in force when `input_frame` arrived. */
struct operand operand_at(const struct example *example, struct operand given, int64_t input_frame);

/* Whether a cell is neither 0 nor NaN. */
typedef enum cell_truth { IS_FALSE, IS_TRUE, IS_EITHER } cell_truth;
cell_truth truth_of(pp_dtype dtype, cell x);

/* The stages, for oracle_evaluate. Each `out` has its form and its memory already. */
void oracle_pool(const pp_pool *pool, const struct series *in, struct series *out);
void oracle_follow(const struct example *example, const struct step *step, const struct series *in,
                   struct series *out);
void oracle_time(const struct example *example, const struct step *step, const struct series *in,
                 struct series *out);
cell oracle_where(pp_dtype dtype, cell x, cell_truth condition, const struct operand *otherwise);
cell oracle_map(const struct step *step, pp_dtype dtype, cell x);
cell oracle_join(pp_join_op op, pp_dtype dtype, cell x, cell y);
cell oracle_join_number(pp_join_op op, pp_dtype dtype, cell x, const struct operand *number);
cell oracle_clamp(pp_dtype dtype, cell x, const struct operand *min, const struct operand *max);

#endif
