/** How the loop drives a pp_pool_step. */
#ifndef PP_POOL_PROCESS_H
#define PP_POOL_PROCESS_H

#include "pool/step.h"

/** Sets the step's `kind` and `process`, once all its parts are planned. */
void pp_pool_plan_process(pp_pool_step *pool);

#endif
