/* The first fault found in chain text, worded as a pp_error that points at it. */
#ifndef PP_CHAIN_REPORT_H
#define PP_CHAIN_REPORT_H

#include "chain/word.h"
#include "core/compiler.h"
#include "pulsepool/error.h"

/* Only the first fault is kept, so the parser may carry on after one and check once at the end. */
typedef struct pp_report {
    const char *text; /* the whole chain */
    pp_error error;
} pp_report;

static inline bool pp_report_failed(const pp_report *report) {
    return report->error.status != PP_OK;
}

/* A fault that no word is to blame for. */
void pp_report_plain(pp_report *report, pp_status status, const char *message);

/* A fault in `word`: "'word': cause", then its line over a caret. `argument` may be NULL. */
PP_PRINTF(5, 6)
void pp_report_word(pp_report *report, pp_status status, const char *argument, pp_word word,
                    const char *format, ...);

/* Refuses a word that is not printable ASCII. The scanner checks every word with this, so the text
 * before a fault has one byte per character, and a byte offset gives the caret's column. */
void pp_report_foreign_characters(pp_report *report, pp_word word);

#endif
