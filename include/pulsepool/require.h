/** Stages that say what a stream is. They pass its frames on, and cost nothing when it runs. */
#ifndef PULSEPOOL_REQUIRE_H
#define PULSEPOOL_REQUIRE_H

#include "pulsepool/builder.h"

typedef enum pp_video_range { PP_RANGE_ANY = 0, PP_RANGE_LIMITED, PP_RANGE_FULL } pp_video_range;
typedef enum pp_track { PP_TRACK_ANY = 0, PP_TRACK_AUDIO, PP_TRACK_VIDEO } pp_track;

/** What a chain needs of a stream. A field that is 0 or "" asks for nothing. */
typedef struct pp_requirement {
    double rate; /**< frames a second, to 2 parts in a million, so 29.97 takes 30000/1001 */
    pp_dtype dtype;
    int64_t least_channels, most_channels; /**< cells of the last axis; a scalar frame has 1 */
    /* The library cannot check the rest, which tell a host how to read a file. They can be asked
     * only of the chain's input. */
    char plane[8]; /**< of a video: "y", "u", "v" or "a" */
    pp_video_range range;
    pp_track track;
    uint64_t reserved[4];
} pp_requirement;

/** Fails the builder unless `source` meets the requirement. */
PP_API const pp_wire *pp_add_require(pp_builder *builder, const pp_wire *source,
                                     const pp_requirement *requirement);

/** Names the cells of the last axis, as pp_facts.labels then shows. `count` is how many that axis
 *  has, or 1 for a scalar frame. */
PP_API const pp_wire *pp_add_label(pp_builder *builder, const pp_wire *source,
                                   const char *const *names, size_t count);

/** What chain text asks of its input, for a host that must know before it opens a file: all that
 *  the `require` stages at the head of statements that read `in` say. It checks only those stages.
 *  [any thread; not real-time] */
PP_API pp_status pp_chain_requirement(const char *chain, pp_requirement *requirement,
                                      pp_error *error);

#endif
