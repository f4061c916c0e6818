/* Pushes noise through one chain, for valgrind to count the instructions in measured_pushes.
 *
 *     pusher ISA DTYPE SHAPE PULSE MODE CHAIN    prints how many pushes were measured
 *     pusher                                     prints the compiler that built it
 *
 * chains.txt describes the arguments. */
#include <pulsepool/pulsepool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The warm-up fills every window in chains.txt. The measured pushes span several of the longest,
 * so that work done once per window is averaged in. */
enum { WARM_UP_PUSHES = 128, MEASURED_PUSHES = 256, MAX_PLANES = 8, CANNOT_RUN_HERE = 77 };

typedef struct job {
    pp_stream *stream;
    pp_in_buffer in;
    pp_out_buffer outs[2];
    int out_count;
    size_t pulse, room;
    bool sets_param;
} job;

static void require(bool holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "pusher: %s\n", otherwise);
    exit(EXIT_FAILURE);
}

static void require_ok(pp_status status) {
    if (status != PP_OK) require(false, pp_status_message(status));
}

/* On a page of its own, as memcpy's path, and so its count, depends on the addresses. */
static void *allocate(size_t bytes) {
    void *memory = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    require(memory != NULL, "out of memory");
    return memory;
}

static void *noise(pp_dtype dtype, size_t cells) {
    require(dtype == PP_F32 || dtype == PP_U8, "DTYPE is f32 or u8");
    void *memory = allocate(cells * pp_dtype_bytes(dtype));
    uint32_t state = 1;
    for (size_t i = 0; i < cells; i++) {
        state = state * 1664525U + 1013904223U;
        if (dtype == PP_U8)
            ((uint8_t *)memory)[i] = (uint8_t)(state >> 24);
        else
            ((float *)memory)[i] = (float)(state >> 8) * 0x1p-23F - 1;
    }
    return memory;
}

/* Fills `planes` with pointers to equal parts of `memory`, one for each channel. */
static void *split(void *memory, const pp_facts *facts, size_t frames, void **planes) {
    const size_t count = facts->rank ? (size_t)facts->shape[facts->rank - 1] : 1;
    require(count <= MAX_PLANES, "too many channels for planar buffers");
    for (size_t i = 0; i < count; i++)
        planes[i] = (char *)memory + i * frames * facts->frame_bytes / count;
    return planes;
}

/* Returns the frames that came out. */
static size_t push(const job *work, int pushes) {
    size_t total = 0, produced;
    const bool simple = work->in.layout == PP_DENSE && work->out_count == 1;
    for (int i = 0; i < pushes; i++) {
        if (work->sets_param) require_ok(pp_stream_set(work->stream, 0, i % 2 ? 0.5 : 0.75));
        require_ok(simple
                       ? pp_stream_push(work->stream, work->in.data, work->pulse,
                                        work->outs[0].data, work->room, &produced)
                       : pp_stream_push_buffers(work->stream, &work->in, 1, work->pulse, work->outs,
                                                work->out_count, work->room, &produced));
        total += produced;
    }
    return total;
}

static size_t measured_pushes(const job *work) {
    return push(work, MEASURED_PUSHES);
}

static pp_input read_input(const char *dtype, char *shape, const char *pulse) {
    pp_input input = {
        .dtype = pp_dtype_from_name(dtype), .rate = 48000, .pulse = strtol(pulse, NULL, 10)};
    for (char *size = strtok(shape, ","); size; size = strtok(NULL, ",")) {
        require(input.rank < PP_MAX_RANK, "SHAPE has too many axes");
        input.shape[input.rank++] = strtol(size, NULL, 10);
    }
    return input;
}

static pp_isa read_isa(const char *name) {
    require(!strcmp(name, "avx2") || !strcmp(name, "c"), "ISA is avx2 or c");
    return strcmp(name, "c") ? PP_ISA_AVX2 : PP_ISA_C;
}

int main(int argc, char **argv) {
    if (argc == 1) {
        puts(BUILT_WITH);
        return pp_isa_resolve(PP_ISA_AVX2) == PP_ISA_AVX2 ? EXIT_SUCCESS : CANNOT_RUN_HERE;
    }
    require(argc == 7, "usage: pusher ISA DTYPE SHAPE PULSE MODE CHAIN");
    const pp_input input = read_input(argv[2], argv[3], argv[4]);
    pp_options options = {.isa = read_isa(argv[1])};
    job work = {.pulse = (size_t)input.pulse};
    bool planar = false;
    for (char *word = strtok(argv[5], ","); word; word = strtok(NULL, ",")) {
        if (!strcmp(word, "clocked"))
            options.clocked = true;
        else if (!strcmp(word, "planar"))
            planar = true;
        else if (!strcmp(word, "set"))
            work.sets_param = true;
        else
            require(!strcmp(word, "-"), "MODE is -, or some of clocked,planar,set");
    }

    pp_plan *plan;
    pp_error error;
    require(pp_plan_parse(argv[6], &input, &options, &plan, &error) == PP_OK, error.message);
    const pp_plan_info *info = pp_plan_describe(plan);
    require(info->isa == options.isa, "the plan has another instruction set");
    require_ok(pp_stream_init(plan, allocate(info->state_bytes), info->state_bytes, &work.stream));

    work.room = (size_t)pp_plan_push_room(plan, work.pulse);
    void *in = noise(input.dtype, work.pulse * (size_t)info->input.frame_cells);
    void *out = allocate(work.room * info->output.frame_bytes);
    void *in_planes[MAX_PLANES], *out_planes[MAX_PLANES];
    work.in.layout = work.outs[0].layout = planar ? PP_PLANAR : PP_DENSE;
    work.in.data = planar ? split(in, &info->input, work.pulse, in_planes) : in;
    work.outs[0].data = planar ? split(out, &info->output, work.room, out_planes) : out;
    work.outs[1].data = allocate(work.room * (size_t)info->output.frame_cells * sizeof(int64_t));
    work.out_count = info->has_indices ? 2 : 1;

    require(info->output.lookahead < WARM_UP_PUSHES * input.pulse, "the warm-up is too short");
    push(&work, WARM_UP_PUSHES);
    /* Through a volatile pointer, so that the function is neither inlined nor renamed. */
    size_t (*volatile measure)(const job *) = measured_pushes;
    require(measure(&work) > 0, "the chain gave no output");
    printf("%d\n", MEASURED_PUSHES);
    return EXIT_SUCCESS;
}
