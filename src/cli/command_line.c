#include "command_line.h"

#include "option_table.h"

#include <string.h>

static uint64_t bit_of(const option *row) {
    return UINT64_C(1) << (row - option_table);
}

static bool spells(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const option *find_option(const char *word, failure *why) {
    size_t length = strcspn(word, "=");
    for (const option *row = option_table; row->name; row++)
        if (spells(row->name, word, length) || spells(row->short_name, word, length)) return row;
    failure_set(why, FAILURE_USAGE, "unknown option '%s'; the options are", word);
    for (const option *row = option_table; row->name; row++)
        failure_append(why, " %s", row->name);
    failure_append(why, "\nAfter --, no word is an option, so a file's name may start with -.");
    return NULL;
}

static bool store(options *parsed, const option *row, const char *value, failure *why) {
    if ((parsed->given & bit_of(row)) && !row->repeats)
        return refuse(why, "'%s' is given twice; give it once", row->name);
    parsed->given |= bit_of(row);
    if (row->take)
        return row->take(parsed, value) ||
               refuse(why, "%s cannot be '%s'; give %s", row->name, value, row->expected);
    void *field = (char *)parsed + row->field;
    if (!row->value_name) {
        *(bool *)field = true;
        return true;
    }
    *(const char **)field = value;
    return *value != '\0' || refuse(why, "%s cannot be ''; give a %s", row->name, row->value_name);
}

/* Takes the option at `*index`, and moves that past its value. */
static bool parse_option(options *parsed, int count, char *const words[], int *index,
                         failure *why) {
    const char *word = words[*index], *equals = strchr(word, '=');
    const option *row = find_option(word, why);
    if (!row) return false;
    if (!row->value_name)
        return equals ? refuse(why, "'%s' takes no value; give %s alone", word, row->name)
                      : store(parsed, row, "", why);
    if (equals) return store(parsed, row, equals + 1, why);
    if (*index + 1 == count || strncmp(words[*index + 1], "--", 2) == 0)
        return refuse(why, "'%s' needs a value: %s %s", word, word, row->value_name);
    return store(parsed, row, words[++*index], why);
}

bool options_parse(options *parsed, int count, char *words[], failure *why) {
    *parsed = (options){.operands = (const char *const *)words};
    bool only_operands = false;
    for (int index = 0; index < count; index++) {
        const char *word = words[index];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            words[parsed->operand_count++] = words[index];
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(parsed, count, words, &index, why)) {
            return false;
        }
    }
    words[parsed->operand_count] = NULL;
    return true;
}

bool options_check_command(const options *parsed, command_flag command, const char *command_name,
                           failure *why) {
    for (const option *row = option_table; row->name; row++)
        if ((parsed->given & bit_of(row)) && !(row->commands & command))
            return refuse(why, "'%s' is no option of `pulsepool %s`; leave it out",
                          row->short_name ? row->short_name : row->name, command_name);
    return true;
}

void options_print(FILE *file) {
    for (const option *row = option_table; row->name; row++) {
        int used =
            fprintf(file, "  %s%s%s %s", row->short_name ? row->short_name : "",
                    row->short_name ? ", " : "", row->name, row->value_name ? row->value_name : "");
        fprintf(file, "%*s%s\n", 22 - used, "", row->help);
    }
}
