/* The uses of files are sorted so that those of one file lie together, as a run may have many
 * thousands of inputs. */
#include "clashes.h"

#include "base/allocate.h"
#include "io/file_identity.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct file_use {
    file_identity identity;
    size_t order;
    const char *path;
    const routes *run; /* NULL for the chain's file */
    const char *port;
    bool writes;
} file_use;

typedef struct use_list {
    file_use *uses;
    size_t count;
} use_list;

static void add_use(use_list *list, file_use use) {
    if (!use.path) return;
    use.identity = identify_file(use.path, use.writes ? STDOUT_FILENO : STDIN_FILENO);
    use.order = list->count;
    if (!use.identity.is_device) list->uses[list->count++] = use;
}

static void add_run(use_list *list, const routes *run, bool is_first) {
    for (const route *in = run->inputs; in < run->inputs + run->input_count; in++)
        add_use(list, (file_use){.path = in->path, .run = run, .port = in->port});
    /* What is not named by the input is one table, which the runs share. */
    for (const route *out = run->outputs; out < run->outputs + run->output_count; out++)
        if (is_first || out->is_named_by_input)
            add_use(list,
                    (file_use){.path = out->path, .run = run, .port = out->port, .writes = true});
}

/* For one file: those that read it, then those that write it. */
static int compare_uses(const void *first, const void *second) {
    const file_use *a = first, *b = second;
    const int files = compare_identities(&a->identity, &b->identity);
    if (files != 0) return files;
    if (a->writes != b->writes) return a->writes ? 1 : -1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static bool check_pair(const file_use *a, const file_use *b, failure *why) {
    if (compare_identities(&a->identity, &b->identity) != 0) return true;
    if (!b->writes)
        return !a->identity.is_stream || !a->run ||
               (strcmp(a->path, "-") != 0 && a->run != b->run) ||
               refuse(why, "'%s' is given for two inputs, and can be read only once", b->path);
    if (!a->writes)
        return a->identity.is_stream ||
               refuse(why,
                      "the output '%s' is also the %s, which it would destroy; choose another name",
                      b->path, a->run ? "input" : "chain's file");
    if (a->run == b->run)
        return refuse(why,
                      "the outputs '%s' and '%s' would both go to '%s'; give each its own file",
                      a->port, b->port, b->path);
    return refuse(why,
                  "the results of '%s' and of '%s' would both go to '%s'; rename one, or run them "
                  "apart",
                  a->run->inputs[0].path, b->run->inputs[0].path, b->path);
}

bool check_for_clashes(const routes runs[], int count, const chain_text *chain, failure *why) {
    const size_t most = 1 + (size_t)count * (size_t)(runs->input_count + runs->output_count);
    use_list list = {.uses = allocate(most, sizeof(file_use), "the files' names", why)};
    if (!list.uses) return false;
    add_use(&list, (file_use){.path = chain_file(chain->operand)});
    for (int run = 0; run < count; run++)
        add_run(&list, &runs[run], run == 0);
    qsort(list.uses, list.count, sizeof(file_use), compare_uses);
    bool is_clear = true;
    for (size_t i = 1; is_clear && i < list.count; i++)
        is_clear = check_pair(&list.uses[i - 1], &list.uses[i], why);
    free(list.uses);
    return is_clear;
}
