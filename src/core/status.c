#include "pulsepool/error.h"

const char *pp_version(void) {
    return PP_VERSION_TEXT;
}

const char *pp_status_message(pp_status status) {
    switch (status) {
    case PP_OK: return "no error";
    case PP_ERROR_ARGUMENT:
        return "an argument is null or means nothing, or an output would overwrite unread input";
    case PP_ERROR_CHAIN: return "the chain is wrong, or does not fit its input";
    case PP_ERROR_LIMIT: return "the chain or its input is past a limit";
    case PP_ERROR_UNSUPPORTED: return "this build leaves that stage or type out";
    case PP_ERROR_MEMORY: return "there is not enough memory";
    case PP_ERROR_ROOM: return "the output buffer is too small";
    case PP_ERROR_ENDED: return "the stream was flushed; reset it before the next push";
    case PP_ERROR_LENGTH: return "the stream does not have the length that its plan was made for";
    case PP_ERROR_PORTS:
        return "the call needs a buffer for each input; for several, use pp_stream_push_ports and "
               "pp_stream_flush_ports";
    case PP_ERROR_PASSES:
        return "each of the plan's passes but the last ends with a rewind, and the last with a "
               "flush";
    }
    return "unknown status";
}
