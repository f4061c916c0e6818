/* The first fault found in chain text, worded as a pp_error that points at it. */
#ifndef PP_CHAIN_REPORT_H
#define PP_CHAIN_REPORT_H

#include "chain/word.h"
#include "core/compiler.h"
#include "pulsepool/error.h"

/* Once it holds a fault, later ones are ignored, so readers may carry on and check once. */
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

/* Refuses a word that is not printable ASCII. Every word passes through here as it is read, so
 * before any caret a byte is a column. */
void pp_report_foreign_characters(pp_report *report, pp_word word);

#endif
