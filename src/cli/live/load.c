#include "live/load.h"

/* For a device that states no buffer, or one that it will not keep to. */
static const double least_span_seconds = 0.005;

void load_start(load_meter *load, double buffer_seconds) {
    *load = (load_meter){.span_seconds = buffer_seconds > least_span_seconds ? buffer_seconds
                                                                             : least_span_seconds};
}

static void extend(load_span *span, load_span block) {
    span->busy_seconds += block.busy_seconds;
    span->sound_seconds += block.sound_seconds;
}

void load_add(load_meter *load, load_span block) {
    extend(&load->all, block);
    extend(&load->open, block);
    if (load->open.sound_seconds < load->span_seconds) return;
    if (load_of(load->open) >= load_of(load->worst)) load->worst = load->open;
    load->open = (load_span){0};
}

load_span load_worst(const load_meter *load) {
    return load->worst.sound_seconds > 0 ? load->worst : load->all;
}

double load_of(load_span span) {
    return span.sound_seconds > 0 ? span.busy_seconds / span.sound_seconds : 0;
}
