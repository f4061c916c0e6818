/** What the functions that add stages share: memory, failure, and the life of a new stage. */
#ifndef PP_PULSE_BUILDER_H
#define PP_PULSE_BUILDER_H

#include "core/compiler.h"
#include "core/config.h"
#include "pulse/plan.h"

/** Aligned for anything in a plan. MSVC has no max_align_t. */
typedef union pp_any_field {
    long double number;
    int64_t count;
    void *pointer;
} pp_any_field;

/** The builder's memory becomes the plan's. */
struct pp_builder {
    pp_plan plan;
    pp_input input;
    pp_options options;
    pp_wire *last;
    pp_operand *last_param;
    int stage_count;

    void *(*allocate)(pp_builder *builder, size_t bytes); /**< zeroed; NULL if there is none */
    char *arena;
    size_t arena_bytes;

    pp_error error;
};

/** Sets up a zeroed builder that can already allocate, and reports as pp_builder_create does. */
pp_status pp_builder_start(pp_builder *builder, const pp_input *input, const pp_options *options,
                           pp_builder **started, pp_error *error);

/** Fills in an error that no builder is there to keep. */
pp_status pp_refuse(pp_error *error, pp_status status, const char *message);

/** Records the failure unless there was an earlier one. Returns NULL, for the caller to return. */
#if PP_WITH_MESSAGES
#define pp_builder_fail pp_builder_explain
#else
#define pp_builder_fail(builder, status, argument, ...)                                            \
    (0 ? pp_builder_explain(builder, status, argument, __VA_ARGS__)                                \
       : pp_builder_record(builder, status, argument))
#endif
void *pp_builder_explain(pp_builder *builder, pp_status status, const char *argument,
                         const char *format, ...) PP_PRINTF(4, 5);
void *pp_builder_record(pp_builder *builder, pp_status status, const char *argument);

/** Zeroed memory that lives as long as the plan; NULL after failing the builder. */
void *pp_builder_allocate(pp_builder *builder, size_t bytes);

/** Frames of `wire` that a buffer should hold: a pulse's worth, within `most_bytes` if it can. */
int64_t pp_builder_block(const pp_builder *builder, const pp_wire *wire, int64_t frame_bytes,
                         int64_t most_bytes);

/** The size of the buffers between stages: several fit in the first-level cache together. */
enum { PP_BLOCK_BYTES = 8192 };

/* The checks below say false after failing the builder. */

/** Opens each stage's pp_add_ function: checks the builder and `source`, and counts the stage. */
bool pp_builder_admit(pp_builder *builder, const pp_wire *source);

/** That `wire` is this builder's, and may feed a stage or be its operand. */
bool pp_builder_check_wire(pp_builder *builder, const pp_wire *wire, const char *argument);

bool pp_builder_check_float(pp_builder *builder, const pp_wire *source, const char *stage);
bool pp_builder_check_frames(pp_builder *builder, int64_t frames, const char *argument);
bool pp_builder_check_dtype(pp_builder *builder, pp_dtype dtype, const char *argument);

/** That a public struct is there, and leaves its reserved words at zero. */
#define pp_builder_check_struct(builder, pointer)                                                  \
    pp_builder_check_reserved(builder, (pointer) ? (pointer)->reserved : NULL,                     \
                              sizeof(pointer)->reserved / sizeof(uint64_t))
bool pp_builder_check_reserved(pp_builder *builder, const uint64_t *reserved, size_t count);

/** A zeroed stage of `bytes`, whose facts and timing start as those of `source`.
 *  NULL if `source` is, or after failing the builder. */
void *pp_stage_open(pp_builder *builder, size_t bytes, const pp_stage_ops *ops,
                    const pp_wire *source, const char *kind, const char *op);

/** Completes the stage's facts from its shape, type and timing, and adds it to the chain. */
const pp_wire *pp_stage_close(pp_builder *builder, pp_wire *stage);

#endif
