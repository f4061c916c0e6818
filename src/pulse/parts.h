/** Parts of the engine that firmware may leave out, as core/config.h lists those of the kernels. */
#ifndef PP_PULSE_PARTS_H
#define PP_PULSE_PARTS_H

#include "core/config.h"

#ifndef PP_WITH_PORTS /* further inputs and outputs */
#define PP_WITH_PORTS 1
#endif

/* Only a summary makes a plan read its input again. */
#define PP_WITH_PASSES PP_WITH_TOTALS

#endif
