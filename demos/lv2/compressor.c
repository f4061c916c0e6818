/* A stereo compressor with a side-chain, as an LV2 plug-in. The host may use any input's buffer for
 * an output. */
#include <lv2/core/lv2.h>
#include <math.h>
#include <pulsepool/pulsepool.h>
#include <stdlib.h>

/* It looks 5 ms ahead, and the planner derives the delay that `in` needs for that. */
static const char chain[] =
    "input key; param threshold=1; param slope=0; param attack=5ms; param release=200ms\n"
    "finite = key | abs | lt inf\n"
    "peak = key | where finite else=0 | abs | max k=1,all | pad after=5ms | max k=5ms\n"
    "gain = peak | smooth up=attack down=release | div threshold | clamp min=1 | pow p=slope\n"
    "output least_gain = gain | min k=10ms s=10ms | db amplitude\n"
    "in | mul gain";

/* As numbered in compressor.ttl. */
enum { IN = 0, KEY = 2, OUT = 4, AUDIO_PORTS = 6 };
enum { THRESHOLD = AUDIO_PORTS, RATIO, ATTACK, RELEASE, REDUCTION, LATENCY, PORTS };

/* The meter has at most a reading for each frame of a push. */
enum { MOST_FRAMES = 4096 };

typedef struct compressor {
    float *ports[PORTS];
    pp_plan *plan;
    pp_stream *stream;
    float readings[MOST_FRAMES], reduction_db;
} compressor;

static void cleanup(LV2_Handle handle) {
    compressor *self = handle;
    pp_stream_destroy(self->stream);
    pp_plan_destroy(self->plan);
    free(self);
}

static LV2_Handle instantiate(const LV2_Descriptor *descriptor, double rate, const char *bundle,
                              const LV2_Feature *const *features) {
    (void)descriptor, (void)bundle, (void)features;
    const pp_input stereo = {.dtype = PP_F32, .rank = 1, .shape = {2}, .rate = rate};
    compressor *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    if (pp_plan_parse(chain, &stereo, &(pp_options){.clocked = true}, &self->plan, NULL) != PP_OK ||
        pp_stream_create(self->plan, &self->stream) != PP_OK) {
        cleanup(self);
        return NULL;
    }
    return self;
}

static void connect_port(LV2_Handle handle, uint32_t port, void *data) {
    if (port < PORTS) ((compressor *)handle)->ports[port] = data;
}

static void activate(LV2_Handle handle) {
    pp_stream_reset(((compressor *)handle)->stream);
    ((compressor *)handle)->reduction_db = 0;
}

/* A host need not keep a control within its range. */
static double control(const compressor *self, int port, double least, double most) {
    return fmin(fmax(*self->ports[port], least), most);
}

static void set(compressor *self, const char *name, double value) {
    pp_stream_set(self->stream, pp_plan_find_param(self->plan, name), value);
}

static void push(compressor *self, size_t first, size_t frames) {
    float *planes[AUDIO_PORTS];
    /* With no side-chain, the sound is its own key. */
    for (int port = IN; port < AUDIO_PORTS; port++)
        planes[port] = self->ports[self->ports[port] ? port : port - KEY] + first;
    const pp_in_buffer inputs[] = {{.layout = PP_PLANAR, .data = &planes[IN]},
                                   {.layout = PP_PLANAR, .data = &planes[KEY]}};
    pp_out_port outputs[] = {
        {.buffer = {.layout = PP_PLANAR, .data = &planes[OUT]}, .room = frames},
        {.buffer = {.data = self->readings}, .room = frames}};
    pp_stream_push_ports(self->stream, inputs, 2, frames, outputs, 2);
    if (outputs[1].produced) self->reduction_db = -self->readings[outputs[1].produced - 1];
}

static void run(LV2_Handle handle, uint32_t frames) {
    compressor *self = handle;
    set(self, "threshold", pow(10, control(self, THRESHOLD, -60, 0) / 20));
    set(self, "slope", 1 / control(self, RATIO, 1, 20) - 1);
    set(self, "attack", control(self, ATTACK, 0, 200) / 1000);
    set(self, "release", control(self, RELEASE, 1, 5000) / 1000);
    for (size_t done = 0; done < frames; done += MOST_FRAMES)
        push(self, done, frames - done < MOST_FRAMES ? frames - done : MOST_FRAMES);
    *self->ports[REDUCTION] = self->reduction_db;
    *self->ports[LATENCY] = (float)pp_plan_describe(self->plan)->delay;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor *lv2_descriptor(uint32_t index) {
    static const LV2_Descriptor descriptor = {.URI = "urn:pulsepool:compressor",
                                              .instantiate = instantiate,
                                              .connect_port = connect_port,
                                              .activate = activate,
                                              .run = run,
                                              .cleanup = cleanup};
    return index == 0 ? &descriptor : NULL;
}
