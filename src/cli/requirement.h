/* What a chain's `require` asks of its input. The library checks the rate, type and channels. The
 * program chooses what it can, checks what only it knows, and says how to meet the rest. */
#ifndef CLI_REQUIREMENT_H
#define CLI_REQUIREMENT_H

#include "planning.h"

#include <pulsepool/require.h>

bool requirement_read(pp_requirement *wanted, const chain_text *chain, failure *why);

/* As inputs_open, with the required plane, track and rate of sound, unless options say otherwise.
 * Refuses a plane, range or track that the main input does not have. */
bool requirement_open_inputs(const pp_requirement *wanted, const plan_request *request, inputs *in,
                             failure *why);

/* Sets the rate and the channels to record, where no option does. Refuses a need for video. */
bool requirement_choose_for_device(const pp_requirement *wanted, options *given, failure *why);

/* The frames that --dtype, --shape and --rate describe. What they leave out is as required. */
stream_format requirement_complete_format(const pp_requirement *wanted,
                                          const reader_options *reading);

/* If the error is that of an unmet requirement, these add to the failure what would meet it. */
void requirement_advise_file(const pp_requirement *wanted, const chain_plan *plan,
                             const reader *file, failure *why);
void requirement_advise_device(const pp_requirement *wanted, const pp_error *error, failure *why);

#endif
