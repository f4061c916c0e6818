#include "recipe_lookup.h"

#include "chain/spelling.h"

#include <string.h>

/* Shorter words are part of too many names. */
enum { LEAST_PART_BYTES = 3 };

const char *recipe_name_in(const char *word) {
    const size_t bytes = strlen(RECIPE_PREFIX);
    return strncmp(word, RECIPE_PREFIX, bytes) == 0 ? word + bytes : NULL;
}

const recipe *recipe_named(const char *name) {
    for (const recipe *row = recipe_table; row->name; row++)
        if (strcmp(row->name, name) == 0) return row;
    return NULL;
}

static bool is_near(const char *typed, const recipe *row) {
    const char *name = row->name;
    pp_spelling spelling = {.typed = pp_word_of(typed)};
    pp_spelling_consider(&spelling, pp_word_of(name));
    const char *mention = strstr(row->text, typed);
    const bool is_in_summary = mention && mention < row->text + strcspn(row->text, "\n");
    return spelling.hint[0] || strstr(typed, name) ||
           (strlen(typed) >= LEAST_PART_BYTES && (strstr(name, typed) || is_in_summary));
}

const recipe *recipe_find(const char *name, failure *why) {
    const recipe *found = recipe_named(name);
    if (found) return found;
    failure_set(why, FAILURE_USAGE, "there is no recipe '%s'", name);
    if (strpbrk(name, "|;")) {
        failure_append(why,
                       "; a recipe is a whole chain. To add stages, save its text with `pulsepool "
                       "recipes NAME`, edit that, and run it as @FILE");
        return NULL;
    }
    int offered = 0;
    for (const recipe *row = recipe_table; row->name; row++)
        if (is_near(name, row))
            failure_append(why, offered++ ? " or '%s'" : " (did you mean '%s'", row->name);
    failure_append(why, "%s; `pulsepool recipes` lists them", offered ? "?)" : "");
    return NULL;
}
