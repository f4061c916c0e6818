/** The Delay nodes that pulsify adds. src/delay has their steps. Each function returns a node that
 *  is not in the graph yet, or NULL if `source` is or after failing the builder. */
#ifndef PP_PULSE_DELAY_NODES_H
#define PP_PULSE_DELAY_NODES_H

#include "pulse/builder.h"

/** Keeps the frames that `window` still needs. Its reader gets a pp_windows, or a
 *  pp_recent_frames if the request `slides`. */
pp_node *pp_window_delay_create(pp_builder *builder, const pp_node *source,
                                const pp_window_request *request);

/** Gives frame j of `source` when `partner` has given its own. */
pp_node *pp_partner_delay_create(pp_builder *builder, const pp_node *source,
                                 const pp_node *partner);

/** Gives each frame of `source` no sooner than it is due by `clock`. */
pp_node *pp_clock_delay_create(pp_builder *builder, const pp_node *source, pp_timing clock);

/** Gives a reader with that timing the values that `param` had when its frames set out. */
pp_node *pp_param_delay_create(pp_builder *builder, const pp_node *param, pp_timing reader);

#endif
