/* Finding a built-in chain by its name. */
#ifndef CLI_RECIPE_LOOKUP_H
#define CLI_RECIPE_LOOKUP_H

#include "base/failure.h"

#include <recipe_table.h>

#define RECIPE_PREFIX "recipe:"

/* What follows RECIPE_PREFIX; NULL if the word does not start with it. */
const char *recipe_name_in(const char *word);

/* NULL if there is none. */
const recipe *recipe_named(const char *name);

/* Likewise, and then the failure offers the names that are near. */
const recipe *recipe_find(const char *name, failure *why);

#endif
