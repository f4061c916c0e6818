/* Makes the real-time calls on a workload, with no call to anything else. */
#ifndef TESTS_PULSE_RIG_H
#define TESTS_PULSE_RIG_H

#include "pulse/workloads.h"

/* All the memory that one thread needs to run a workload. */
struct rig {
    const struct workload *workload;
    unsigned char *states[2], *values;
    int64_t *indices;
    const void **planes;
    size_t room, values_bytes;
    pp_out_port ports[PP_MAX_PORTS + 1];
};

struct rig rig_create(const struct workload *workload);
void rig_free(struct rig *rig);

/* Makes every real-time call, in every layout, and does nothing else. False if any fails. */
bool rig_run(struct rig *rig);

#endif
