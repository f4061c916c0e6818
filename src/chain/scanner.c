#include "chain/scanner.h"

#include <string.h>

static bool ends_segment(char c) {
    return c == '|' || c == ';' || c == '#' || pp_is_line_end(c);
}

static bool joins_words(char c) {
    return c == '=' || c == ',' || c == ':';
}

static const char *past_blanks(const char *at) {
    while (pp_is_blank(*at))
        at++;
    return at;
}

static const char *past_word(const char *at) {
    while (!pp_is_blank(*at) && !ends_segment(*at))
        at++;
    return at;
}

static pp_word take(pp_scanner *scanner, const char *start, const char *end) {
    const pp_word word = {.start = start, .bytes = (size_t)(end - start)};
    pp_report_foreign_characters(scanner->report, word);
    scanner->next = end;
    return word;
}

bool pp_scan_to_statement(pp_scanner *scanner) {
    for (;;) {
        scanner->next += strspn(scanner->next, " \t\r\n;");
        if (*scanner->next != '#') return *scanner->next != '\0';
        scanner->next += strcspn(scanner->next, "\r\n");
    }
}

void pp_scan_past_statement(pp_scanner *scanner) {
    scanner->next += strcspn(scanner->next, ";#\r\n");
}

bool pp_scan_name(pp_scanner *scanner, pp_word *name) {
    const char *start = past_blanks(scanner->next);
    const char *end = past_word(start);
    const char *equals = memchr(start, '=', (size_t)(end - start));
    if (equals)
        end = equals;
    else
        equals = past_blanks(end);
    if (*equals != '=') return false;
    *name = take(scanner, start, end);
    scanner->next = equals + 1;
    return true;
}

bool pp_scan_bar(pp_scanner *scanner, pp_word *bar) {
    const char *start = past_blanks(scanner->next);
    if (*start != '|') return false;
    *bar = take(scanner, start, start + 1);
    return true;
}

bool pp_scan_at_segment_end(const pp_scanner *scanner) {
    return ends_segment(*past_blanks(scanner->next));
}

pp_word pp_scan_word(pp_scanner *scanner) {
    const char *start = past_blanks(scanner->next);
    return take(scanner, start, past_word(start));
}

pp_word pp_scan_argument(pp_scanner *scanner) {
    const char *start = past_blanks(scanner->next);
    const char *end = past_word(start);
    for (;;) {
        const char *more = past_blanks(end);
        const char *more_end = past_word(more);
        if (more == more_end) break;
        /* In `k= s=2` and `k=3, s=2`, the second option is no part of the first. */
        const bool is_option = memchr(more, '=', (size_t)(more_end - more)) != NULL;
        if (!joins_words(*more) && (!joins_words(end[-1]) || is_option)) break;
        end = more_end;
    }
    return take(scanner, start, end);
}
