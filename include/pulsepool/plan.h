/** A plan: a chain fitted to its input and lowered to the stages that run.
 *  It never changes, so any number of streams and threads may share it. */
#ifndef PULSEPOOL_PLAN_H
#define PULSEPOOL_PLAN_H

#include "pulsepool/error.h"

typedef struct pp_plan pp_plan;

/** The stream that a plan is made for. */
typedef struct pp_input {
    pp_dtype dtype;
    int rank;                   /**< axes of a frame, 0 to PP_MAX_RANK; time is not one of them */
    int64_t shape[PP_MAX_RANK]; /**< {2} for stereo, {1080, 1920, 3} for video */
    double rate;                /**< frames a second; 0 if unknown. Durations need it. */
    int64_t rate_divisor;       /**< for an exact fraction, as 30000 over 1001; 0 means 1 */
    int64_t pulse;              /**< frames in a usual push. It only sizes scratch; 0 means 1024. */
    bool has_length;            /**< whether `length` is known */
    /** Frames in the whole stream. Some `same` padding needs it exactly. A median or quantile of
     *  all of time needs only that the stream is no longer. */
    int64_t length;
    uint64_t reserved[4];
} pp_input;

enum { PP_MAX_WORKERS = 256 };

/** How a plan runs. NULL in its place means all zeros. */
typedef struct pp_options {
    /** After t input frames, exactly floor(t / stride) have come out: `delay` frames of zeros,
     *  then the results. Otherwise each result leaves as soon as its last input arrives. */
    bool clocked;
    pp_isa isa;               /**< the widest instruction set to use */
    uint64_t max_state_bytes; /**< refuse a plan whose streams need more; 0 means 4 GiB */
    /** The most threads that a stream may share a large frame among, up to PP_MAX_WORKERS; 0 means
     *  1. Each has scratch in `state_bytes`. pp_stream_lend_threads brings the threads. */
    int64_t workers;
    /** If not 0, the caller can feed the input more than once, as pp_stream_rewind describes. A
     *  chain such as `peak = max k=all; div peak` needs that, and is otherwise refused. */
    int64_t can_rewind;
    uint64_t reserved[4];
} pp_options;

/** What is known about the frames at one point of a chain. */
typedef struct pp_facts {
    pp_dtype dtype;
    int rank;
    int64_t shape[PP_MAX_RANK];
    int64_t frame_cells;
    size_t frame_bytes;
    double rate;                        /**< frames a second here; 0 if unknown */
    int64_t stride;                     /**< input frames per frame here */
    int64_t frame_strides[PP_MAX_RANK]; /**< likewise, the product of the strides on each axis */
    int64_t lookahead; /**< past the start, frame j waits for input j * stride + lookahead */
    bool only_at_end;  /**< the frames wait for the flush, and `lookahead` means nothing */
    bool has_length;
    int64_t length; /**< frames in all, if the input's length was given */
    union {
        /** A name for each cell of the last axis, or one for a scalar frame; NULL if no `label`
         *  stage gave them. They live as long as the plan. */
        const char *const *labels;
        uint64_t labels_width; /**< keeps the struct's size where pointers have 32 bits */
    };
    uint64_t reserved[3];
} pp_facts;

typedef struct pp_plan_info {
    pp_facts input;
    pp_facts output; /**< in a clocked plan, its length includes the delay */
    int64_t delay; /**< output frames of zeros first, if `clocked`; an eager plan reports it too */
    size_t state_bytes; /**< memory for one stream, at any alignment */
    size_t plan_bytes;  /**< memory with which pp_builder_init could make this plan */
    pp_isa isa;         /**< the instruction set in use */
    bool clocked;
    bool has_indices;  /**< there is a second output: an i64 per cell of the first */
    bool needs_length; /**< padding was derived from the input's length, which streams must have */
    int stage_count;
    int param_count;
    /** The two parts of `state_bytes`: what a stream carries from one call to the next, and the
     *  working memory and buffers that its steps share. */
    uint64_t history_bytes, scratch_bytes;
    int64_t workers; /**< the threads that it has work for: 1 unless its frames are large */
    int32_t input_count, output_count; /**< its ports, the main ones included: see ports.h */
    int64_t passes; /**< how many times it reads its input: 1 without the option `can_rewind` */
    uint64_t reserved[1];
} pp_plan_info;

