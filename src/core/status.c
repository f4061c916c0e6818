#include "pulsepool/error.h"

const char *pp_version(void) {
    return PP_VERSION_TEXT;
}

const char *pp_status_message(pp_status status) {
    switch (status) {
    case PP_OK: return "no error";
    case PP_ERROR_ARGUMENT:
        return "an argument is null or means nothing, or the plan cannot run in place";
    case PP_ERROR_CHAIN: return "the chain is wrong, or does not fit its input";
    case PP_ERROR_LIMIT: return "the chain or its input is past a limit";
    case PP_ERROR_UNSUPPORTED: return "this build leaves that stage or type out";
    case PP_ERROR_MEMORY: return "there is not enough memory";
    case PP_ERROR_ROOM: return "the output buffer is too small";
    case PP_ERROR_ENDED: return "the stream was flushed; reset it before the next push";
    case PP_ERROR_LENGTH: return "the stream does not have the length that its plan was made for";
    }
    return "unknown status";
}
