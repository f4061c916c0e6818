#ifndef PP_TENSOR_FAIL_H
#define PP_TENSOR_FAIL_H

#include "core/compiler.h"
#include "pulsepool/error.h"

/* Fills in `error`, which may be NULL. */
PP_PRINTF(4, 5)
void pp_tensor_explain(pp_error *error, pp_status status, const char *argument, const char *format,
                       ...);

/* Likewise, and evaluates to `status`. A macro, so that static analysis can see that value. */
#define PP_TENSOR_FAIL(error, status, ...) (pp_tensor_explain(error, status, __VA_ARGS__), (status))

#endif
