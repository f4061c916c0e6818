#include "chain/call.h"

#include <string.h>

const pp_argument *pp_call_find(const pp_call *call, const char *name) {
    for (int i = 0; i < call->argument_count; i++)
        if (strcmp(call->arguments[i].name, name) == 0) return &call->arguments[i];
    return NULL;
}

void pp_call_report_builder(const pp_call *call, const pp_argument *argument) {
    pp_error error = {0};
    const pp_status status = pp_builder_status(call->builder, &error);
    if (status == PP_OK) return;
    if (status == PP_ERROR_MEMORY) {
        pp_report_plain(call->report, status, error.message);
        return;
    }
    if (!argument && error.argument) argument = pp_call_find(call, error.argument);
    /* PP_ERROR_ARGUMENT would blame the C caller, but the wrong value came from the chain text. */
    pp_report_word(call->report, status == PP_ERROR_ARGUMENT ? PP_ERROR_CHAIN : status,
                   argument ? argument->name : error.argument,
                   argument ? argument->word : call->word, "%s", error.message);
}
