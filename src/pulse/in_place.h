/** Outputs that share memory with inputs. ports.h states the rule. */
#ifndef PP_PULSE_IN_PLACE_H
#define PP_PULSE_IN_PLACE_H

#include "pulse/transfer.h"

typedef enum pp_sharing {
    PP_APART,
    PP_SHARED,     /**< right, if each block of input is copied before its results are written */
    PP_OVERWRITING /**< an output frame would land on input that has not been read */
} pp_sharing;

/** How `written` frames of `out` lie on `read` frames of `in`. Neither count is 0. `stays_behind`
 *  says that no frame j is written before input frame j has been read. */
pp_sharing pp_sharing_of(const pp_view *in, size_t read, const pp_view *out, size_t written,
                         bool stays_behind);

#endif
