#include "tensor/fail.h"

#include <stdarg.h>
#include <stdio.h>

void pp_tensor_explain(pp_error *error, pp_status status, const char *argument, const char *format,
                       ...) {
    if (!error) return;
    *error = (pp_error){.status = status, .argument = argument};
    va_list values;
    va_start(values, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misfires in runs over several files */
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}
