/* Prints a hash of the output of many chains, for every type and instruction set, so that machines
 * and builds can be compared. What a build leaves out gets no line. Which instruction sets a
 * machine has does not show, unless they disagree. */
#include <pulsepool/pulsepool.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_FRAMES = 600, MOST_CELLS = 32768, PULSE = 37 };

static const int64_t frame_cells[] = {1, 2, 3, 16, 260};

static const char *const chains[] = {
    "max k=5 pad=causal",
    "min k=70 d=2",
    "sum k=8",
    "avg k=100 pad=50",
    "avg k=256 s=64 ceil",
    "max k=32 s=32 indices",
    "avg k=3,3 s=2,2 pad=1,1",
    "max k=3,41 pad=same",
    "sum k=2,all s=2",
    "avg k=all pad=causal",
    "cast to=f32 | lp k=48 s=5 | smooth up=0.5 down=0.01",
    "cast to=f32 | lp k=all pad=causal",
    "median k=5 pad=causal",
    "quantile q=0.9 k=40 pad=same",
    "median k=3,3 pad=same",
    "cast to=f32 | std k=31 pad=causal",
    "cast to=f32 | var k=20,3 pad=same skipnan",
    "cast to=f32 | rms k=9 pad=causal skipnan min_count=3",
    "cast to=f16 | std k=5 | max k=4 skipnan",
    "cast to=f32 | max k=all pad=causal skipnan min_count=2",
    "max k=9 pad=same | absdiff in | clamp max=20",
    "gt 20 | hold for=3 | where in | debounce for=2 | maximum in",
    "cast to=f32 | lp k=2 | smooth up=0.5 down=1e-5 init=first | pow p=0.25 | exp",
    "cast to=f32 | stft n=112 hop=7 | mel bands=12 | db",
    "cast to=f32 | stft n=101 hop=37 power=1",
};

static union {
    uint8_t u8[MOST_CELLS];
    uint16_t u16[MOST_CELLS];
    uint32_t u32[MOST_CELLS];
    uint64_t u64[MOST_CELLS];
    float f32[MOST_CELLS];
    double f64[MOST_CELLS];
} in, out;

static void fill_input(pp_dtype dtype) {
    uint32_t bits = 1;
    for (size_t i = 0; i < MOST_CELLS; i++) {
        bits = bits * 1664525U + 1013904223U;
        if (dtype == PP_F16) {
            in.u16[i] = (uint16_t)((bits >> 16) & 0xBFFFU); /* below 2 in magnitude */
        } else if (dtype == PP_F32) {
            in.f32[i] = (float)(bits / 3e7 - 50);
        } else if (dtype == PP_F64) {
            in.f64[i] = bits / 3e7 - 50;
        } else {
            switch (pp_dtype_bytes(dtype)) {
            case 1: in.u8[i] = (uint8_t)(bits >> 24); break;
            case 2: in.u16[i] = (uint16_t)(bits >> 16); break;
            case 4: in.u32[i] = bits; break;
            default: in.u64[i] = bits;
            }
        }
    }
}

static void require(pp_status status, const char *chain) {
    if (status == PP_OK) return;
    fprintf(stderr, "%s: %s\n", chain, pp_status_message(status));
    exit(EXIT_FAILURE);
}

/* 0 if this build leaves out something that the chain needs. */
static uint64_t hash_of(const char *chain, const pp_input *input, pp_isa isa) {
    const pp_options options = {.isa = isa};
    pp_plan *plan;
    pp_stream *stream;
    const pp_status planned = pp_plan_parse(chain, input, &options, &plan, NULL);
    if (planned == PP_ERROR_UNSUPPORTED) return 0;
    require(planned, chain);
    require(pp_stream_create(plan, &stream), chain);

    const pp_plan_info *info = pp_plan_describe(plan);
    const size_t room = MOST_CELLS / (size_t)info->input.frame_cells;
    size_t left = room < MOST_FRAMES ? room : MOST_FRAMES, frames, produced;
    const char *next = (const char *)&in;
    uint64_t hash = 1;
    do {
        frames = left < PULSE ? left : PULSE;
        require(frames ? pp_stream_push(stream, next, frames, &out, room, &produced)
                       : pp_stream_flush(stream, &out, room, &produced),
                chain);
        for (size_t i = 0; i < produced * info->output.frame_bytes; i++)
            hash = (hash ^ ((const uint8_t *)&out)[i]) * UINT64_C(1099511628211);
        next += frames * info->input.frame_bytes;
        left -= frames;
    } while (frames);
    pp_stream_destroy(stream);
    pp_plan_destroy(plan);
    return hash;
}

static void print_hash(const char *chain, pp_dtype dtype, int64_t cells) {
    const pp_input input = {
        .dtype = dtype, .rank = 1, .shape = {cells}, .rate = 8000, .pulse = PULSE};
    const uint64_t hash = hash_of(chain, &input, PP_ISA_C);
    if (hash == 0) return;
    printf("%016llx %s [%d] %s\n", (unsigned long long)hash, pp_dtype_name(dtype), (int)cells,
           chain);
    for (pp_isa isa = PP_ISA_SSE2; pp_isa_name(isa); isa++)
        if (pp_isa_resolve(isa) == isa && hash_of(chain, &input, isa) != hash)
            printf("  differs on %s\n", pp_isa_name(isa));
}

int main(void) {
    for (pp_dtype dtype = PP_F16; pp_dtype_name(dtype); dtype++) {
        fill_input(dtype);
        for (size_t chain = 0; chain < sizeof chains / sizeof *chains; chain++)
            for (size_t i = 0; i < sizeof frame_cells / sizeof *frame_cells; i++)
                print_hash(chains[chain], dtype, frame_cells[i]);
    }
    return EXIT_SUCCESS;
}
