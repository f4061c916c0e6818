target_sources(pulsepool PRIVATE bands.c builder.c checks.c delay_nodes.c deliver.c drain.c duration.c finish.c
    heap.c lower.c operand.c passes.c plan.c pulse_pad.c pulsify.c push.c schedule.c section.c stream.c stripes.c timing.c
    transfer.c)
