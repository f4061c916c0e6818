/* Plans of every kind, each with an input, for tests that watch what real-time calls do. */
#ifndef TESTS_PULSE_WORKLOADS_H
#define TESTS_PULSE_WORKLOADS_H

#include "oracle/oracle.h"

/* Between them, every stage of the chain language. They take `four_channels`, and
 * `may_rewind`. */
extern const char *const stage_chains[];
extern const int stage_chain_count;
extern const pp_input four_channels;
extern const pp_options may_rewind;

struct workload {
    char *chain;
    pp_input facts;
    pp_options options;
    struct forcing forcing;
    pp_plan *plan;
    unsigned char *input;
    size_t frames;
};

/* Those chains, eager and clocked on each instruction set, and then random ones, which reach the
 * other methods and the kernels for other types and shapes. Half have bands and workers. */
int workload_count(void);
struct workload workload_create(int number);
void workload_free(struct workload *workload);

/* Makes its plan again: in `memory`, or on the heap if that is NULL. It asserts nothing. */
pp_status workload_plan(const struct workload *workload, void *memory, size_t bytes, pp_plan **plan,
                        pp_error *error);

#endif
