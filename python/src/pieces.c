#include "pieces.h"

#include <time.h>

/* A frame may cost a nanosecond or a second, so pieces start small and follow the clock. They stay
 * bounded, as a chain can turn costly at any frame: after a `skip`, or when a window has filled. */
enum { FIRST_PIECE_BYTES = 16 << 10, MOST_PIECE_BYTES = 256 << 10, MOST_LARGE_FRAMES = 16 };
static const double piece_seconds = 0.01;
/* Taking the GIL from a busy thread costs 5 ms, so it is done seldom. */
static const double seconds_between_checks = 0.1;

static size_t at_most(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t at_least(size_t a, size_t b) {
    return a > b ? a : b;
}

static double seconds_now(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void advance_outputs(call *rest) {
    for (int i = 0; i < rest->out_count; i++) {
        pp_out_port *out = &rest->out[i];
        out->buffer.data =
            (char *)out->buffer.data + (ptrdiff_t)out->produced * out->buffer.strides[0];
        out->room -= out->produced;
    }
}

static pp_status push_piece(held_stream *held, call *rest, size_t piece, bool *is_done) {
    const size_t frames = at_most(piece, rest->frames);
    const pp_status status = pp_stream_push_ports(held->stream, rest->in, rest->in_count, frames,
                                                  rest->out, rest->out_count);
    if (status != PP_OK) return status;
    held->arrived += (int64_t)frames;
    rest->frames -= frames;
    *is_done = rest->frames == 0;
    if (*is_done) return PP_OK;
    for (int i = 0; i < rest->in_count; i++) {
        pp_in_buffer *in = &rest->in[i];
        in->data = (const char *)in->data + (ptrdiff_t)frames * in->strides[0];
    }
    advance_outputs(rest);
    return PP_OK;
}

static pp_status flush_piece(held_stream *held, call *rest, size_t piece, bool *is_done) {
    size_t rooms[MOST_OUTPUTS];
    const int count = rest->out_count;
    for (int i = 0; i < count; i++) {
        rooms[i] = rest->out[i].room;
        rest->out[i].room = at_most(rooms[i], piece);
    }
    const pp_status status = pp_stream_flush_ports(held->stream, rest->out, count);
    *is_done = true;
    for (int i = 0; i < count; i++) {
        rest->out[i].room = rooms[i];
        *is_done &= rest->out[i].produced == rooms[i];
    }
    advance_outputs(rest);
    return status;
}

/* Pieces are counted in input frames, or for a flush in output frames. */
static size_t widest_frame_bytes(const held_stream *held, const call *buffers) {
    const array_form *forms = buffers->in_count ? held->inputs : held->outputs;
    size_t bytes = 1;
    for (int i = 0; i < (buffers->in_count ? buffers->in_count : buffers->out_count); i++)
        bytes = at_least(bytes, forms[i].facts.frame_bytes);
    return bytes;
}

/* The library may refuse such a push, and must see it whole to do so before it changes anything. */
static bool exceeds_length(const held_stream *held, size_t frames) {
    const pp_facts *input = &held->info->input;
    return input->has_length && held->arrived <= input->length &&
           frames > (uint64_t)(input->length - held->arrived);
}

bool run_in_pieces(PyObject *module, held_stream *held, call *buffers) {
    pp_status (*const run_piece)(held_stream *, call *, size_t, bool *) =
        buffers->in_count ? push_piece : flush_piece;
    const size_t frame_bytes = widest_frame_bytes(held, buffers);
    size_t piece = exceeds_length(held, buffers->frames)
                       ? buffers->frames
                       : at_least(FIRST_PIECE_BYTES / frame_bytes, 1);
    /* The first piece is not timed, so that a short push never reads the clock. */
    double started = 0, checked = 0;
    bool is_done = false;
    pp_status status;
    PyThreadState *thread = PyEval_SaveThread();
    while ((status = run_piece(held, buffers, piece, &is_done)) == PP_OK && !is_done) {
        const double now = seconds_now();
        if (started == 0) started = checked = now;
        const size_t most = at_least(MOST_PIECE_BYTES / frame_bytes, MOST_LARGE_FRAMES);
        piece = now - started < piece_seconds ? at_most(2 * piece, most) : (piece + 1) / 2;
        started = now;
        /* The clock may be set back. */
        if (now >= checked && now - checked < seconds_between_checks) continue;
        PyEval_RestoreThread(thread);
        if (PyErr_CheckSignals() < 0) {
            held->is_interrupted = true;
            return false;
        }
        thread = PyEval_SaveThread();
        started = checked = seconds_now();
    }
    PyEval_RestoreThread(thread);
    if (status != PP_OK) raise_status(module, status, pp_status_message(status));
    return status == PP_OK;
}
