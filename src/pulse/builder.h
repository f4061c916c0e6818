/** What the functions that add stages share: memory, failure, checks, and making a node. */
#ifndef PP_PULSE_BUILDER_H
#define PP_PULSE_BUILDER_H

#include "core/compiler.h"
#include "core/config.h"
#include "core/dtype.h"
#include "pulse/plan.h"

/** Aligned for anything in a plan. MSVC has no max_align_t. */
typedef union pp_any_field {
    double number;
    int64_t count;
    void *pointer;
} pp_any_field;

/** The builder's memory becomes the plan's. */
struct pp_builder {
    pp_plan plan;
    pp_input input;
    pp_options options;
    pp_operand *last_param;
    int stage_count;
    int64_t bands_in_frame; /**< of the node that is being lowered */

    /* Tests set these, to reach code that ordinary chains seldom do. 0 leaves the choice alone. */
    int forced_pool_method;     /**< a row of pool/methods.h, to use wherever it can run */
    int forced_quantile_method; /**< likewise, of pool/quantile/methods.h */
    int forced_band_rows;       /**< the most rows in a band, on frames however small */
    int argmax_place_bits;      /**< fewer than a key has, so that its places run out sooner */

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

/* The checks below say false after failing the builder. */

/** Opens each stage's pp_add_ function: checks the builder and `source`, and counts the stage. */
bool pp_builder_admit(pp_builder *builder, const pp_wire *source);

/** Likewise, for a stage that takes no other types. */
bool pp_builder_admit_f32_or_f64(pp_builder *builder, const pp_wire *source, const char *stage);

/** That `wire` is this builder's, and may feed a stage or be its operand. */
bool pp_builder_check_wire(pp_builder *builder, const pp_wire *wire, const char *argument);

bool pp_builder_check_float(pp_builder *builder, const pp_wire *source, const char *stage);
bool pp_builder_check_f32(pp_builder *builder, const pp_wire *source, const char *stage);
bool pp_builder_check_frames(pp_builder *builder, int64_t frames, const char *argument);
bool pp_builder_check_dtype(pp_builder *builder, pp_dtype dtype, const char *argument);

/** That a public struct is there, and leaves its reserved words at zero. */
#define pp_builder_check_struct(builder, pointer)                                                  \
    pp_builder_check_reserved(builder, (pointer) ? (pointer)->reserved : NULL,                     \
                              sizeof(pointer)->reserved / sizeof(uint64_t))
bool pp_builder_check_reserved(pp_builder *builder, const uint64_t *reserved, size_t count);

/** That a caller's type and shape make a frame, which it then gives to `facts`. */
bool pp_builder_set_frame(pp_builder *builder, pp_facts *facts, pp_dtype dtype, int rank,
                          const int64_t *shape);

/** That `operand` is a stream that can be joined with `source`, but for its shape. */
bool pp_builder_check_join(pp_builder *builder, const pp_node *source, const pp_node *operand);

/** That two frames agree on their first `axes` axes. If `broadcasts`, a size of 1 suits any. */
bool pp_builder_check_shapes(pp_builder *builder, const pp_facts *left, const pp_facts *right,
                             int axes, bool broadcasts);

/** A zeroed node of `bytes` that reads `source`, and shares its facts and timing. It is not in the
 *  graph yet. NULL if `source` is, or after failing the builder. */
void *pp_node_create(pp_builder *builder, size_t bytes, const pp_operation *operation,
                     const pp_node *source);

/** Likewise with facts of its own. The caller changes what differs from the source's, of the type,
 *  shape, frame_strides, length and timing, and then calls pp_node_close. */
void *pp_node_open(pp_builder *builder, size_t bytes, const pp_operation *operation,
                   const pp_node *source, const char *name);

/** Makes an open node pair its frames with those of `operand`, or each with a summary's one. */
void pp_node_join(pp_node *node, const pp_node *operand);

/** Makes `param` the next input of an open node, after any pp_node_join. Its step reads it with
 *  pp_param_at. */
void pp_node_take_param(pp_node *node, const pp_operand *param);

/** Gives an open node the length and the timing of `window` sliding over its source. */
void pp_node_slide(pp_node *node, const pp_window *window);

/** Works out the rest of the facts, checks the limits, and adds the node to the graph. The source's
 *  labels are dropped if the rank or the last axis has changed. */
const pp_node *pp_node_close(pp_builder *builder, pp_node *node);

#endif
