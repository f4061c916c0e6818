target_sources(pulsepool PRIVATE buffer.c fail.c infer.c run.c spec.c)
