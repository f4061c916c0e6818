/* Plans of every kind, each with an input, for tests that watch what real-time calls do. */
#ifndef TESTS_PULSE_WORKLOADS_H
#define TESTS_PULSE_WORKLOADS_H

#include "pulsepool/pulsepool.h"

/* Between them, every stage of the chain language. They take `four_channels`. */
extern const char *const stage_chains[];
extern const int stage_chain_count;
extern const pp_input four_channels;

struct workload {
    char *chain;
    pp_plan *plan;
    unsigned char *input;
    size_t frames;
};

/* Those chains, eager and clocked on each instruction set, and then random ones, which reach the
 * kernels for other types and shapes. */
int workload_count(void);
struct workload workload_create(int number);
void workload_free(struct workload *workload);

/* All the memory that one thread needs to run a workload. */
struct rig {
    const struct workload *workload;
    unsigned char *states[2], *values;
    int64_t *indices;
    const void **planes;
    size_t room, values_bytes;
};

struct rig rig_create(const struct workload *workload);
void rig_free(struct rig *rig);

/* Makes every real-time call, in every layout, and does nothing else. False if any fails. */
bool rig_run(struct rig *rig);

#endif
