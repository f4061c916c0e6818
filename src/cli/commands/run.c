/* `pulsepool run`: a job for each input, one after another. */
#include "base/allocate.h"
#include "base/signals.h"
#include "base/words.h"
#include "clashes.h"
#include "commands/commands.h"
#include "job.h"
#include "outputs.h"
#include "requirement.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct batch {
    options given;
    chain_text chain;
    pp_requirement wanted;
    routes *runs;
    int count;
    shared_table table;
    progress bar;

    int failed_count, repeat_count; /* the second: of failures that were just as the one before */
    failure last_failure;
} batch;

/* Several inputs can share only standard output. */
static bool check_named_apart(const routes *files, failure *why) {
    for (const route *file = files->outputs; file < files->outputs + files->output_count; file++) {
        if (file->is_named_by_input || strcmp(file->path, "-") == 0) continue;
        failure_set(why, FAILURE_USAGE,
                    "with several inputs, the output '%s' needs " NAME_PLACEHOLDER
                    " in it, which stands for each input's name, as in '" NAME_PLACEHOLDER
                    ".npy'. For one table of them all, leave out -o, and send the CSV on standard "
                    "output to a file:\n  pulsepool run CHAIN INPUT... > ",
                    file->path);
        failure_append_shell_word(
            why, word_is_among(path_extension(file->path), "csv") ? file->path : "table.csv");
        return false;
    }
    return true;
}

static bool prepare(batch *all, const char *const operands[], failure *why) {
    if (!chain_load(&all->chain, operands[0], why) ||
        !requirement_read(&all->wanted, &all->chain, why))
        return false;
    all->runs = allocate((size_t)all->count, sizeof(routes), "the files' names", why);
    if (!all->runs) return false;
    for (int i = 0; i < all->count; i++)
        if (!routes_make(&all->runs[i], &all->given, &all->chain, operands[1 + i], why))
            return false;
    if (!routes_check_complete(all->runs, why) ||
        (all->count > 1 && !check_named_apart(all->runs, why)) ||
        !check_for_clashes(all->runs, all->count, &all->chain, why))
        return false;
    for (int i = 0; i < all->count; i++)
        if (!outputs_check_formats(&all->given, &all->runs[i], why)) return false;
    return true;
}

static bool run_one(batch *all, int index, failure *why) {
    const plan_request request = {
        .given = &all->given, .chain = &all->chain, .files = &all->runs[index]};
    all->table.file = all->runs[index].inputs[0].path;
    all->bar.run = index;
    return job_run(&request, &all->wanted, &all->bar, why);
}

/* Whether the message's first line has the path in quotes. */
static bool names_file(const char *message, const char *path) {
    char quoted[FILE_LABEL_BYTES];
    snprintf(quoted, sizeof quoted, "'%s'", path);
    const char *found = strstr(message, quoted);
    return found && found < message + strcspn(message, "\n");
}

static void report_failure(batch *all, const char *path, const failure *own) {
    const bool repeats = strcmp(own->message, all->last_failure.message) == 0;
    if (names_file(own->message, path))
        notify("%s", own->message);
    else
        notify("'%s': %s", path, repeats ? "the same" : own->message);
    all->failed_count++;
    all->repeat_count += repeats;
    all->last_failure = *own;
}

static bool run_all(batch *all, failure *why) {
    for (int i = 0; i < all->count && !signals_interrupted(); i++) {
        failure own = {0};
        if (run_one(all, i, &own)) continue;
        if (own.kind == FAILURE_QUIET) break;
        report_failure(all, all->runs[i].inputs[0].path, &own);
    }
    if (all->failed_count == 0) return true;
    /* If all were refused in the same words, the fault is the chain's or the command line's. */
    const bool is_usage =
        all->repeat_count + 1 == all->count && all->last_failure.kind == FAILURE_USAGE;
    failure_set(why, is_usage ? FAILURE_USAGE : FAILURE_OTHER, "%d of the %d inputs failed",
                all->failed_count, all->count);
    const char *last = all->runs[all->count - 1].inputs[0].path;
    if (all->count == 2 && !all->given.output && strcmp(last, "-") != 0 && access(last, F_OK) != 0)
        failure_append(why, "; if '%s' was meant as the output, put -o before it", last);
    return false;
}

bool run_command(const options *given, const char *const operands[], failure *why) {
    batch all = {.given = *given, .count = given->operand_count - 2};
    all.given.planning.can_rewind = !given->planning.clocked;
    if (all.count > 1) all.given.writing.table = &all.table;
    progress_start(&all.bar, all.count);
    const bool done = prepare(&all, operands, why) &&
                      (all.count > 1 ? run_all(&all, why) : run_one(&all, 0, why));
    for (int i = 0; all.runs && i < all.count; i++)
        routes_close(&all.runs[i]);
    free(all.runs);
    free(all.table.header);
    chain_close(&all.chain);
    return done;
}
