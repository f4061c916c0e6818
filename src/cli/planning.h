/* A chain fitted to the program's inputs, with one pp_plan for each plane. */
#ifndef CLI_PLANNING_H
#define CLI_PLANNING_H

#include "inputs.h"

/* All three must outlive the plan. */
typedef struct plan_request {
    const options *given;
    const chain_text *chain;
    const routes *files;
    bool keeps_all_outputs; /* and not only those that have a file */
    bool is_live;
} plan_request;

typedef struct planned_output {
    stream_format format;
    const route *file; /* NULL if nobody asked for it */
} planned_output;

/* Its inputs and outputs are in the order of the library's ports. */
typedef struct chain_plan {
    plan_request request;
    stream_format inputs[MAX_INPUTS];
    planned_output outputs[MAX_OUTPUTS];
    int input_count, output_count, plane_count;
    int64_t pulse;
    pp_plan *planes[MAX_PLANES];
    pp_error error; /* the library's, if it refused the chain */
} chain_plan;

/* There is a format for each of the routes' inputs. Call plan_close whether this succeeds or not.
 */
bool plan_for_formats(chain_plan *plan, const plan_request *request, const stream_format formats[],
                      failure *why);

/* Likewise. If the chain needs the inputs' length, this finds it and plans again. */
bool plan_for_inputs(chain_plan *plan, const plan_request *request, inputs *in, failure *why);

/* Also takes a plan that is all zeros. */
void plan_close(chain_plan *plan);

/* Of the first plane. All planes have its timing, ports and params. */
const pp_plan_info *plan_info(const chain_plan *plan);

/* The plane of an input that goes with a plane of the main one. */
int plan_input_plane(const chain_plan *plan, int input, int plane);

/* Of all planes together. */
size_t plan_state_bytes(const chain_plan *plan);
size_t plan_history_bytes(const chain_plan *plan);

/* --max-state, or the default that pp_options.max_state_bytes documents. */
double plan_memory_limit(const chain_plan *plan);

#endif
