target_sources(pulsepool PRIVATE bands.c builder.c call.c checks.c counts.c delay_nodes.c deliver.c
    drain.c duration.c finish.c heap.c in_place.c lower.c operand.c optimise.c plan.c ports.c
    pulse_pad.c pulsify.c push.c push_ports.c schedule.c section.c stream.c stripes.c summaries.c
    timing.c transfer.c)
