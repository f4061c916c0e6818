/* The limiter as a stereo LV2 plug-in. The host may use one buffer for an input and an output. */
#include <lv2/core/lv2.h>
#include <math.h>
#include <pulsepool/pulsepool.h>
#include <stdlib.h>

#include "../limiter_chain.h"

/* As numbered in limiter.ttl. */
enum { IN_LEFT, IN_RIGHT, OUT_LEFT, OUT_RIGHT, CEILING, LATENCY, PORT_COUNT };

typedef struct limiter {
    float *ports[PORT_COUNT];
    pp_plan *plan;
    pp_stream *stream;
    int ceiling_param;
} limiter;

static void cleanup(LV2_Handle handle) {
    limiter *self = handle;
    pp_stream_destroy(self->stream);
    pp_plan_destroy(self->plan);
    free(self);
}

static LV2_Handle instantiate(const LV2_Descriptor *descriptor, double rate, const char *bundle,
                              const LV2_Feature *const *features) {
    (void)descriptor, (void)bundle, (void)features;
    const pp_input input = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = rate};
    const pp_options options = {.clocked = true};
    limiter *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    if (pp_plan_parse(limiter_chain, &input, &options, &self->plan, NULL) != PP_OK ||
        pp_stream_create(self->plan, &self->stream) != PP_OK) {
        cleanup(self);
        return NULL;
    }
    self->ceiling_param = pp_plan_find_param(self->plan, "ceiling");
    return self;
}

static void connect_port(LV2_Handle handle, uint32_t port, void *data) {
    if (port < PORT_COUNT) ((limiter *)handle)->ports[port] = data;
}

static void activate(LV2_Handle handle) {
    pp_stream_reset(((limiter *)handle)->stream);
}

static void run(LV2_Handle handle, uint32_t frames) {
    limiter *self = handle;
    *self->ports[LATENCY] = (float)pp_plan_describe(self->plan)->delay;
    /* A host need not keep a control within its range, and a ceiling of 0 would give 0 / 0. */
    const float ceiling = fminf(fmaxf(*self->ports[CEILING], 0.01F), 1);
    pp_stream_set(self->stream, self->ceiling_param, ceiling);

    const pp_in_buffer in = {.layout = PP_PLANAR, .data = &self->ports[IN_LEFT]};
    const pp_out_buffer out = {.layout = PP_PLANAR, .data = &self->ports[OUT_LEFT]};
    size_t produced;
    pp_stream_push_buffers(self->stream, &in, 1, frames, &out, 1, frames, &produced);
}

LV2_SYMBOL_EXPORT const LV2_Descriptor *lv2_descriptor(uint32_t index) {
    static const LV2_Descriptor descriptor = {.URI = "urn:pulsepool:limiter",
                                              .instantiate = instantiate,
                                              .connect_port = connect_port,
                                              .activate = activate,
                                              .run = run,
                                              .cleanup = cleanup};
    return index == 0 ? &descriptor : NULL;
}
