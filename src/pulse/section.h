/** A section: consecutive steps on large frames, which run together a band of rows at a time. What
 *  lies between them is then a few rows, and stays in the cache.
 *
 *      stripe 0   band ─► map ─► follower ─► window of rows ─► join ─► ...
 *                 band
 *      stripe 1   band        another worker's
 *                 band
 *
 *  A row is one position on the frame's first axis. Most steps treat each row by itself. Those are
 *  lowered for a frame of one band, and have a history for each band. A window of rows is lowered
 *  for the whole frame, and has no history to divide.
 *
 *  A stripe works out every row that its windows read, so stripes overlap, and share nothing that
 *  they write. A wire of a section carries one frame in a cycle at most. */
#ifndef PP_PULSE_SECTION_H
#define PP_PULSE_SECTION_H

#include "core/compiler.h"
#include "pulse/plan.h"

enum { PP_MOST_MEMBERS = 32, PP_NO_MEMBER = -1 };

typedef struct pp_member_input {
    int member; /**< PP_NO_MEMBER for a whole frame from outside */
    size_t rows, row_bytes;
} pp_member_input;

/** One step of a section. */
typedef struct pp_member {
    const pp_step *step;
    const pp_window *window; /**< over its input's rows; NULL if it takes each by itself */
    size_t rows, row_bytes, band_rows;
    pp_member_input inputs[2];
    unsigned input_count;       /**< those that bring rows */
    int partner;                /**< the member whose count of frames it follows, if any */
    uint32_t readers;           /**< a bit for each member that reads its rows */
    bool is_paced;              /**< no member feeds it, so it gives one band in each round */
    bool leaves;                /**< its whole frame is wanted outside */
    bool keeps_rows;            /**< some of its rows are still wanted when it gives the next */
    size_t buffer, buffer_rows; /**< an offset in a worker's scratch, if it has readers */
} pp_member;

/** A member's part in one stripe. */
typedef struct pp_stripe_rows {
    size_t first, end;
    size_t own_first, own_end; /**< those that this stripe gives to the outside */
    size_t first_history;      /**< which of the step's histories its first band has */
} pp_stripe_rows;

/** How far a member has come in a stripe. */
typedef struct pp_row_cursor {
    size_t next;
    const char *rows; /**< where the rows that are still wanted lie, from row `first_held` on */
    size_t first_held;
    char *history; /**< of the next band */
} pp_row_cursor;

typedef struct pp_section {
    pp_step step;
    int member_count, stripe_count;
    pp_member *members;
    pp_stripe_rows *stripes;      /**< each stripe's, for each member */
    size_t drained;               /**< an offset in the scratch, of a count for each member */
    size_t workers, worker_bytes; /**< the offset of the first stripe's scratch, and its size */
    size_t pulses, cursors, step_scratch; /**< offsets in that */
} pp_section;

pp_process pp_section_process;

/* The order of the work. The planner rehearses it to size the buffers. */

/** The first row of its input that a member's row `row` reads. */
static inline size_t pp_first_row_read(const pp_member *member, size_t row) {
    const pp_window *window = member->window;
    return window ? (size_t)pp_max((int64_t)row * window->stride - window->before, 0) : row;
}

/** Where the input ends that a member's rows before `end` read. */
static inline size_t pp_end_of_rows_read(const pp_member *member, size_t end) {
    const pp_window *window = member->window;
    if (!window) return end;
    return pp_at_most(member->inputs[0].rows,
                      (int64_t)(end - 1) * window->stride - window->before + window->span);
}

/** The rows of member `index`'s next band, if its inputs have them; otherwise 0. */
PP_HOT size_t pp_rows_ready(const pp_section *section, const pp_stripe_rows *stripe,
                            const pp_row_cursor *cursors, int index) {
    const pp_member *member = &section->members[index];
    const size_t rows = pp_min_size(member->band_rows, stripe[index].end - cursors[index].next);
    const int partner = member->partner;
    if (rows == 0 || (partner != PP_NO_MEMBER && cursors[partner].next == stripe[partner].first))
        return 0;
    const size_t end = pp_end_of_rows_read(member, cursors[index].next + rows);
    for (unsigned i = 0; i < member->input_count; i++) {
        const int input = member->inputs[i].member;
        if (input != PP_NO_MEMBER && cursors[input].next < end) return 0;
    }
    return rows;
}

/** The first of member `index`'s rows so far that a reader still wants; its next row if none. */
PP_HOT size_t pp_first_row_wanted(const pp_section *section, const pp_stripe_rows *stripe,
                                  const pp_row_cursor *cursors, int index) {
    size_t first = cursors[index].next;
    uint32_t readers = section->members[index].readers >> index;
    for (int reader = index; readers; readers >>= 1, reader++) {
        if (readers & 1 && cursors[reader].next < stripe[reader].end)
            first = pp_min_size(first,
                                pp_first_row_read(&section->members[reader], cursors[reader].next));
    }
    return first;
}

typedef void pp_band_visitor(void *context, int index, size_t rows);

/** Visits each band of a stripe, in rounds down the members. `cursors` start at the first rows. */
PP_HOT void pp_each_band(const pp_section *section, const pp_stripe_rows *stripe,
                         pp_row_cursor *cursors, pp_band_visitor *visit, void *context) {
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int index = 0; index < section->member_count; index++) {
            for (size_t rows; (rows = pp_rows_ready(section, stripe, cursors, index)) > 0;) {
                visit(context, index, rows);
                cursors[index].next += rows;
                has_moved = true;
                if (section->members[index].is_paced) break;
            }
        }
    }
}

#endif
