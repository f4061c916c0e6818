#include "outputs.h"

#include "chain_text.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char *values_path(const options *given) {
    return given->output ? given->output : "-";
}

/* --format and --encoding apply to the values only, not to the indices. */
static writer_options indices_options(const options *given) {
    return (writer_options){.axis = given->writing.axis};
}

static bool check_spares(const char *output, const char *other, const char *role, failure *why) {
    return !other || !sink_would_overwrite(output, other, STDIN_FILENO) ||
           refuse(why,
                  "the output '%s' is also the %s, which it would destroy; choose another name",
                  output, role);
}

static bool check_name(const char *path, const writer_options *writing, const char *chain,
                       const char *input, failure *why) {
    return check_spares(path, input, "input", why) &&
           check_spares(path, chain_file(chain), "chain's file", why) &&
           writer_check_name(path, writing, why);
}

bool outputs_check_names(const options *given, const char *chain, const char *input, failure *why) {
    const char *values = values_path(given), *indices = given->indices;
    if (!check_name(values, &given->writing, chain, input, why)) return false;
    if (!indices) return true;
    if (strcmp(indices, values) == 0 || sink_would_overwrite(indices, values, STDOUT_FILENO))
        return refuse(why, "'--indices %s' is where the values go too; give each its own file",
                      indices);
    writer_options writing = indices_options(given);
    return check_name(indices, &writing, chain, input, why);
}

static bool open_writers(outputs *out, const engine *work, failure *why) {
    const options *given = work->given;
    stream_format indices = engine_indices_format(work);
    writer_options writing = indices_options(given);
    if (!given->indices && pp_plan_describe(work->plans[0])->has_indices)
        notify("the chain's indices are not written; --indices FILE keeps them");
    out->count = given->indices ? 2 : 1;
    return writer_open(&out->writers[0], values_path(given), &work->output, &given->writing, why) &&
           (!given->indices ||
            writer_open(&out->writers[1], given->indices, &indices, &writing, why));
}

bool outputs_open(outputs *out, const engine *work, failure *why) {
    const options *given = work->given;
    *out = (outputs){0};
    if (!given->view) return open_writers(out, work, why);
    bool only_views = !given->output && !given->indices && isatty(STDOUT_FILENO);
    if (!only_views && !open_writers(out, work, why)) return false;
    if (outputs_use_terminal(out))
        return refuse(why,
                      "'--view' takes the terminal, so send the results elsewhere with -o FILE");
    out->screen = view_create(&work->output, why);
    return out->screen != NULL;
}

/* A closed pipe normally ends the program quietly. If the other output is a file, that file is lost
 * with it, so this turns the quiet failure into an error. */
static bool fail_writing(outputs *out, int failed) {
    const sink *closed = &out->writers[failed].sink, *other = &out->writers[1 - failed].sink;
    if (closed->why->kind != FAILURE_QUIET || !other->seekable) return false;
    *closed->why = (failure){0};
    return fail(closed->why, "%s was closed early, so %s is not written", closed->name,
                other->name);
}

bool outputs_write(outputs *out, const frame_block *values, const frame_block *indices) {
    if (out->screen) view_add(out->screen, values);
    for (int i = 0; i < out->count; i++)
        if (!writer_write(&out->writers[i], i == 0 ? values : indices)) return fail_writing(out, i);
    return true;
}

void outputs_skip_to(outputs *out, int64_t frame) {
    for (int i = 0; i < out->count; i++)
        out->writers[i].frames_skipped = frame - out->writers[i].frames_written;
}

bool outputs_write_rest(outputs *out, engine *work, bool ended_early, failure *why) {
    /* `same` padding was computed from the promised length, so a shorter stream is not flushed. */
    if (pp_plan_describe(work->plans[0])->needs_length && ended_early) return true;
    do {
        if (!engine_flush(work, why) || !outputs_write(out, &work->values, &work->indices))
            return false;
    } while (work->values.frames > 0);
    return true;
}

bool outputs_use_terminal(const outputs *out) {
    for (int i = 0; i < out->count; i++)
        if (isatty(fileno(out->writers[i].sink.file))) return true;
    return false;
}

void outputs_end_view(outputs *out, bool keeps_picture) {
    view_destroy(out->screen, keeps_picture);
    out->screen = NULL;
}

static bool finish_all(outputs *out) {
    for (int i = 0; i < out->count; i++)
        if (!writer_finish(&out->writers[i])) return fail_writing(out, i);
    return true;
}

bool outputs_publish(outputs *out) {
    if (!finish_all(out)) return false;
    for (int i = 0; i < out->count; i++)
        if (!sink_publish(&out->writers[i].sink)) return false;
    return true;
}

bool outputs_publish_partial(outputs *out, bool marked, failure *cause) {
    if (!finish_all(out)) return false;
    /* If either file would replace an old one, both get .partial names. Otherwise new values could
     * end up beside an earlier run's indices, or the reverse. */
    for (int i = 0; i < out->count; i++)
        marked |= out->writers[i].sink.replaces;
    for (int i = 0; i < out->count; i++) {
        sink *file = &out->writers[i].sink;
        if (!sink_publish_partial(file, marked)) return false;
        if (!file->seekable) continue;
        failure_append(cause, "\nThe results so far (%" PRId64 " frames) are in '%s'",
                       out->writers[i].frames_written, file->target);
        failure_append(cause, file->replaces ? "; %s is as it was." : ".", file->name);
    }
    return true;
}

void outputs_close(outputs *out) {
    outputs_end_view(out, false);
    for (int i = 0; i < out->count; i++)
        writer_close(&out->writers[i]);
}
