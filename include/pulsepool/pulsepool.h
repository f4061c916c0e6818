/** pulsepool: streaming pooling for real-time audio and video. This header includes all the
 *  rest. */
#ifndef PULSEPOOL_PULSEPOOL_H
#define PULSEPOOL_PULSEPOOL_H

#include "pulsepool/buffer.h"
#include "pulsepool/builder.h"
#include "pulsepool/chain.h"
#include "pulsepool/error.h"
#include "pulsepool/filter.h"
#include "pulsepool/frequency.h"
#include "pulsepool/plan.h"
#include "pulsepool/pool.h"
#include "pulsepool/ports.h"
#include "pulsepool/require.h"
#include "pulsepool/spectral.h"
#include "pulsepool/stages.h"
#include "pulsepool/stream.h"
#include "pulsepool/tensor.h"
#include "pulsepool/types.h"

#endif
