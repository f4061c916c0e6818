/* What an output's values measure, as far as its chain tells. That chooses a picture's scale and
 * names its unit. It never changes a number that is shown. */
#ifndef CLI_PICTURE_MEANING_H
#define CLI_PICTURE_MEANING_H

#include "base/failure.h"
#include "base/format.h"

typedef enum value_kind {
    VALUES_PLAIN = 0,
    VALUES_LEVELS, /* of the input's own sort: samples, or the brightness of pixels */
    VALUES_POWER,  /* of a spectrum, or its magnitude */
    VALUES_DECIBELS,
    VALUES_LOGARITHMS, /* in any other unit */
    VALUES_CEPSTRUM
} value_kind;

typedef struct meaning {
    value_kind kind;
    bool is_from_stft; /* so a second frame axis holds channels */
} meaning;

bool meaning_find(meaning *found, const stream_origin *origin, failure *why);

/* Whether 0 is a level like any other, and not the absence of one. */
static inline bool is_logarithmic(value_kind kind) {
    return kind == VALUES_DECIBELS || kind == VALUES_LOGARITHMS;
}

#endif