/** One stage of the graph that runs. Numbers that do not apply to its kind are 0; text is static.
 *  This is for people to read: a later release may lower a chain to other stages and methods. */
typedef struct pp_stage_info {
    /** "PulsePad", "Delay", "Pool", "Map", "Join", "Param", "Follow", "Fir", "Stft", "Input"... */
    const char *kind;
    const char *op; /**< "max", "sqrt", "mul", "reflect"...; "" if the kind says it all */
    /** How a Pool computes: "doubling", "van Herk", "pairwise"... A Delay that a Pool has absorbed
     *  names that Pool's method, and a Map, Stft or Mel may be "fused". Otherwise "". */
    const char *method;
    int input_count;
    int inputs[2];                    /**< the stages that feed it; -1 is the plan's input */
    int axis;                         /**< Pool: 0 is time */
    int64_t kernel, stride, dilation; /**< Pool, Stft; a kernel of PP_ALL is all of time */
    int64_t before, after; /**< Pool on a frame axis, PulsePad, Pad; Skip, Slice: `before` */
    int64_t delay;         /**< Delay: the most frames that it holds back to align them */
    int64_t overlap;       /**< Delay: frames that one window shares with the next: span - stride */
    size_t state_bytes;    /**< its history */
    pp_facts output;
    /** Its working memory and its output's buffer. Other stages use the same bytes in turn. */
    uint64_t scratch_bytes;
    /** The stage whose step does this one's work: itself, or a later one that has absorbed it. */
    int64_t runs_in;
    int64_t empty_bands; /**< Mel: bands so narrow that no bin falls in them, which are always 0 */
    int64_t
        band_rows; /**< of the frame's first axis that it works on at once; 0 for whole frames */
    /** A median or quantile over several axes is one Pool, and the fields above describe the first
     *  of them. This is then its taps on all of them, apart from a k=all in time. */
    int64_t taps;
    uint64_t reserved[1];
} pp_stage_info;

/** Frees a plan, which must outlive its streams. Does nothing for NULL, or for a plan in the
 *  caller's memory. */
PP_API void pp_plan_destroy(pp_plan *plan);

/* The rest are real-time and may be called from any thread. Pointers live as long as the plan. */

/** NULL only if `plan` is. */
PP_API const pp_plan_info *pp_plan_describe(const pp_plan *plan);

/** Describes stage `index`, from 0 to stage_count - 1. A stage comes after those that feed it. */
PP_API pp_status pp_plan_stage(const pp_plan *plan, int index, pp_stage_info *stage);

/** Room, in output frames, that is enough for any push of up to `frames` frames. */
PP_API int64_t pp_plan_push_room(const pp_plan *plan, size_t frames);

/** Room, in output frames, that is enough for a whole flush at any point. */
PP_API int64_t pp_plan_flush_room(const pp_plan *plan);

/** The index of a `param`, for pp_stream_set; -1 if the chain declares none of that name. */
PP_API int pp_plan_find_param(const pp_plan *plan, const char *name);

/** The name of param `index`, and through `value` (which may be NULL) the number that it starts
 *  with. NULL if `index` is not from 0 to param_count - 1. */
PP_API const char *pp_plan_param(const pp_plan *plan, int index, double *value);

typedef struct pp_param_info {
    const char *name;
    double initial;   /**< the value that a stream starts with */
    bool is_duration; /**< it holds seconds, as `param attack=5ms` does */
    uint64_t reserved[6];
} pp_param_info;

/** All that is known of param `index`, for a host that lists them. */
PP_API pp_status pp_plan_describe_param(const pp_plan *plan, int index, pp_param_info *param);

#endif
