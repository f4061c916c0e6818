/* Two jobs of an always-on listener, in static memory: it smooths a keyword model's scores, and
 * follows a microphone's envelope. The signals are made up. It prints a hash of every output bit,
 * which is the same on any machine. */
#include "print.h"

#include <pulsepool/pulsepool.h>

enum { KEYWORDS = 4, SCORE_FRAMES = 300, BLOCK = 32, BLOCKS = 250, SAMPLES_PER_LEVEL = 16 };

/* Enough for a host, whose plans have wider pointers and more scratch. The board's build sets less.
 */
#ifndef JOB_BYTES
#define JOB_BYTES 65536
#endif

typedef struct job {
    char plan_memory[JOB_BYTES], stream_memory[JOB_BYTES];
    pp_builder *builder;
    pp_stream *stream;
    uint32_t hash;
} job;

static job keywords, envelope;

static void require(pp_status status) {
    if (status == PP_OK) return;
    print(STDERR_FILENO, pp_status_message(status));
    print(STDERR_FILENO, "\n");
    _exit(1);
}

static const pp_wire *begin(job *work, const pp_input *input) {
    require(pp_builder_init(work->plan_memory, sizeof work->plan_memory, input, NULL,
                            &work->builder, NULL));
    return pp_builder_input(work->builder);
}

static void finish(job *work, const pp_wire *output) {
    pp_plan *plan;
    require(pp_builder_finish(work->builder, output, &plan, NULL));
    require(pp_stream_init(plan, work->stream_memory, sizeof work->stream_memory, &work->stream));
    report(STDERR_FILENO, "plan bytes: ", (uint32_t)pp_plan_describe(plan)->plan_bytes);
    report(STDERR_FILENO, "state bytes: ", (uint32_t)pp_plan_describe(plan)->state_bytes);
}

/* avg k=30 pad=causal | max k=100 pad=causal */
static void plan_keywords(void) {
    static const pp_input scores = {.dtype = PP_F32, .rank = 1, .shape = {KEYWORDS}, .pulse = 1};
    static const pp_pool mean = {.op = PP_POOL_AVG, .kernel = {30}, .padding = {PP_PADDING_CAUSAL}};
    static const pp_pool hold = {
        .op = PP_POOL_MAX, .kernel = {100}, .padding = {PP_PADDING_CAUSAL}};
    const pp_wire *wire = begin(&keywords, &scores);
    wire = pp_add_pool(keywords.builder, wire, &mean);
    finish(&keywords, pp_add_pool(keywords.builder, wire, &hold));
}

/* abs | max k=16 s=16 | smooth up=0.5 down=0.01 */
static void plan_envelope(void) {
    static const pp_input sound = {.dtype = PP_F32, .pulse = BLOCK};
    static const pp_pool peak = {
        .op = PP_POOL_MAX, .kernel = {SAMPLES_PER_LEVEL}, .stride = {SAMPLES_PER_LEVEL}};
    const pp_wire *wire = begin(&envelope, &sound);
    wire = pp_add_pool(envelope.builder, pp_add_abs(envelope.builder, wire), &peak);
    finish(&envelope, pp_add_smooth(envelope.builder, wire, 0.5, 0.01, 0));
}

/* From 0 up to 1, in steps that a float holds exactly. */
static float noise(void) {
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) * 0x1p-24F;
}

static void push(job *work, const float *in, size_t frames, float *out, size_t room, size_t cells) {
    size_t produced;
    require(pp_stream_push(work->stream, in, frames, out, room, &produced));
    for (size_t i = 0; i < produced * cells * sizeof *out; i++)
        work->hash = (work->hash ^ ((const uint8_t *)out)[i]) * 16777619U;
}

/* Every score is noise, but keyword 2's rises at frame 100 and falls at frame 140. */
static void listen_for_keywords(void) {
    bool heard = false;
    for (uint32_t frame = 0; frame < SCORE_FRAMES; frame++) {
        float scores[KEYWORDS], held[KEYWORDS];
        for (int word = 0; word < KEYWORDS; word++)
            scores[word] = noise() / 2;
        if (frame >= 100 && frame < 140) scores[2] += 0.5F;
        push(&keywords, scores, 1, held, 1, KEYWORDS);
        if ((held[2] > 0.6F) != heard) {
            heard = !heard;
            report(STDOUT_FILENO, heard ? "keyword heard at frame " : "released at frame ", frame);
        }
    }
    report(STDOUT_FILENO, "keyword hash: ", keywords.hash);
}

/* A burst of noise, then a quiet tail. */
static void follow_envelope(void) {
    for (int block = 0; block < BLOCKS; block++) {
        float samples[BLOCK], levels[BLOCK / SAMPLES_PER_LEVEL];
        for (int i = 0; i < BLOCK; i++)
            samples[i] = (noise() - 0.5F) * (block < 50 ? 2 : 0.125F);
        push(&envelope, samples, BLOCK, levels, BLOCK / SAMPLES_PER_LEVEL, 1);
        if (block % 50 == 49) report(STDOUT_FILENO, "level, in %: ", (uint32_t)(100 * levels[0]));
    }
    report(STDOUT_FILENO, "envelope hash: ", envelope.hash);
}

int main(void) {
    plan_keywords();
    plan_envelope();
    listen_for_keywords();
    follow_envelope();
    return 0;
}
