#include "chain/spelling.h"

#include <stdio.h>
#include <string.h>

/* Longer words get no hint, which keeps the search linear in the text. */
enum { LONGEST_WORD = 32 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same_letter(char a, char b) {
    return lower_case(a) == lower_case(b);
}

/* The edit distance: how many letters must be added, dropped, changed or swapped with a neighbour
 * to turn `a` into `b`, ignoring case. */
static size_t count_edits(pp_word a, pp_word b) {
    size_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b.bytes; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.bytes; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.bytes; j++) {
            const size_t changed = above[j - 1] + !same_letter(a.start[i - 1], b.start[j - 1]);
            row[j] = smaller(changed, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.start[i - 1], b.start[j - 2]) &&
                same_letter(a.start[i - 2], b.start[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.bytes % 3][b.bytes];
}

void pp_spelling_consider(pp_spelling *spelling, pp_word known) {
    if (spelling->typed.bytes > LONGEST_WORD || known.bytes > LONGEST_WORD) return;
    const size_t edits = count_edits(spelling->typed, known);
    const size_t longer = known.bytes > spelling->typed.bytes ? known.bytes : spelling->typed.bytes;
    if (edits > longer / 3 || (spelling->hint[0] && edits >= spelling->edits)) return;
    spelling->edits = edits;
    snprintf(spelling->hint, sizeof spelling->hint, " (did you mean '%.*s'?)", (int)known.bytes,
             known.start);
}

void pp_spelling_list(pp_spelling *spelling, const char *known, const char *suffix) {
    pp_spelling_consider(spelling, pp_word_of(known));
    const size_t used = strlen(spelling->list);
    snprintf(spelling->list + used, sizeof spelling->list - used, "%s%s%s", used ? ", " : "", known,
             suffix);
}
