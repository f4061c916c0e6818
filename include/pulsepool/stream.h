/** A stream: the state of one signal on its way through a plan.
 *
 *  One thread at a time may use a stream. A call marked real-time never allocates, locks or calls
 *  the system. A call that fails changes nothing, and reports 0 frames produced. Buffers are
 *  borrowed until the call returns. */
#ifndef PULSEPOOL_STREAM_H
#define PULSEPOOL_STREAM_H

#include "pulsepool/buffer.h"
#include "pulsepool/plan.h"

typedef struct pp_stream pp_stream;

/** Makes a stream on the heap. `plan` must outlive it. [not real-time] */
PP_API pp_status pp_stream_create(const pp_plan *plan, pp_stream **stream);

/** Makes a stream in `memory`, which has at least the plan's state_bytes, at any alignment.
 *  [real-time, in time bounded by state_bytes] */
PP_API pp_status pp_stream_init(const pp_plan *plan, void *memory, size_t bytes,
                                pp_stream **stream);

/** Frees a stream from pp_stream_create. Does nothing for NULL, or for one from pp_stream_init. */
PP_API void pp_stream_destroy(pp_stream *stream);

/** Feeds `frames` dense frames, any number, and writes every output frame that they complete.
 *  `room` is how many frames `out` can take; with too little, nothing is consumed.
 *  `produced` gets how many were written, and must not be NULL.
 *
 *  `out` may be `in` if the plan is clocked and its frames do not grow; ports.h has the whole rule.
 *  The calls here serve one input and the main output, and skip any other output. [real-time] */
PP_API pp_status pp_stream_push(pp_stream *stream, const void *in, size_t frames, void *out,
                                size_t room, size_t *produced);

/** Ends the input, and writes up to `room` of the frames that remain. Call it again for more,
 *  until it produces none. No room while frames remain is an error. [real-time] */
PP_API pp_status pp_stream_flush(pp_stream *stream, void *out, size_t room, size_t *produced);

/** pp_stream_push for any layout. There is one input. Output 0 takes the values; output 1, which
 *  may be left out, takes the indices of a plan that has them. [real-time] */
PP_API pp_status pp_stream_push_buffers(pp_stream *stream, const pp_in_buffer *inputs,
                                        int input_count, size_t frames,
                                        const pp_out_buffer *outputs, int output_count, size_t room,
                                        size_t *produced);

/** pp_stream_flush for any layout. [real-time] */
PP_API pp_status pp_stream_flush_buffers(pp_stream *stream, const pp_out_buffer *outputs,
                                         int output_count, size_t room, size_t *produced);

/** Exactly how many frames a push of `frames` would produce now; 0 once flushed. [real-time] */
PP_API int64_t pp_stream_push_count(pp_stream *stream, size_t frames);

/** Exactly how many frames flushing would produce from here on, over all its calls. [real-time] */
PP_API int64_t pp_stream_flush_count(pp_stream *stream);

/** Changes a param, from the next input frame on. Once a flush has begun, the change waits for the
 *  reset. NaN is refused. [real-time] */
PP_API pp_status pp_stream_set(pp_stream *stream, int param, double value);

/** The value that a param has for the next input frame: the last one set, or else the plan's.
 *  [real-time] */
PP_API pp_status pp_stream_get(const pp_stream *stream, int param, double *value);

/** Ends one of a plan's `passes`, other than the last, in place of a flush. The caller then feeds
 *  the same input again. Frames come out only in the last pass.
 *  [real-time, in time bounded by state_bytes and the chain's padding] */
PP_API pp_status pp_stream_rewind(pp_stream *stream);

/** Starts a new signal, in its first pass. Params keep their values.
 *  [real-time, in time bounded by state_bytes] */
PP_API pp_status pp_stream_reset(pp_stream *stream);

/** A share of the work on one frame. It never allocates, locks or calls the system. */
typedef void pp_task(void *work, int index);

/** Calls `task(work, i)` once for each i below `count`, on any threads and in any order, and
 *  returns when all have returned. Their writes must be visible by then, as after a join. `count`
 *  is at most the plan's `workers`. */
typedef void pp_parallel_for(void *host, pp_task *task, void *work, int count);

/** Lends the stream the host's threads, or with NULL takes them back. Push and flush then call
 *  `parallel_for(host, ...)`, and are as real-time as that is. The results keep their bits. A reset
 *  keeps the loan, and a copy does not move it. [real-time] */
PP_API pp_status pp_stream_lend_threads(pp_stream *stream, pp_parallel_for *parallel_for,
                                        void *host);

/** Makes `to` carry on exactly as `from` would. Both are streams of one plan.
 *  [real-time, in time bounded by state_bytes] */
PP_API pp_status pp_stream_copy(pp_stream *to, const pp_stream *from);

#endif
