/* `pulsepool recipes`: the built-in chains, or the text of one. */
#include "commands/commands.h"
#include "recipe_lookup.h"

#include <string.h>

/* Each name, with the first line of its comment. */
static void print_list(void) {
    int width = 0;
    for (const recipe *row = recipe_table; row->name; row++)
        if ((int)strlen(row->name) > width) width = (int)strlen(row->name);
    for (const recipe *row = recipe_table; row->name; row++) {
        const char *summary = row->text + strspn(row->text, "# ");
        printf("%-*s  %.*s\n", width, row->name, (int)strcspn(summary, "\r\n"), summary);
    }
}

bool recipes_command(const options *given, const char *const operands[], failure *why) {
    (void)given;
    const char *word = operands[0];
    if (!word) {
        print_list();
        return true;
    }
    const recipe *found = recipe_find(recipe_name_in(word) ? recipe_name_in(word) : word, why);
    if (found) fputs(found->text, stdout);
    return found != NULL;
}
