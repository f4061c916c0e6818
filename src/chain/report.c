#include "chain/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Sized so that a quote, a cause and two lines always fit in pp_error.message. */
enum { QUOTE_BYTES = 96, CAUSE_BYTES = 456, LINE_BYTES = 96, LEAD_BYTES = 60 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The bytes of the UTF-8 character at `text`, or 0 if it is malformed. */
static size_t decode_character(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned lead = (unsigned char)text[0];
    *code = lead;
    if (lead < 0x80) return 1;
    if (lead < 0xC0 || lead >= 0xF8) return 0;
    const size_t bytes = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code = lead & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if (!continues_character(text[i])) return 0;
        *code = *code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[bytes] || *code > 0x10FFFF || surrogate ? 0 : bytes;
}

/* Replaces control characters and malformed UTF-8 with '?'. A message quotes the chain, which may
 * hold any bytes, and is shown on terminals or decoded as UTF-8 by bindings. */
static void make_printable(char *message) {
    while (*message) {
        uint32_t code;
        const size_t bytes = decode_character(message, &code);
        const bool control =
            (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
        if (bytes == 0 || control)
            *message++ = '?';
        else
            message += bytes;
    }
}

/* How many of `bytes` to show, at most `limit` and ending between characters. */
static int shown_bytes(const char *start, size_t bytes, size_t limit) {
    if (bytes <= limit) return (int)bytes;
    while (limit > 0 && continues_character(start[limit]))
        limit--;
    return (int)limit;
}

/* Sets the error's line and column, and returns the start of that line. */
static const char *locate(pp_report *report, const char *at) {
    const char *line = report->text;
    report->error.line = 1;
    for (const char *c = report->text; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            report->error.line++;
            line = c + 1;
        }
    }
    report->error.column = (int)(at - line) + 1;
    return line;
}

/* Appends the line, or the part of it around `at`, and a caret under `at`. */
static void append_excerpt(pp_error *error, const char *line, const char *at) {
    const char *end = at + strcspn(at, "\r\n");
    const char *start = end - line > LINE_BYTES && at - line > LEAD_BYTES ? at - LEAD_BYTES : line;
    const int shown = shown_bytes(start, (size_t)(end - start), LINE_BYTES);
    char indent[LINE_BYTES + 1] = "";
    for (ptrdiff_t i = 0; i < at - start; i++)
        indent[i] = start[i] == '\t' ? '\t' : ' ';

    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "\n  %s%.*s%s\n  %s%s^",
             start > line ? "..." : "", shown, start, start + shown < end ? "..." : "",
             start > line ? "   " : "", indent);
}

void pp_report_plain(pp_report *report, pp_status status, const char *message) {
    if (pp_report_failed(report)) return;
    report->error.status = status;
    snprintf(report->error.message, sizeof report->error.message, "%s", message);
}

void pp_report_word(pp_report *report, pp_status status, const char *argument, pp_word word,
                    const char *format, ...) {
    if (pp_report_failed(report)) return;
    pp_error *error = &report->error;
    error->status = status;
    error->argument = argument;

    const int quoted = shown_bytes(word.start, word.bytes, QUOTE_BYTES);
    snprintf(error->message, sizeof error->message, "'%.*s%s': ", quoted, word.start,
             (size_t)quoted < word.bytes ? "..." : "");
    va_list values;
    va_start(values, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misfires in runs over several files */
    vsnprintf(error->message + strlen(error->message), CAUSE_BYTES, format, values);
    va_end(values);

    append_excerpt(error, locate(report, word.start), word.start);
    make_printable(error->message);
}

void pp_report_foreign_characters(pp_report *report, pp_word word) {
    for (size_t i = 0; i < word.bytes; i++) {
        const unsigned byte = (unsigned char)word.start[i];
        if (byte == '\t' || (byte >= 0x20 && byte < 0x7F)) continue;
        uint32_t code;
        if (decode_character(word.start + i, &code))
            pp_report_word(report, PP_ERROR_CHAIN, NULL, word,
                           "it holds the character U+%04lX; outside comments, type plain ASCII",
                           (unsigned long)code);
        else
            pp_report_word(report, PP_ERROR_CHAIN, NULL, word,
                           "it holds the byte 0x%02X; save the chain as ASCII or UTF-8", byte);
        return;
    }
}
