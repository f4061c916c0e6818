/** A plan, and the place of everything in its streams. */
#ifndef PP_PULSE_PLAN_H
#define PP_PULSE_PLAN_H

#include "pulse/stage.h"

/** A buffer for frames that the stages cannot use where the caller has them. */
typedef struct pp_staging {
    size_t offset, frames;
} pp_staging;

struct pp_plan {
    pp_wire *input; /**< the stages follow it through `next` */
    pp_wire *output;
    size_t in_misalignment, out_misalignment; /**< the address bits that must be 0 for a cell */
    int64_t most_input;                       /**< frames that a stream may take */
    int64_t safe_frames; /**< output positions below this can be multiplied by the stride */
    bool allows_in_place;
    size_t flow_frames; /**< the most input frames in a block of the flow; 0 if it never flows */
    const pp_wire *lone_stage; /**< the only stage, if it flows with no extras */

    size_t params; /**< the offset of the values in force, which those asked for follow */
    size_t stream_bytes;
    pp_staging in_staging, out_staging;
    size_t
        planar_frames; /**< input that fits both at once, if frames are several channels; else 0 */
    size_t index_staging;
    int64_t flush_room;
    pp_operand *first_param;
    pp_plan_info info;

    void (*release)(pp_plan *plan); /**< NULL in the caller's memory */
    struct pp_allocation *allocations;
};

#endif
