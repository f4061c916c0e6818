#include "outputs.h"

#include <inttypes.h>
#include <unistd.h>

/* --format and --events are for the main output. --encoding is for every sound file, and the main
 * output refuses it if there is none. */
static writer_options options_for(const options *given, const routes *files, const route *file) {
    const writer_options further = {.is_further = true, .axis = given->writing.axis};
    writer_options own = file == files->outputs ? given->writing : further;
    bool has_audio = writer_is_audio(files->outputs[0].path, &given->writing);
    for (int i = files->first_further_output; i < files->output_count; i++)
        has_audio |= writer_is_audio(files->outputs[i].path, &further);
    const bool is_indices = given->indices && file == &files->outputs[1];
    if (has_audio && !is_indices)
        own.encoding = writer_is_audio(file->path, &own) ? given->writing.encoding : NULL;
    own.table = file->is_named_by_input ? NULL : given->writing.table;
    return own;
}

bool outputs_check_formats(const options *given, const routes *files, failure *why) {
    for (const route *file = files->outputs; file < files->outputs + files->output_count; file++) {
        const writer_options writing = options_for(given, files, file);
        if (!writer_check_name(file->path, &writing, why)) return false;
    }
    return true;
}

static bool open_writer(outputs *out, const chain_plan *plan, int port, failure *why) {
    const planned_output *planned = &plan->outputs[port];
    if (!planned->file) return true;
    const writer_options writing =
        options_for(plan->request.given, plan->request.files, planned->file);
    out->ports[out->count] = port;
    return writer_open(&out->writers[out->count++], planned->file->path, &planned->format, &writing,
                       why);
}

bool outputs_open(outputs *out, const chain_plan *plan, failure *why) {
    const options *given = plan->request.given;
    *out = (outputs){0};
    const bool only_views_main =
        given->view && !given->output && !given->writing.events && isatty(STDOUT_FILENO);
    if (!only_views_main && !given->indices && plan_info(plan)->has_indices)
        notify("the chain's indices are not written; --indices FILE keeps them");
    for (int port = only_views_main; port < plan->output_count; port++)
        if (!open_writer(out, plan, port, why)) return false;
    if (!given->view) return true;
    if (outputs_use_terminal(out))
        return refuse(why,
                      "'--view' takes the terminal, so send the results elsewhere with -o FILE");
    out->screen = view_create(&plan->outputs[0].format, why);
    return out->screen != NULL;
}

/* A closed pipe normally ends the program quietly. If another output is a file, that file is lost
 * with it, so this turns the quiet failure into an error. */
static bool fail_writing(outputs *out, int failed) {
    const sink *closed = &out->writers[failed].sink;
    for (int i = 0; i < out->count && closed->why->kind == FAILURE_QUIET; i++) {
        const sink *other = &out->writers[i].sink;
        if (i == failed || !other->seekable) continue;
        *closed->why = (failure){0};
        failure_set(closed->why, FAILURE_OTHER, "%s was closed early, so %s is not written",
                    closed->name, other->name);
    }
    return false;
}

bool outputs_write(outputs *out, const frame_block results[]) {
    if (out->screen) view_add(out->screen, &results[0]);
    for (int i = 0; i < out->count; i++)
        if (!writer_write(&out->writers[i], &results[out->ports[i]])) return fail_writing(out, i);
    return true;
}

void outputs_skip_to(outputs *out, int port, int64_t frame) {
    for (int i = 0; i < out->count; i++)
        if (out->ports[i] == port)
            out->writers[i].frames_skipped = frame - out->writers[i].frames_written;
}

bool outputs_write_rest(outputs *out, engine *work, bool ended_early, failure *why) {
    /* `same` padding was computed from the promised length, so a shorter stream is not flushed. */
    if (plan_info(work->plan)->needs_length && ended_early) return true;
    do {
        if (!engine_flush(work, why) || !outputs_write(out, work->results)) return false;
    } while (engine_has_results(work));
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
    /* If any file would replace an old one, all get .partial names. Otherwise new values could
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
