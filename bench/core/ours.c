/* pulsepool, as any program would call it: chain text and the public API. */
#include "core/contender.h"
#include "core/support.h"
#include "recipe_table.h"

#include <stdlib.h>
#include <string.h>

typedef struct ours {
    pp_plan *plan;
    pp_stream *stream;
    size_t pulse, room, channels, cell_bytes;
    const void **in_channels;
    void **out_channels;
    pp_in_buffer input;
    pp_out_buffer output;
} ours;

static void require(pp_status status) {
    if (status != PP_OK) fail("pulsepool: %s", pp_status_message(status));
}

static size_t push_dense(void *state, const void *in, void *out) {
    const ours *self = state;
    size_t produced;
    require(pp_stream_push(self->stream, in, self->pulse, out, self->room, &produced));
    return produced;
}

static size_t push_planar(void *state, const void *in, void *out) {
    const ours *self = state;
    for (size_t c = 0; c < self->channels; c++) {
        self->in_channels[c] = (const char *)in + c * self->pulse * self->cell_bytes;
        self->out_channels[c] = (char *)out + c * self->room * self->cell_bytes;
    }
    size_t produced;
    require(pp_stream_push_buffers(self->stream, &self->input, 1, self->pulse, &self->output, 1,
                                   self->room, &produced));
    return produced;
}

static void destroy(void *state) {
    ours *self = state;
    pp_stream_destroy(self->stream);
    pp_plan_destroy(self->plan);
    free(self->in_channels);
    free(self->out_channels);
    free(self);
}

/* The text that recipe:NAME stands for. Any other chain is its own text. */
static const char *text_of(const char *chain) {
    static const char prefix[] = "recipe:";
    if (strncmp(chain, prefix, strlen(prefix)) != 0) return chain;
    for (const recipe *entry = recipe_table; entry->name; entry++)
        if (!strcmp(entry->name, chain + strlen(prefix))) return entry->text;
    fail("there is no %s", chain);
}

contender ours_create(const job *j, pp_isa isa) {
    char chain[JOB_TEXT];
    job_chain(j, chain);
    pp_input input = {
        .dtype = j->dtype, .rank = j->rank, .rate = j->rate, .pulse = (int64_t)job_pulse(j)};
    for (int a = 0; a < j->rank; a++)
        input.shape[a] = (int64_t)j->axes[a + 1].size;

    ours *self = allocate(sizeof *self);
    pp_error error;
    if (pp_plan_parse(text_of(chain), &input, &(pp_options){.isa = isa}, &self->plan, &error) !=
        PP_OK)
        fail("pulsepool refuses %s: %s", j->name, error.message);
    require(pp_stream_create(self->plan, &self->stream));
    self->pulse = job_pulse(j);
    self->room = job_room(j);
    self->channels = job_channels(j);
    self->cell_bytes = pp_dtype_bytes(j->dtype);
    self->in_channels = allocate(self->channels * sizeof *self->in_channels);
    self->out_channels = allocate(self->channels * sizeof *self->out_channels);
    self->input = (pp_in_buffer){.layout = PP_PLANAR, .data = self->in_channels};
    self->output = (pp_out_buffer){.layout = PP_PLANAR, .data = self->out_channels};

    contender made = {self, j->planar ? push_planar : push_dense, destroy, job_planes(j), ""};
    append(made.method, sizeof made.method, "%s", pp_isa_name(pp_plan_describe(self->plan)->isa));
    return made;
}

void ours_reset(const contender *made) {
    require(pp_stream_reset(((const ours *)made->state)->stream));
}
