#include "outputs.h"

#include "base/words.h"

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
        if (!writer_check_name(file->path, &writing, why) || !sink_check_folder(file->path, why))
            return false;
    }
    return true;
}

static bool is_sized_by_windows(const pp_plan *plan) {
    for (int index = 0; index < pp_plan_describe(plan)->stage_count; index++) {
        pp_stage_info stage;
        pp_plan_stage(plan, index, &stage);
        if (word_is_among(stage.kind, "Slice Fir Dct") || word_is_among(stage.op, "concat") ||
            (word_is_among(stage.kind, "Pad") && stage.axis != 0))
            return false;
    }
    return true;
}

static bool open_writer(outputs *out, const chain_plan *plan, int port, failure *why) {
    const planned_output *planned = &plan->outputs[port];
    if (!planned->file) return true;
    writer_options writing = options_for(plan->request.given, plan->request.files, planned->file);
    writing.is_sized_by_windows = is_sized_by_windows(plan->planes[0]);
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
    /* The others still get their frames when one fails, as they may be kept. */
    int failed = -1;
    for (int i = 0; i < out->count; i++) {
        const frame_block *block = &results[out->ports[i]];
        out->holds_only_copy |= block->frames > 0 && out->writers[i].format.comes_once;
        if (!writer_write(&out->writers[i], block) && failed < 0) failed = i;
    }
    return failed < 0 || fail_writing(out, failed);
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
    out->holds_only_copy = false;
    return true;
}

static bool publish_partial(writer *output, bool marked, failure *cause) {
    sink *file = &output->sink;
    if (!sink_publish_partial(file, marked)) return false;
    if (!file->seekable) return true;
    failure_append(cause, "\nThe results so far");
    if (output->frames_written != UNKNOWN_LENGTH)
        failure_append(cause, " (%" PRId64 " frames)", output->frames_written);
    failure_append(cause, " are in '%s'", file->target);
    failure_append(cause, file->replaces ? "; %s is as it was." : ".", file->name);
    return true;
}

bool outputs_publish_partial(outputs *out, bool marked, failure *cause) {
    if (!finish_all(out)) return false;
    /* If any file would replace an old one, all get .partial names. Otherwise new values could
     * end up beside an earlier run's indices, or the reverse. */
    for (int i = 0; i < out->count; i++)
        marked |= out->writers[i].sink.replaces;
    for (int i = 0; i < out->count; i++)
        if (!publish_partial(&out->writers[i], marked, cause)) return false;
    out->holds_only_copy = false;
    return true;
}

void outputs_close(outputs *out) {
    outputs_end_view(out, false);
    for (writer *output = out->writers; output < out->writers + out->count; output++) {
        if (out->holds_only_copy && writer_rescue(output) && output->sink.temporary[0])
            publish_partial(output, true, output->sink.why);
        writer_close(output);
    }
}
