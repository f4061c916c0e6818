/* Reads a pool's window: its kernel, stride, dilation and padding, each a list by axis. */
#ifndef PP_CHAIN_WINDOW_H
#define PP_CHAIN_WINDOW_H

#include "chain/call.h"
#include "pulsepool/pool.h"

void pp_call_read_window(const pp_call *call, pp_pool *pool);

#endif
