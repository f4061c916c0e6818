/* Reads a window: its kernel, stride, dilation and padding. */
#ifndef PP_CHAIN_WINDOW_H
#define PP_CHAIN_WINDOW_H

#include "chain/call.h"
#include "pulsepool/pool.h"

/* Each option is a list by axis. */
void pp_call_read_window(const pp_call *call, pp_pool *pool);

/* For a stage with one `axis`, from 0 up: each option is a single entry, and there is no kernel. */
void pp_call_read_axis_window(const pp_call *call, int axis, pp_pool *pool);

#endif
