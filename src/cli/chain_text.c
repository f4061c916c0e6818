#include "chain_text.h"

#include "base/allocate.h"
#include "recipe_lookup.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Enough past the limit for the parser to see that a longer file is too long. */
enum { MOST_FILE_BYTES = PP_MAX_CHAIN_BYTES + 8 };

const char *chain_file(const char *operand) {
    return operand[0] == '@' ? operand + 1 : NULL;
}

void chain_suggest_file(const char *operand, failure *why) {
    if (chain_file(operand) || recipe_name_in(operand)) return;
    if (access(operand, F_OK) == 0)
        failure_append(why, "\nA chain in a file is named as @%s.", operand);
    else if (recipe_named(operand))
        failure_append(why, "\nThe built-in chain is named as " RECIPE_PREFIX "%s.", operand);
}

static bool read_text(const char *path, char *text, failure *why) {
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(text, 1, MOST_FILE_BYTES, file) : 0;
    bool loaded = (file && !ferror(file)) ||
                  fail(why, "cannot read the chain file '%s': %s", path, strerror(errno));
    if (file) fclose(file);
    /* The parser would take the first zero byte for the end, and run half a chain. */
    return loaded &&
           (strlen(text) == count ||
            refuse(why, "the chain file '%s' is UTF-16 or no text; save it as UTF-8", path));
}

bool chain_load(chain_text *chain, const char *operand, failure *why) {
    *chain = (chain_text){.operand = operand};
    const char *path = chain_file(operand), *text = operand;
    if (recipe_name_in(operand)) {
        const recipe *found = recipe_find(recipe_name_in(operand), why);
        if (!found) return false;
        text = found->text;
    }
    size_t bytes = path ? MOST_FILE_BYTES : strlen(text);
    chain->text = allocate(bytes + 1, 1, "the chain", why);
    if (!chain->text) return false;
    if (path) return read_text(path, chain->text, why);
    memcpy(chain->text, text, bytes + 1);
    return true;
}

void chain_close(chain_text *chain) {
    free(chain->text);
    chain->text = NULL;
}

bool error_is_about(const pp_error *error, const char *argument) {
    return error->status != PP_OK && error->argument && strcmp(error->argument, argument) == 0;
}

void chain_fail(const chain_text *chain, const char *where, const pp_error *error, failure *why) {
    const char *operand = chain->operand, *path = chain_file(operand);
    const char *origin = path ? path : recipe_name_in(operand) ? operand : "";
    failure_set(why, error->status == PP_ERROR_MEMORY ? FAILURE_OTHER : FAILURE_USAGE, "%s%s%s%s",
                origin, *origin ? ": " : "", where, error->message);
    chain_suggest_file(operand, why);
}
