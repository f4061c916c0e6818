/** How a call says that it failed, and why. */
#ifndef PULSEPOOL_ERROR_H
#define PULSEPOOL_ERROR_H

#include "pulsepool/types.h"

typedef enum pp_status {
    PP_OK = 0,
    PP_ERROR_ARGUMENT,    /**< a null pointer, or a value that means nothing */
    PP_ERROR_CHAIN,       /**< the chain is wrong, or does not fit its input */
    PP_ERROR_LIMIT,       /**< the chain or its input is past a stated limit */
    PP_ERROR_UNSUPPORTED, /**< this build leaves that stage or type out */
    PP_ERROR_MEMORY,      /**< an allocation failed, or the memory supplied is too small */
    PP_ERROR_ROOM,        /**< the output buffer is too small */
    PP_ERROR_ENDED,       /**< a push after a flush, with no reset between them */
    PP_ERROR_LENGTH, /**< the stream is not as long as was declared, or as its first pass was */
    PP_ERROR_PORTS,  /**< the call does not bring a buffer for each of the plan's inputs */
    PP_ERROR_PASSES  /**< a flush before the plan's last pass, or a rewind in it */
} pp_status;

/** Filled in by calls that plan. It owns nothing, and NULL may be passed in its place. */
typedef struct pp_error {
    pp_status status;
    /** For chain text: the line and column of the word at fault, from 1. Otherwise 0. */
    int line, column;
    /** The argument at fault, by its long name in the chain language ("kernel", "pad"), or
     *  "operand" for a join's. Static text; NULL if no single argument is. */
    const char *argument;
    /** The cause and what would work. For chain text, two more lines show the word over a caret. */
    char message[768];
    uint64_t reserved[4];
} pp_error;

/** A sentence for a status, for the real-time calls that return nothing else.
 *  [real-time; any thread] The text is static. */
PP_API const char *pp_status_message(pp_status status);

#endif
