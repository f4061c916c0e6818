/* Cuts chain text into words. Each call skips the blanks in front. A segment is the part of a
 * statement between two `|`: a stage with its arguments, or the name of a source. */
#ifndef PP_CHAIN_SCANNER_H
#define PP_CHAIN_SCANNER_H

#include "chain/report.h"

typedef struct pp_scanner {
    const char *next;
    pp_report *report;
} pp_scanner;

/* Moves past comments and empty statements; false at the end of the text. */
bool pp_scan_to_statement(pp_scanner *scanner);

/* Moves past the rest of a statement, without reading it. */
void pp_scan_past_statement(pp_scanner *scanner);

/* Takes `name =` if the statement starts so. The name may be empty or malformed. */
bool pp_scan_name(pp_scanner *scanner, pp_word *name);

/* Takes a `|` if one is next. */
bool pp_scan_bar(pp_scanner *scanner, pp_word *bar);

/* Whether the segment is over: next is a `|`, or the end of the statement. */
bool pp_scan_at_segment_end(const pp_scanner *scanner);

/* The next word; empty at the end of a segment. */
pp_word pp_scan_word(pp_scanner *scanner);

/* Likewise, but `k = 3, 3` is one word, as `k=3,3` is. */
pp_word pp_scan_argument(pp_scanner *scanner);

#endif
