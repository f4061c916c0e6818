/* One run of a chain: from its inputs, through the engine, to its outputs. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "progress.h"
#include "requirement.h"

bool job_run(const plan_request *request, const pp_requirement *wanted, progress *bar,
             failure *why);

#endif
